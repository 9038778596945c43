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

// Whether the name is one of those with two readings, and the shape has a better bone for the one taken.
bool IsMisread(const Bones& bones, int node, const Limb& shaped, int joint) {
  const Meaning part = bones[node].name.part, other = bones[shaped[joint]].name.part;
  if (part == Meaning::kShoulder || part == Meaning::kHips) {
    return other == Meaning::kNothing || other == Meaning::kArm || other == Meaning::kLeg;
  }
  if (other != Meaning::kNothing) return false;
  if (part == Meaning::kArm || part == Meaning::kLeg) return std::ranges::count(shaped, node) > 0;
  return part == Meaning::kFoot && bones[node].parent == shaped[joint] && bones[node].next == kNone;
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
      } else if ((idle && found == kNone) || IsMisread(bones, node, shaped[limb], joint)) {
        node = kNone;  // The idle one is a control that sits on the joint.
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

// A negative scale shows the side that the rigger made as left on the right. Names keep to the rigger's sides, and so
// must the shape.
bool IsShownMirrored(const Character& character) {
  return std::ranges::any_of(character.surfaces, &Surface::skinned) &&
         std::ranges::all_of(character.surfaces, [](const Surface& each) { return !each.skinned || each.mirrored; });
}

void SwapSides(Limbs& limbs) {
  for (const int pair : {kArms, kLegs}) std::swap(limbs[pair], limbs[pair + 1]);
}

enum class Creature : uint8_t { kNothing, kHumanoid, kBeast };

// It takes a whole limb to be something: a lamp has an arm and a head too.
Creature CastLimbs(const Scene& scene, const Bones& bones, bool mirrored, Casting& casting,
                   std::vector<std::string>& warnings) {
  const RoleMap given = casting.Roles();
  Limbs named = LimbsByName(bones);
  std::optional<Limbs> shaped = LimbsByShape(bones);
  if (shaped && StanceOf(bones, *shaped).value_or(Stance{}).on_all_fours) {
    const bool vouched = std::ranges::any_of(kAllRoles, [&](Role role) { return given.Has(role); });
    if (!vouched && !std::ranges::all_of(named, IsWhole)) return Creature::kBeast;
  }
  if (shaped) {
    if (mirrored) SwapSides(*shaped);
    Casting known = casting;
    OfferLimbs(named, Evidence::kName, known);
    if (AreCrossed(bones, known.CastLimbs(), *shaped)) SwapSides(*shaped);
    CheckNames(scene, bones, *shaped, given, named, warnings);
  }
  OfferLimbs(named, Evidence::kName, casting);
  for (int limb = 0; shaped && limb < 4; ++limb) {
    // Half a limb from one branch and half from another is worse than a gap.
    const auto elsewhere = [&](int node) {
      return node != kNone && LimbWith(bones, *shaped, node) == kNone && !bones.IsUnder((*shaped)[limb][0], node);
    };
    const Limb known = casting.CastLimbs()[limb];
    if (std::ranges::any_of(known, elsewhere)) (*shaped)[limb] = kNoLimb;
  }
  if (shaped) OfferLimbs(*shaped, Evidence::kShape, casting);
  return std::ranges::any_of(casting.CastLimbs(), IsWhole) ? Creature::kHumanoid : Creature::kNothing;
}

// For a beast whose forelegs are not named as arms: its head is before its hind legs, not above them.
bool LeansLikeABeast(const Bones& bones, const Casting& casting) {
  const Limb leg = casting.CastLimbs()[kLegs];
  if (!IsWhole(leg) || casting[Role::kHead] == kNone) return false;
  const Vec3& hip = bones[leg[0]].at;
  return Dot(Normalized(hip - bones[leg[2]].at), Normalized(bones[casting[Role::kHead]].at - hip)) < 0.7;
}

// The thumb starts nearer to the wrist than the index finger does.
void CheckThumb(const Scene& scene, const Bones& bones, const RoleMap& roles, Side side,
                std::vector<std::string>& warnings) {
  const Role thumb = OnSide(Role::kLeftThumbMetacarpal, side);
  const int hand = roles[OnSide(Role::kLeftHand, side)], index = roles[OnSide(Role::kLeftIndexProximal, side)];
  if (roles.By(thumb) != Evidence::kName || hand == kNone || index == kNone) return;
  if (bones.Apart(hand, roles[thumb]) < 1.2 * bones.Apart(hand, index)) return;
  warnings.push_back(absl::StrFormat(
      "The bone \"%s\" is a thumb by its name, but starts farther from the wrist than the index finger.",
      scene.nodes[roles[thumb]].name));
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
  const roles::Creature creature = roles::CastLimbs(scene, bones, roles::IsShownMirrored(character), casting, warnings);
  if (creature == roles::Creature::kNothing && !vouched) return {.roles = given};

  const std::optional<roles::Stance> stance = roles::StanceOf(bones, casting.CastLimbs());
  roles::CastTrunk(bones, stance, casting);
  const bool leans = stance ? stance->on_all_fours : roles::LeansLikeABeast(bones, casting);
  if (!vouched && (leans || creature == roles::Creature::kBeast)) {
    return {
        .roles = given,
        .warnings = {
            "The skeleton stands like a four-legged animal's, so it was given no humanoid roles. If it is a humanoid, "
            "say which bone is the hips."}};
  }
  roles::CastFace(bones, stance, casting);
  for (const Side side : kSides) {
    roles::CastToes(bones, stance, side, casting);
    roles::CastFingers(bones, stance, side, casting);
    roles::CheckThumb(scene, bones, casting.Roles(), side, warnings);
  }
  if (stance) roles::CheckSides(*stance, casting.Roles(), warnings);
  if (bones.LeftOthersOut() && !vouched) {
    warnings.emplace_back(
        "The file holds more than one skeleton. The roles are those of the one that moves the most surface.");
  }
  return {.roles = casting.Roles(), .warnings = std::move(warnings)};
}

}  // namespace vix::rig
