#include "worker/jobs/move_model.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "worker/formats/annex_json.h"

namespace vix {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 3> kWithLengths = {"VRM", "VRMC_vrm", "VRMC_springBone"};
constexpr std::array<std::string_view, 3> kWithoutLengths = {"VRMC_node_constraint", "KHR_materials_variants",
                                                             "KHR_xmp_json_ld"};

// Each is a number or a vector, or null.
struct Lengths {
  std::vector<Json*> in_world;  // Stiffness and gravity are speeds.
  std::vector<Json*> in_nodes;
};

void AddShapes(Json* shapes, Lengths& lengths) {
  for (Json* shape : ChildrenOf(shapes)) {
    lengths.in_world.push_back(FindMember(*shape, {"radius"}));
    for (const char* key : {"offset", "tail"}) lengths.in_nodes.push_back(FindMember(*shape, {key}));
  }
}

Lengths LengthsIn(Json& root) {
  Lengths lengths{.in_nodes = {FindMember(root, {"extensions", "VRMC_vrm", "lookAt", "offsetFromHeadBone"}),
                               FindMember(root, {"extensions", "VRM", "firstPerson", "firstPersonBoneOffset"})}};
  std::vector<Json*> joints = ChildrenOf(FindMember(root, {"extensions", "VRM", "secondaryAnimation", "boneGroups"}));
  for (Json* spring : ChildrenOf(FindMember(root, {"extensions", "VRMC_springBone", "springs"}))) {
    for (Json* joint : ChildrenOf(FindMember(*spring, {"joints"}))) {
      if (joint->is_object()) joint->emplace("stiffness", 1);  // The default is a length too.
      joints.push_back(joint);
    }
  }
  for (Json* joint : joints) {
    for (const char* key : {"hitRadius", "stiffness", "stiffiness", "gravityPower"}) {
      lengths.in_world.push_back(FindMember(*joint, {key}));
    }
  }
  for (Json* collider : ChildrenOf(FindMember(root, {"extensions", "VRMC_springBone", "colliders"}))) {
    AddShapes(FindMember(*collider, {"shape"}), lengths);
    AddShapes(FindMember(*collider, {"extensions", "VRMC_springBone_extended_collider", "shape"}), lengths);
  }
  for (Json* group : ChildrenOf(FindMember(root, {"extensions", "VRM", "secondaryAnimation", "colliderGroups"}))) {
    AddShapes(FindMember(*group, {"colliders"}), lengths);
  }
  return lengths;
}

void Multiply(const std::vector<Json*>& lengths, double scale) {
  for (Json* length : lengths) {
    if (length == nullptr) continue;
    for (Json* number : length->is_number() ? std::vector{length} : ChildrenOf(length)) {
      if (number->is_number()) *number = scale * number->get<double>();
    }
  }
}

bool HasOnlyKnownLengths(const Annex& annex) {
  Json json = OpenAnnex(annex);
  if (json.contains("camera")) return false;
  const Json* const extensions = FindMember(json, {"extensions"});
  if (extensions == nullptr) return true;
  for (const auto& entry : extensions->items()) {
    if (std::ranges::count(kWithLengths, entry.key()) + std::ranges::count(kWithoutLengths, entry.key()) == 0) {
      return false;
    }
  }
  return true;
}

// Runtimes disagree on whether a node's scale reaches a radius, so the scale is baked wherever it can be: Reframe() is
// not shown the annexes that are understood here. Returns whether it was.
bool Scale(Scene& scene, double scale) {
  std::vector<Annex> hidden;
  const auto hide = [&](Annex& annex) {
    hidden.push_back(HasOnlyKnownLengths(annex) ? std::exchange(annex, {}) : annex);
  };
  for (Node& node : scene.nodes) hide(node.annex);
  hide(scene.annex);
  const size_t nodes = scene.nodes.size();
  Reframe(scene, {.scale = scale});
  for (size_t node = 0; node < nodes; ++node) scene.nodes[node].annex = std::move(hidden[node]);
  scene.annex = std::move(hidden.back());
  return scene.nodes.size() == nodes;
}

}  // namespace

void MoveModel(Scene& scene, const Similarity& change) {
  Json root = change.scale == 1 ? Json::object() : OpenAnnex(scene.annex);
  const auto has = [&](std::string_view name) { return FindMember(root, {"extensions", name.data()}) != nullptr; };
  if (std::ranges::none_of(kWithLengths, has)) return Reframe(scene, change);
  const Lengths lengths = LengthsIn(root);
  Multiply(lengths.in_world, change.scale);
  if (Scale(scene, change.scale)) Multiply(lengths.in_nodes, change.scale);
  StoreAnnex(root, scene.annex);
  Reframe(scene, {.turn = change.turn, .shift = change.shift});
}

}  // namespace vix
