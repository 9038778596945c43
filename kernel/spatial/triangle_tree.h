// Closest points and rays on a triangle soup.
//
// A hierarchy of boxes, four to a node, over the faces in Morton order (Lauterbach et al. 2009). The boxes are floats
// and only find candidates. Answers are computed in doubles, and a tie goes to the lowest face, so they depend on
// neither the hint nor the number of threads. Queries may run on many threads at once.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/base/lanes.h"
#include "kernel/base/vec.h"
#include "kernel/mesh/mesh.h"

namespace vix {

struct SurfacePoint {
  Vec3 position;
  int face = kNone;
  double distance = kInfinity;
};

class TriangleTree {
 public:
  explicit TriangleTree(TriangleMesh mesh);

  const TriangleMesh& mesh() const { return mesh_; }

  // `hint_face`, a face that is probably near, only saves time. A mesh with no faces gives the face kNone.
  SurfacePoint Closest(const Vec3& p, int hint_face = kNone) const;

  std::optional<SurfacePoint> ClosestWithin(const Vec3& p, double max_distance, int hint_face = kNone) const;

  // Considers only faces whose normal has a positive dot product with `normal`: the near side of a thin wall.
  std::optional<SurfacePoint> ClosestFacing(const Vec3& p, const Vec3& normal, double max_distance,
                                            int hint_face = kNone) const;

  // The first face that a ray meets, from either side. `direction` has unit length.
  std::optional<SurfacePoint> FirstHit(const Vec3& origin, const Vec3& direction,
                                       double max_distance = kInfinity) const;

  // Whether FirstHit would find a face, but faster.
  bool AnyHit(const Vec3& origin, const Vec3& direction, double max_distance = kInfinity) const;

  // Visits every face whose bounds touch `box`, and perhaps some near it.
  void ForEachNear(const Box& box, absl::FunctionRef<void(int face)> visit) const;

 private:
  using Lanes = lanes::FourFloats;

  // Child i is the node `first[i]` if `count[i]` is 0, and else that many faces from `order_[first[i]]` on.
  struct Node {
    Lanes low[3], high[3];
    std::array<int, 4> first{};
    std::array<uint8_t, 4> count{};
    int children = 0;
  };

  std::vector<uint64_t> SortFaces();
  std::vector<int> SplitIntoLevels(const std::vector<uint64_t>& codes);
  void FitBoxes(Node& node) const;

  // The boxes' frame, in which the mesh spans at most the unit cube.
  Vec3 ToLocal(const Vec3& p) const { return scale_ * (p - origin_); }

  template <typename Gaps, typename Visit>
  void Search(const Gaps& gaps, const float& reach, const Visit& visit) const;
  template <typename Accept>
  std::optional<SurfacePoint> ClosestAccepted(const Vec3& p, double max_distance, int hint_face,
                                              const Accept& accept) const;
  template <bool kAny>
  std::optional<SurfacePoint> Trace(const Vec3& origin, const Vec3& direction, double max_distance) const;

  TriangleMesh mesh_;
  Vec3 origin_;
  double scale_ = 1;
  std::vector<int> order_;
  std::vector<Node> nodes_;
};

}  // namespace vix
