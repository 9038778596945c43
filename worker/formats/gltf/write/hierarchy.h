#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix::gltf {

// A scene's nodes and skins as glTF can hold them. What glTF forbids is mended by adding nodes after the others, so
// that nothing moves and every index in an annex stays right.
struct Hierarchy {
  std::vector<Node> nodes;  // Each has parts, or a transform that is safe as a matrix.
  std::vector<int> roots;
  std::vector<Skin> skins;
  std::vector<int> number;                               // Here, of each of the scene's nodes.
  std::vector<int> top;                                  // For each node, the root of its tree.
  std::map<int, std::vector<TransformParts>> instances;  // For EXT_mesh_gpu_instancing, by node.
  std::vector<int> spare_joints;                         // For each mesh, the joint for vertices that have no weight.
};

// `origins` is the point that each mesh is stored about.
Hierarchy PlanHierarchy(const Scene& scene, std::span<const Vec3> origins, std::set<std::string>& notes);

}  // namespace vix::gltf
