#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/write/array_store.h"

namespace vix::gltf {

// What a vertex set's mesh, materials and skin ask of it.
struct VertexPlan {
  std::vector<const Primitive*> primitives;  // Those that use it.
  Vec3 origin;
  std::optional<int> grid;
  int spare_joint = kNone;
  int coordinate_sets = 0;  // That its materials read.
  int morph_targets = 0;
};

using NamedAccessors = std::map<std::string, int>;

struct VertexAccessors {
  NamedAccessors attributes;
  std::vector<NamedAccessors> targets;
};

// `arrays` borrows from the set.
VertexAccessors WriteVertices(const VertexSet& set, const VertexPlan& plan, ArrayStore& arrays,
                              std::set<std::string>& notes);

}  // namespace vix::gltf
