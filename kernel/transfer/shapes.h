// Morph targets across the meshes of a scene.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "kernel/scene/scene.h"
#include "kernel/transfer/donor.h"

namespace vix::transfer {

// Targets of different parts are one shape if they have one name and one weight at rest, and every clip drives them
// alike. Only then may one part take offsets from the other.
class Shapes {
 public:
  // Parts are numbered as Instances(scene) lists them.
  explicit Shapes(const Scene& scene);

  bool Empty() const { return count_ == 0; }
  // For each of the part's targets, its shape.
  std::span<const int> Of(int part) const { return shape_of_target_[part]; }
  bool Has(int part, int shape) const { return target_of_shape_[part].contains(shape); }
  // In the space of the vertex's mesh. Zero if that lacks the shape.
  Vec3 Offset(const Donor::Vertex& vertex, int shape) const;

 private:
  int count_ = 0;
  std::vector<std::vector<int>> shape_of_target_;
  std::vector<std::map<int, int>> target_of_shape_;
};

// The weights of the node's morph targets at rest.
std::span<const double> RestWeights(const Scene& scene, int node);

}  // namespace vix::transfer
