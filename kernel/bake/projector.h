// Which point of the source a point of the low mesh shows, with no cage.
#pragma once

#include <optional>
#include <vector>

#include "kernel/bake/face_finder.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::bake {

// In its hits, `back` means that the source is seen from behind, so its normal must be turned round.
struct Landing {
  FaceHit top;
  std::optional<FaceHit> under;  // The surface that `top` lies over, as a decal or a button does.
  bool missed = false;           // The line met nothing fit, and `top` is the closest point instead.
};

class Projector {
 public:
  // Measures how far apart the two lie, and fails if they are not in one place. `whole_low` has every instance.
  static absl::StatusOr<Projector> Between(const PlacedSurface& low, TriangleMesh whole_low,
                                           const PlacedSurface& source, const std::string& embree_options);

  // `line` leaves the low mesh outwards. `scratch` only saves allocations.
  Landing Project(const Line& line, std::vector<FaceHit>& scratch) const;

  // Such a hit is where its line lands, if the line has no other.
  bool IsNearFront(const FaceHit& hit) const { return hit.back == InsideOut(hit.face) && std::abs(hit.along) < near_; }

  const PlacedSurface& Source() const { return *source_; }
  double Near() const { return near_; }
  bool InsideOut(int face) const { return !inside_out_.empty() && inside_out_[face]; }
  const FaceFinder& Finder() const { return finder_; }
  double MedianGap() const { return median_gap_; }

  // Of unit length, and towards the low mesh's outside even on a piece that is inside out.
  Vec3 FaceNormal(int face) const;

 private:
  Projector(const PlacedSurface& source, FaceFinder finder, TriangleMesh whole_low)
      : source_(&source), finder_(std::move(finder)), low_(std::move(whole_low)) {}

  FaceHit Righted(FaceHit hit) const;
  const FaceHit* Nearest(const Line& line, double reach, std::vector<FaceHit>& hits) const;
  bool Owns(const Line& line, const FaceHit& hit) const;
  Landing WithCover(const Line& line, const FaceHit& base, std::span<const FaceHit> hits) const;
  std::optional<FaceHit> ClosestFacing(const Line& line, double reach) const;

  const PlacedSurface* source_;
  FaceFinder finder_;
  TriangleTree low_;
  std::vector<bool> inside_out_;  // For each face, or empty.
  double median_gap_ = 0;
  double near_ = 0;   // Nearly all of the source lies within this of the low mesh.
  double reach_ = 0;  // No line looks farther.
};

}  // namespace vix::bake
