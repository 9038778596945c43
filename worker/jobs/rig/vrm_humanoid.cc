#include "worker/jobs/rig/vrm_humanoid.h"

#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/portable_math.h"
#include "worker/formats/annex_json.h"
#include "worker/formats/wording.h"

namespace vix::rig {
namespace {

using Json = nlohmann::json;

Json* BonesOf1(Json& root) { return FindMember(root, {"extensions", "VRMC_vrm", "humanoid", "humanBones"}); }
Json* BonesOf0(Json& root) { return FindMember(root, {"extensions", "VRM", "humanoid", "humanBones"}); }

// VRM 0.x counts the thumb's bones as it does a finger's.
std::string NameIn0(Role role) {
  return absl::StrReplaceAll(std::string(NameOf(role)),
                             {{"ThumbMetacarpal", "ThumbProximal"}, {"ThumbProximal", "ThumbIntermediate"}});
}

bool IsEntryOf(const Json& entry, Role role) {
  return entry.is_object() && entry.value("bone", Json()) == NameIn0(role);
}

Json* EntryFor(Json& root, Role role) {
  if (Json* bones = BonesOf1(root)) return FindMember(*bones, {std::string(NameOf(role)).c_str()});
  for (Json* entry : ChildrenOf(BonesOf0(root))) {
    if (IsEntryOf(*entry, role)) return entry;
  }
  return nullptr;
}

bool ArmsAreLevel(const Skeleton& skeleton, const RoleMap& roles) {
  constexpr double kLevelDegrees = 15;
  const Vec3 left = MeasureAxes(skeleton, roles).left;
  const auto arm = [&](Side side) {
    return skeleton.At(roles[OnSide(Role::kLeftHand, side)]) - skeleton.At(roles[OnSide(Role::kLeftUpperArm, side)]);
  };
  return std::max(Angle(arm(Side::kLeft), left), Angle(arm(Side::kRight), -left)) <= Radians(kLevelDegrees);
}

}  // namespace

RoleMap ReadHumanoid(const Scene& scene, std::vector<std::string>& warnings) {
  Json root = OpenAnnex(scene.annex);
  RoleMap roles;
  std::set<std::string> broken;
  for (const Role role : kAllRoles) {
    Json* const entry = EntryFor(root, role);
    const Json* const node = entry == nullptr ? nullptr : FindMember(*entry, {"node"});
    if (node == nullptr || *node == -1) continue;  // Exporters of 0.x write -1 for a bone that is absent.
    if (node->is_number_unsigned() && node->get<uint64_t>() < scene.nodes.size() && !roles.RoleOf(node->get<int>())) {
      roles.Set(role, node->get<int>(), Evidence::kVrm);
    } else {
      broken.emplace(NameOf(role));
    }
  }
  WarnOf("The VRM map gives these roles no node of their own, so it is not used for them", broken, warnings);
  return roles;
}

bool IsVrm(const Scene& scene) {
  Json root = OpenAnnex(scene.annex);
  return BonesOf0(root) != nullptr || BonesOf1(root) != nullptr;
}

bool IsVrm0(const Scene& scene) {
  Json root = OpenAnnex(scene.annex);
  return BonesOf0(root) != nullptr && BonesOf1(root) == nullptr;
}

void CorrectHumanoid(Scene& scene, const RoleMap& roles) {
  if (std::ranges::none_of(kAllRoles, [&](Role role) { return roles.By(role) == Evidence::kUser; })) return;
  Json root = OpenAnnex(scene.annex);
  const bool is_1 = BonesOf1(root) != nullptr;
  Json* const bones = is_1 ? BonesOf1(root) : BonesOf0(root);
  if (bones == nullptr) return;
  Json corrected = is_1 ? Json::object() : Json::array();
  for (const Role role : kAllRoles) {
    const Json* const before = EntryFor(root, role);
    if (!roles.Has(role) || (before == nullptr && roles.By(role) != Evidence::kUser)) continue;
    Json entry = before != nullptr && before->is_object() ? *before : Json::object();
    entry["node"] = roles[role];
    if (!is_1) entry["bone"] = NameIn0(role);
    (is_1 ? corrected[std::string(NameOf(role))] : corrected.emplace_back()) = std::move(entry);
  }
  *bones = std::move(corrected);
  StoreAnnex(root, scene.annex);
}

absl::Status MakeAvatar(Scene& scene, const Skeleton& skeleton, const Sidecar& sidecar,
                        std::vector<std::string>& warnings) {
  if (IsVrm(scene)) return absl::OkStatus();
  Json root = OpenAnnex(scene.annex);
  const RoleMap& roles = sidecar.roles;
  Json bones;
  RoleMap mapped;
  std::set<std::string> left_out;
  for (const Role role : kAllRoles) {
    const std::string name(NameOf(role));
    if (IsRequired(role) && !roles.Has(role)) {
      return absl::FailedPreconditionError(absl::StrCat(
          "A .vrm needs the role ", name, ", and no bone has it. Name one with --roles, or write a .glb."));
    }
    if (!roles.Has(role)) continue;
    const std::optional<Role> above = mapped.Above(role);
    const bool loose = above && !skeleton.IsUnder(roles[role], roles[*above]);
    if (loose && IsRequired(role)) {
      return absl::FailedPreconditionError(absl::StrCat("A .vrm needs ", name, " below ", std::string(NameOf(*above)),
                                                        ", and this rig has it elsewhere. Write a .glb."));
    }
    if (loose) {
      left_out.insert(name);
      continue;
    }
    mapped.Set(role, roles[role], roles.By(role));
    bones[name]["node"] = roles[role];
  }
  WarnOf("The .vrm's map leaves out these roles, which are not below their parents", left_out, warnings);
  if (!root["extensions"].is_object()) root["extensions"] = Json::object();
  // With no permissions stated, VRM grants the least.
  root["extensions"]["VRMC_vrm"] = {
      {"specVersion", "1.0"},
      {"meta", {{"name", "Avatar"}, {"authors", {"Unknown"}}, {"licenseUrl", "https://vrm.dev/licenses/1.0/"}}},
      {"humanoid", {{"humanBones", bones}}}};
  StoreAnnex(root, scene.annex);
  warnings.emplace_back("The .vrm names no author and grants no permissions: fill these in before you share it.");
  if (sidecar.facing.forward != Vec3{0, 0, 1} || sidecar.facing.up != Vec3{0, 1, 0}) {
    warnings.emplace_back("VRM 1.0 expects a model that faces +z. Add --face-forward.");
  }
  if (!ArmsAreLevel(skeleton, roles)) {
    warnings.emplace_back(
        "VRM expects a T-pose at rest, so an avatar program will hold this model's arms too low or high.");
  }
  return absl::OkStatus();
}

}  // namespace vix::rig
