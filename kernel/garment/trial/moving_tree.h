// Segments against garments in many poses. TriangleTree would be built anew for each; this keeps the hierarchy that it
// has at rest, and fits only its boxes.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <limits>
#include "absl/container/inlined_vector.h"
#include "kernel/base/lanes.h"
#include "kernel/garment/trial/ensemble.h"

namespace vix::garment::trial {

struct Crossing {
  Spot spot;
  double along = 0;      // From 0 to 1.
  bool outward = false;  // From the face's back to its front.
};

using Crossings = absl::InlinedVector<Crossing, 8>;

class MovingTree {
 public:
  // At rest. The ensemble must outlive it.
  explicit MovingTree(const Ensemble& ensemble);
  MovingTree(const MovingTree& other, std::vector<Vec3> positions);

  const std::vector<Vec3>& positions() const { return positions_; }

  // With the faces of the plies in [first_ply, end_ply), the nearest first. The body's are never met.
  Crossings Cross(const Vec3& from, const Vec3& to, int first_ply, int end_ply) const;

 private:
  using Lanes = lanes::FourFloats;

  using Ints = lanes::FourInts;

  // Up to four children, which come after it. One that is absent has no plies.
  struct Branch {
    Ints children{};  // A branch, or the complement of a face.
    Ints lowest_ply = Ints{} + std::numeric_limits<int>::max(), highest_ply{};
    int count = 0;
  };
  struct Hierarchy {
    std::vector<Branch> branches;
    std::vector<int> roots;  // For each ply but the body, the branch that holds just its faces.
  };
  // Those of a branch's children, by axis.
  struct Bounds {
    std::array<Lanes, 3> low, high;
  };
  class Builder;

  void Fit();

  const Ensemble* ensemble_;
  std::shared_ptr<const Hierarchy> hierarchy_;
  std::vector<Vec3> positions_;
  std::vector<Bounds> bounds_;  // For each branch.
};

}  // namespace vix::garment::trial
