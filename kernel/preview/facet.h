#pragma once

#include <array>
#include <span>

#include "kernel/preview/camera.h"
#include "kernel/preview/shading.h"
#include "kernel/preview/stage.h"

namespace vix {

// One face of a stage in a picture: its material at each point. The view is orthographic, so one level of each map and
// one tangent frame serve the whole face.
class Facet {
 public:
  // `points` are the stage's positions, projected. The stage and the surface must outlive it.
  Facet(const Stage& stage, int face, const StageSurface& surface, bool vertex_colours, std::span<const Vec3> points,
        const Camera& camera);

  // A point outside the face gives the values at its edge.
  shading::Spot At(Vec2 point) const;
  float AlphaAt(Vec2 point) const;

 private:
  using Lanes = shading::Lanes;

  Lanes WeightsAt(Vec2 point) const;
  Vec2 UvAt(Lanes weights) const;
  Lanes ColourAt(Lanes weights, Vec2 uv) const;
  Lanes Bumped(Lanes normal, Vec2 uv) const;
  void ChooseLevels(const Vec3& first_side, const Vec3& second_side);

  const std::array<StageCorner, 3>* corners_;
  const StageSurface* surface_;
  bool vertex_colours_;
  Vec2 origin_;
  Lanes per_x_, per_y_;               // How the corners' weights change.
  std::array<Lanes, 3> normals_;      // In the camera's axes, on the side that is seen.
  Lanes image_right_{}, image_up_{};  // Where the normal map's axes point.
  const TextureLookup *colour_map_ = nullptr, *metallic_roughness_map_ = nullptr, *normal_map_ = nullptr,
                      *emission_map_ = nullptr;
};

}  // namespace vix
