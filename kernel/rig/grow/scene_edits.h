// The changes that growing makes to a scene. They only append, so the indices in annexes stay true.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix::rig::grow {

// Adds a child that stands at `place` in world space, as nearly as it can without shear. Extends `world` with it.
int AppendNode(std::string name, int parent, const Transform& place, std::vector<Transform>& world, Scene& scene);

// The node's mesh, copied first if another node shows it too.
Mesh& OwnMesh(int node, Scene& scene);

// Gives a rigid mesh a skin of one joint, which moves it as before.
void SkinToBone(int node, int bone, std::span<const Transform> world, Scene& scene);

// Lists a chain's nodes in the skin, each of them taking the mesh to the world by `rest`. Returns the first one's
// place.
int AppendJoints(int skin, std::span<const int> nodes, const Transform& rest, std::span<const Transform> world,
                 Scene& scene);

struct SlotWeight {
  int slot = 0;  // Into Skin::joints.
  double weight = 0;
};

// At most four.
void SetWeights(int vertex, std::span<SlotWeight> weights, VertexSet& set);

// Takes each vertex of a set through its own map, with its normal, tangent and morph offsets. A map that differs from
// the identity only by rounding changes no bit.
void MoveVertices(std::span<const Transform> maps, int set, Mesh& mesh);

}  // namespace vix::rig::grow
