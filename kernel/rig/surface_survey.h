// Where on a character each surface lies, what moves it, and what lies under it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/rig/chains.h"
#include "kernel/rig/proportions.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::rig {

// A part of the character, by the bones that move it.
enum class BodyZone : uint8_t {
  kHead,
  kNeck,
  kTorso,
  kUpperArms,
  kForearms,
  kHands,
  kThighs,
  kShins,
  kFeet,
  kEyes,
  kHairChains,
  kSkirtChains,
  kElsewhere,
};

struct SurfaceSpread {
  double area = 0;
  std::array<double, static_cast<int>(BodyZone::kElsewhere) + 1> zone_areas{};
  Box bounds;             // Along the body's left, up and forward, as is the centre.
  Vec3 centre;            // Of its area.
  bool held = false;      // By weights or by a bone above its node, and not by another body's alone.
  bool one_bone = true;   // All of it follows the same bone most.
  bool inverted = false;  // Its faces look toward its centre more than away.
  bool whole = false;     // It covers the torso and the limbs; without roles, it is as long as the model.

  double In(BodyZone zone) const { return zone_areas[static_cast<int>(zone)]; }
  double Share(BodyZone zone) const { return area > 0 ? In(zone) / area : 0; }
  double HeadShare() const {
    return Share(BodyZone::kHead) + Share(BodyZone::kNeck) + Share(BodyZone::kEyes) + Share(BodyZone::kHairChains);
  }
};

class SurfaceSurvey {
 public:
  // The character must outlive it.
  SurfaceSurvey(const Scene& scene, const Character& character, const RoleMap& roles, std::span<const Chain> chains);

  const SurfaceSpread& operator[](int surface) const { return spreads_[surface]; }
  bool rigged() const { return rigged_; }  // Whether a bone holds any surface.
  double size() const { return bounds_.Diagonal(); }

  // The share of the surface that has another close under it, facing the same way.
  double Overlay(int surface);

  // Whether it is a copy of other surfaces, swollen a little and turned inside out.
  bool IsInvertedShell(int surface);

  // Whether it has a part on each side of the body's middle, and none on it.
  bool IsPair(int surface) const;

 private:
  void MarkWhole();
  // Some of its faces, each as likely as it is large.
  std::vector<int> Samples(int surface) const;

  const Character& character_;
  BodyAxes axes_;
  std::vector<SurfaceSpread> spreads_;
  bool rigged_ = false;
  Box bounds_;
  // Built when first needed, which on a well-named model is never.
  std::optional<TriangleTree> all_faces_, outward_faces_;
  std::vector<std::optional<double>> overlays_;
};

}  // namespace vix::rig
