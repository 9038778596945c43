#include "kernel/rig/find_roles.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/rig/roles/casting.h"

namespace vix::rig {
namespace roles {
namespace {

// Which of the limbs has the node on it, or kNone.
int LimbWith(const Bones& bones, const Limbs& limbs, int node) {
  for (int limb = 0; limb < 4; ++limb) {
    if (bones.IsUnder(node, limbs[limb][0]) || bones.IsUnder(node, limbs[limb][2])) return limb;
  }
  return kNone;
}

// Whether most of the bones that are already known are on the shape's other side.
bool AreCrossed(const Bones& bones, const Limbs& known, const Limbs& shaped) {
  int votes = 0;
  for (int limb = 0; limb < 4; ++limb) {
    for (const int node : known[limb]) {
      const int found = LimbWith(bones, shaped, node);
      votes += static_cast<int>(found == (limb ^ 1)) - static_cast<int>(found == limb);
    }
  }
  return votes > 0;
}

// Forgets each name that the shape shows to be wrong, and warns of those that it only doubts.
void CheckNames(const Scene& scene, const Bones& bones, const Limbs& shaped, const RoleMap& given, Limbs& named,
                std::vector<std::string>& warnings) {
  for (int limb = 0; limb < 4; ++limb) {
    for (int joint = 0; joint < 3; ++joint) {
      int& node = named[limb][joint];
      const Role role = LimbRole(limb, joint);
      if (node == kNone || given.By(role) != Evidence::kUnknown) continue;
      const int found = LimbWith(bones, shaped, node);
      const bool far = bones.Apart(node, shaped[limb][joint]) > 0.35 * LengthOf(bones, shaped[limb]);
      const bool idle = bones[node].branch.area == 0 && bones.Moves(shaped[limb][joint]);
      if ((found != kNone && found != limb) || (far && idle)) {
        warnings.push_back(
            absl::StrFormat("The bone \"%s\" is named as %s but lies elsewhere, so its name was not used.",
                            scene.nodes[node].name, std::string(NameOf(role))));
        node = kNone;
      } else if (idle && found == kNone) {
        node = kNone;  // A control that sits on the joint.
      } else if (far) {
        warnings.push_back(
            absl::StrFormat("The bone \"%s\" is %s by its name, but the skeleton's shape suggests \"%s\".",
                            scene.nodes[node].name, std::string(NameOf(role)), scene.nodes[shaped[limb][joint]].name));
      }
    }
  }
}

void OfferLimbs(const Limbs& limbs, Evidence by, Casting& casting) {
  for (int limb = 0; limb < 4; ++limb) {
    for (int joint = 0; joint < 3; ++joint) casting.Offer(LimbRole(limb, joint), limbs[limb][joint], by);
  }
}

// False if there is no sign of a humanoid: a lamp has an arm and a head too.
bool CastLimbs(const Scene& scene, const Bones& bones, Casting& casting, std::vector<std::string>& warnings) {
  const RoleMap given = casting.Roles();
  Limbs named = LimbsByName(bones);
  std::optional<Limbs> shaped = LimbsByShape(bones);
  if (shaped) {
    Casting known = casting;
    OfferLimbs(named, Evidence::kName, known);
    if (AreCrossed(bones, known.CastLimbs(), *shaped)) {
      for (const int pair : {kArms, kLegs}) std::swap((*shaped)[pair], (*shaped)[pair + 1]);
    }
    CheckNames(scene, bones, *shaped, given, named, warnings);
  }
  OfferLimbs(named, Evidence::kName, casting);
  if (shaped) OfferLimbs(*shaped, Evidence::kShape, casting);
  return std::ranges::any_of(casting.CastLimbs(), IsWhole);
}

void CheckSides(const Stance& stance, const RoleMap& roles, std::vector<std::string>& warnings) {
  const Evidence by = roles.By(Role::kLeftUpperLeg);
  if (stance.forward == Vec3{} && by == Evidence::kShape) {
    warnings.emplace_back("Neither feet nor knees show which way the body faces, so left and right are a guess.");
  } else if (stance.SidesAreSwapped() && by == Evidence::kName) {
    warnings.emplace_back(
        "The bones named left are on the body's right, going by its feet: it may be mirrored. The names were kept.");
  }
}

}  // namespace
}  // namespace roles

std::vector<std::string> NameMeanings() {
  std::vector<std::string> meanings;
  for (const roles::Words& row : roles::Vocabulary()) meanings.emplace_back(row.name);
  return meanings;
}

FoundRoles FindRoles(const Scene& scene, const Character& character, const RoleMap& given,
                     std::span<const NameRule> rules) {
  const auto first_given = std::ranges::find_if(kAllRoles, [&](Role role) { return given.Has(role); });
  const bool vouched = first_given != kAllRoles.end();
  const roles::Bones bones(scene, character, rules, vouched ? given[*first_given] : kNone);
  roles::Casting casting(bones, given);
  std::vector<std::string> warnings;
  if (!roles::CastLimbs(scene, bones, casting, warnings) && !vouched) return {.roles = given};

  const std::optional<roles::Stance> stance = roles::StanceOf(bones, casting.CastLimbs());
  if (stance && stance->on_all_fours && !vouched) {
    return {.roles = given,
            .warnings = {"The skeleton stands on four legs, so it was given no humanoid roles. If it is a humanoid, "
                         "say which bone is the hips."}};
  }
  roles::CastTrunk(bones, stance, casting);
  roles::CastFace(bones, stance, casting);
  for (const Side side : kSides) {
    roles::CastToes(bones, stance, side, casting);
    roles::CastFingers(bones, stance, side, casting);
  }
  if (stance) roles::CheckSides(*stance, casting.Roles(), warnings);
  if (bones.LeftOthersOut() && !vouched) {
    warnings.emplace_back(
        "The file holds more than one skeleton. The roles are those of the one that moves the most surface.");
  }
  return {.roles = casting.Roles(), .warnings = std::move(warnings)};
}

}  // namespace vix::rig
