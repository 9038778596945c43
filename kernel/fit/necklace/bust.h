// The part of a body that a necklace can touch, indexed for rays and distances.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/fit/wearer.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::necklace {

// Measured between joints, so it follows a pose and owes nothing to a bone's axes or the world's.
struct Trunk {
  Vec3 neck;               // The joint.
  Vec3 side, up, forward;  // side = up x forward.
  double length = 0;       // From between the thighs to the neck.
  double width = 0;        // Between the upper arms.
  double shoulders = 0;    // How far their joints are above the neck's.
  double millimetre = 0;   // What a millimetre on a grown human comes to on this body.
};

// In each tree, a face's region is its number among the character's.
struct Bust {
  Trunk trunk;
  TriangleTree support;       // Skin and clothes of the neck and trunk, which bear the cord.
  TriangleTree head;          // Without its hair. The cord passes below it.
  TriangleTree loose;         // Hair and arms, which move out of a necklace's way.
  TriangleTree all;           // The three together, welded.
  std::vector<Vec3> normals;  // For each of its vertices.
};

// Fails for a body that lacks a bone which it needs.
absl::StatusOr<Bust> IndexBust(const Wearer& wearer);

}  // namespace vix::fit::necklace
