// The generalised winding number (Jacobson et al. 2013): 1 inside a closed surface that faces outward, 0 outside, and
// in between near a hole. Far faces are summed as dipoles (Barill et al. 2018), so it is right to about 0.05.
#pragma once

#include <array>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

class WindingNumber {
 public:
  explicit WindingNumber(const TriangleMesh& mesh);

  double At(const Vec3& p) const;

 private:
  using Triangle = std::array<Vec3, 3>;

  // In depth-first order, so a node's first child follows it.
  struct Node {
    Vec3 centre, area_vector;
    double radius = 0;
    int after = 0;         // The next node that is not below this one.
    int triangle = kNone;  // A leaf's.
  };

  void Build(int begin, int end);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace vix
