#include "worker/formats/assimp/conversion.h"

#include "absl/strings/str_cat.h"
#include "worker/formats/wording.h"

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

void WarnOf(const std::string& what, const std::set<std::string>& names, std::vector<std::string>& warnings) {
  constexpr int kMostNamed = 8;
  if (names.empty()) return;
  std::string warning = what;
  int named = 0;
  for (auto name = names.begin(); name != names.end() && named < kMostNamed; ++name) {
    absl::StrAppend(&warning, named++ == 0 ? ": '" : ", '", ValidUtf8(*name), "'");
  }
  if (names.size() > named) absl::StrAppend(&warning, " and ", Grouped(std::ssize(names) - named), " more");
  warnings.push_back(warning + ".");
}

}  // namespace vix
