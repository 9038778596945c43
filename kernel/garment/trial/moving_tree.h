// Segments against garments in many poses. TriangleTree would be built anew for each; this keeps the hierarchy that it
// has at rest, and fits only its boxes.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "absl/container/inlined_vector.h"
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
  using Lanes = float __attribute__((vector_size(16)));

  // Its first child follows it.
  struct Branch {
    int begin = 0, end = 0;  // In `faces`.
    int after = 0;           // The branch that follows all those below it.
    int lowest_ply = 0, highest_ply = 0;
  };
  struct Hierarchy {
    std::vector<int> faces;
    std::vector<Branch> branches;
  };
  struct Bounds {
    Lanes low, high;
  };

  void Split(int begin, int end, std::span<const Vec3> centres, Hierarchy& hierarchy) const;
  void Fit();

  const Ensemble* ensemble_;
  std::shared_ptr<const Hierarchy> hierarchy_;
  std::vector<Vec3> positions_;
  std::vector<Bounds> bounds_;  // For each branch.
};

}  // namespace vix::garment::trial
