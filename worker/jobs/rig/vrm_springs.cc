#include "worker/jobs/rig/vrm_springs.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "kernel/rig/character.h"
#include "worker/formats/annex_json.h"
#include "worker/jobs/report_numbers.h"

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

// The member, made anew if it is missing or of another type. It is valid until its parent gains another.
Json& Member(Json& parent, const char* key, const Json& empty) {
  if (parent[key].type() != empty.type()) parent[key] = empty;
  return parent[key];
}

size_t Append(Json& parent, const char* key, Json item) {
  Json& list = Member(parent, key, Json::array());
  list.push_back(std::move(item));
  return list.size() - 1;
}

Json ShapeOf(const rig::SpringCollider& collider) {
  Json shape = {{"offset", Significant(collider.offset)}, {"radius", Significant(collider.radius)}};
  if (collider.offset == collider.tail) return {{"sphere", shape}};
  shape["tail"] = Significant(collider.tail);
  return {{"capsule", shape}};
}

std::string NameOf(const rig::Spring& spring, const Scene& scene) {
  const std::string& root = scene.nodes[spring.chain.nodes.front()].name;
  return root.substr(0, root.rfind('_'));
}

void AddSpringBones(const rig::SpringRig& rig, const Scene& scene, Json& extension) {
  if (!extension.contains("specVersion")) extension["specVersion"] = "1.0";
  std::map<rig::ChainClass, std::vector<size_t>> colliders;
  for (const rig::SpringCollider& collider : rig.colliders) {
    colliders[collider.stops].push_back(
        Append(extension, "colliders", {{"node", collider.node}, {"shape", ShapeOf(collider)}}));
  }
  std::map<rig::ChainClass, size_t> groups;
  for (const auto& [kind, list] : colliders) {
    const char* const name = kind == rig::ChainClass::kHair ? "vix_hair" : "vix_skirt";
    groups[kind] = Append(extension, "colliderGroups", {{"name", name}, {"colliders", list}});
  }
  for (const rig::Spring& spring : rig.springs) {
    Json entry = {{"name", NameOf(spring, scene)}};
    for (size_t i = 0; i < spring.chain.nodes.size(); ++i) {
      const rig::SpringJoint& joint = spring.joints[std::min(i, spring.joints.size() - 1)];
      Append(entry, "joints",
             {{"node", spring.chain.nodes[i]},
              {"hitRadius", Significant(joint.hit_radius)},
              {"stiffness", Significant(joint.stiffness)},
              {"gravityPower", 0},
              {"gravityDir", {0, -1, 0}},
              {"dragForce", spring.drag}});
    }
    if (groups.contains(spring.chain.kind)) Append(entry, "colliderGroups", groups[spring.chain.kind]);
    Append(extension, "springs", std::move(entry));
  }
}

// VRM 0.x has only spheres, and their offsets have z reversed.
Json SpheresAlong(const rig::SpringCollider& collider) {
  constexpr double kMostSteps = 12;
  const double length = Distance(collider.offset, collider.tail);
  const int steps = static_cast<int>(std::min(kMostSteps, std::ceil(length / collider.radius)));
  Json spheres = Json::array();
  for (int step = 0; step <= steps; ++step) {
    const Vec3 p = Lerp(collider.offset, collider.tail, static_cast<double>(step) / std::max(steps, 1));
    spheres.push_back({{"offset", {{"x", Significant(p.x)}, {"y", Significant(p.y)}, {"z", Significant(-p.z)}}},
                       {"radius", Significant(collider.radius)}});
  }
  return spheres;
}

void AddSecondaryAnimation(const rig::SpringRig& rig, const Scene& scene, Json& animation) {
  std::map<rig::ChainClass, std::vector<size_t>> groups;
  for (const rig::SpringCollider& collider : rig.colliders) {
    groups[collider.stops].push_back(
        Append(animation, "colliderGroups", {{"node", collider.node}, {"colliders", SpheresAlong(collider)}}));
  }
  for (const rig::Spring& spring : rig.springs) {
    Append(animation, "boneGroups",
           {{"comment", NameOf(spring, scene)},
            {"stiffiness", Significant(spring.joints.front().stiffness)},  // The specification's spelling.
            {"gravityPower", 0},
            {"gravityDir", {{"x", 0}, {"y", -1}, {"z", 0}}},
            {"dragForce", spring.drag},
            {"center", -1},
            {"hitRadius", Significant(std::ranges::min(spring.joints, {}, &rig::SpringJoint::hit_radius).hit_radius)},
            {"bones", Json::array({spring.chain.nodes.front()})},
            {"colliderGroups", groups[spring.chain.kind]}});
  }
}

}  // namespace

std::vector<std::vector<int>> ReadSprings(const Scene& scene) {
  const Json root = OpenAnnex(scene.annex);
  SpringReader reader(scene);
  for (const Json& spring : Items(At(root, {"extensions", "VRMC_springBone", "springs"}))) {
    reader.AddListed(Items(At(spring, {"joints"})));
  }
  for (const Json& group : Items(At(root, {"extensions", "VRM", "secondaryAnimation", "boneGroups"}))) {
    for (const Json& bone : Items(At(group, {"bones"}))) reader.AddTree(bone);
  }
  return std::move(reader).Chains();
}

void WriteSprings(const rig::SpringRig& rig, Scene& scene) {
  if (rig.springs.empty()) return;
  Json root = OpenAnnex(scene.annex);
  Json& extensions = Member(root, "extensions", Json::object());
  if (extensions.contains("VRM") && !extensions.contains("VRMC_springBone") && !extensions.contains("VRMC_vrm")) {
    Json& avatar = Member(extensions, "VRM", Json::object());
    AddSecondaryAnimation(rig, scene, Member(avatar, "secondaryAnimation", Json::object()));
  } else {
    AddSpringBones(rig, scene, Member(extensions, "VRMC_springBone", Json::object()));
  }
  StoreAnnex(root, scene.annex);  // The writer lists the extensions that are used.
}

}  // namespace vix
