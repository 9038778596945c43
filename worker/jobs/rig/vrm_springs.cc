#include "worker/jobs/rig/vrm_springs.h"

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "kernel/rig/character.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

// Null if a step of the path is missing.
const Json* At(const Json& root, std::initializer_list<const char*> path) {
  const Json* value = &root;
  for (const char* key : path) {
    if (!value->contains(key)) return nullptr;
    value = &(*value)[key];
  }
  return value;
}

std::span<const Json> Items(const Json* list) {
  if (list == nullptr || !list->is_array()) return {};
  return list->get_ref<const Json::array_t&>();
}

class SpringReader {
 public:
  explicit SpringReader(const Scene& scene)
      : scene_(scene), skeleton_(rig::SkeletonOf(scene)), taken_(scene.nodes.size()) {}

  // VRM 1.0 lists the joints, and may skip nodes between two of them.
  void AddListed(std::span<const Json> joints) {
    std::vector<int> chain;
    for (const Json& joint : joints) {
      const int node = FreeNode(At(joint, {"node"}));
      if (node == kNone) continue;
      if (!chain.empty() && !skeleton_.IsUnder(node, chain.back())) chains_.push_back(std::exchange(chain, {}));
      std::vector<int> upward;
      int above = node;
      do {
        taken_[above] = true;
        upward.push_back(above);
        above = skeleton_.parents[above];
      } while (!chain.empty() && !taken_[above]);
      if (!chain.empty() && above != chain.back()) chains_.push_back(std::exchange(chain, {}));
      chain.insert(chain.end(), upward.rbegin(), upward.rend());
    }
    if (!chain.empty()) chains_.push_back(std::move(chain));
  }

  // VRM 0.x names a root, and all below it swings. Each later child starts a chain of its own.
  void AddTree(const Json& root) {
    std::vector<int> starts = {FreeNode(&root)};
    for (size_t i = 0; i < starts.size(); ++i) {
      std::vector<int> chain;
      for (int node = starts[i]; node != kNone && !taken_[node];) {
        taken_[node] = true;
        chain.push_back(node);
        const std::vector<int>& children = scene_.nodes[node].children;
        if (children.empty()) break;
        starts.insert(starts.end(), children.begin() + 1, children.end());
        node = children.front();
      }
      if (!chain.empty()) chains_.push_back(std::move(chain));
    }
  }

  std::vector<std::vector<int>> Chains() && { return std::move(chains_); }

 private:
  int FreeNode(const Json* index) const {
    if (index == nullptr || !index->is_number_unsigned() || index->get<uint64_t>() >= taken_.size()) return kNone;
    return taken_[index->get<int>()] ? kNone : index->get<int>();
  }

  const Scene& scene_;
  rig::Skeleton skeleton_;
  std::vector<bool> taken_;
  std::vector<std::vector<int>> chains_;
};

}  // namespace

std::vector<std::vector<int>> ReadSprings(const Scene& scene) {
  const Json root = Json::parse(scene.annex.json, nullptr, /*allow_exceptions=*/false);
  SpringReader reader(scene);
  for (const Json& spring : Items(At(root, {"extensions", "VRMC_springBone", "springs"}))) {
    reader.AddListed(Items(At(spring, {"joints"})));
  }
  for (const Json& group : Items(At(root, {"extensions", "VRM", "secondaryAnimation", "boneGroups"}))) {
    for (const Json& bone : Items(At(group, {"bones"}))) reader.AddTree(bone);
  }
  return std::move(reader).Chains();
}

}  // namespace vix
