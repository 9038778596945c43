// A scene as the stages that measure a character see it: one skeleton, and one mesh in world space that knows which
// nodes move it. It shows the scene's nodes as they stand, so a posed scene gives a posed character.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/rig/role.h"
#include "kernel/scene/scene.h"

namespace vix::rig {

// Each list but `order` has an entry for every node of the scene.
struct Skeleton {
  std::vector<int> parents;  // kNone for a root.
  std::vector<Transform> world;
  std::vector<bool> joints;  // Whether a skin lists the node.
  std::vector<int> order;    // The nodes depth first, so each comes after its parent.
  std::vector<int> first;    // The node's place in `order`.
  std::vector<int> after;    // The place that follows the last node below it.

  const Vec3& At(int node) const { return world[node].origin; }
  // True for the node itself too.
  bool IsUnder(int node, int top) const { return first[top] <= first[node] && first[node] < after[top]; }
  // The node and all below it.
  std::span<const int> Branch(int top) const { return std::span(order).subspan(first[top], after[top] - first[top]); }
};

Skeleton SkeletonOf(const Scene& scene);

// For each node, its own role or else that of the nearest node above it that has one.
std::vector<std::optional<Role>> InheritedRoles(const Skeleton& skeleton, const RoleMap& roles);

struct BoneWeight {
  int node = kNone;
  float weight = 0;
};

// One primitive of one node that is shown.
struct Surface {
  int node = kNone, mesh = kNone, primitive = 0;
  int material = kNone;
  bool skinned = false;   // It has weights of its own. If not, its node alone moves it.
  bool mirrored = false;  // Its faces were reversed to keep their front.
  int first_face = 0, face_count = 0;
  int first_vertex = 0;  // Of its vertex set, which lies whole and in order among the mesh's positions.
};

struct Character {
  Skeleton skeleton;
  // Nothing is welded, and a vertex may be in no face. A face's region is its surface.
  TriangleMesh mesh;
  std::vector<Surface> surfaces;  // Those with faces, by node and then by primitive.
  std::vector<BoneWeight> weights;
  std::vector<int> first_weight = {0};

  // The heaviest first. There is at least one, no node twice, and they add up to 1.
  std::span<const BoneWeight> WeightsOf(int vertex) const {
    return std::span(weights).subspan(first_weight[vertex], first_weight[vertex + 1] - first_weight[vertex]);
  }
  bool HasSkeleton() const;
};

Character CharacterOf(const Scene& scene);

}  // namespace vix::rig
