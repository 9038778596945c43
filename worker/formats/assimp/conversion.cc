#include "worker/formats/assimp/conversion.h"

namespace vix {

int Conversion::NodeNamed(const aiString& name) const {
  const auto found = node_of_name.find(name.C_Str());
  return found == node_of_name.end() ? kNone : found->second;
}

int Conversion::AddChild(int parent, const std::string& suffix) {
  const int child = static_cast<int>(scene.nodes.size());
  scene.nodes.push_back({.name = scene.nodes[parent].name + suffix, .parts = TransformParts()});
  scene.nodes[parent].children.push_back(child);
  parents.push_back(parent);
  return child;
}

}  // namespace vix
