#include <algorithm>

#include "kernel/base/rejection.h"
#include "kernel/rig/roles/casting.h"

namespace vix::rig::roles {
namespace {

constexpr double kSamePlace = 0.01;  // In torso lengths.

// Rigify calls every bone from the hips to the head a spine.
void OfferOnSpine(const Bones& bones, Role role, int node, Meaning part, Casting& casting) {
  if (node != kNone) casting.Offer(role, node, bones[node].name.part == Meaning::kSpine ? Meaning::kSpine : part);
}

std::vector<int> Named(const Bones& bones, Meaning part) {
  std::vector<int> named;
  for (const int node : bones.All()) {
    if (bones[node].name.part == part && !bones[node].name.side) named.push_back(node);
  }
  return named;
}

int NamedHead(const Bones& bones, const std::optional<Stance>& stance, int chest) {
  std::vector<int> heads = Named(bones, Meaning::kHead);
  if (stance) std::erase_if(heads, [&](int node) { return stance->Level(bones[node].at) < -0.3; });
  return Best(heads, [&](int node) {
    const Bone& bone = bones[node];
    const bool first = bone.parent == kNone || bones[bone.parent].name.part != Meaning::kHead;
    return 4 * (bone.branch.area > 0) + 2 * bones.IsUnder(node, chest) + bones.Moves(node) + 0.5 * first -
           0.1 * bone.name.unread;
  });
}

// Whether the rig marks where its last bones end. It then does so on the head too.
bool HasEndBones(const Bones& bones, const Limbs& limbs) {
  const std::vector<int> foot = bones.Line(limbs[kLegs][2]);
  return foot.size() > 2 || !bones[foot.back()].children.empty();
}

// With no flesh to go by: the first bone above the neck that branches, or else the last that is no end bone.
int HeadOfSticks(const Bones& bones, const Limbs& limbs, int neck) {
  std::vector<int> line = bones.Line(neck);
  if (line.size() > 1 && HasEndBones(bones, limbs)) line.pop_back();
  const auto fork = std::ranges::find_if(line, [&](int node) { return bones[node].children.size() > 1; });
  return fork == line.end() ? line.back() : *fork;
}

// The line up to the bone with most flesh above the shoulders passes the head, though it may end in hair or a hat.
int HeadByShape(const Bones& bones, const Stance& stance, const Limbs& limbs, int chest) {
  const int trunk = bones.Fork(limbs[kArms][0], limbs[kLegs][0]);
  const int heaviest = Best(
      bones.All(),
      [&](int node) {
        const Bone& bone = bones[node];
        const auto holds = [&](const Limb& limb) {
          return bones.IsUnder(limb[0], node) || bones.IsUnder(node, limb[0]);
        };
        if (std::ranges::any_of(limbs, holds) || bone.name.IsAside() || stance.Level(bone.at) < -0.2) return 0.0;
        if (stance.Level(bone.own.Centre()) < 0 || std::abs(stance.Aside(bone.at)) > 0.15) return 0.0;
        return bone.own.area * (bones.IsUnder(node, chest) ? 1 : bones.IsUnder(node, trunk) ? 0.2 : 0.05);
      },
      0);
  if (heaviest == kNone) return kNone;
  std::vector<int> line = bones.Distinct(bones.LineTo(heaviest, limbs[kArms][0]), kSamePlace * stance.torso);
  std::erase_if(line, [&](int node) { return stance.Level(bones[node].at) < -0.2; });
  if (!bones.HasSurface()) return HeadOfSticks(bones, limbs, heaviest);
  // Automatic weights often give an end bone most of the skull.
  const bool marker = line.size() > 2 && bones[heaviest].children.empty() && HasEndBones(bones, limbs);
  for (size_t i = 0; i + 1 < line.size(); ++i) {
    const Bone& bone = bones[line[i]];
    const double share = bone.own.area / bones[heaviest].own.area;
    const auto limbs_of_its_own = std::ranges::count_if(bone.children, [&](int c) { return bones[c].branch.area > 0; });
    // A neck's flesh lies round its own length. A head's lies well before it too, as a face.
    const Vec3 along = Normalized(bones[line[i + 1]].at - bone.at);
    const double face = Length(Rejected(bone.own.Centre() - bone.at, along)) / stance.torso;
    if (i > 0 && (share > 0.45 || limbs_of_its_own >= 3 || (share > 0.15 && face > 0.06))) return line[i];
  }
  return marker ? line[line.size() - 2] : heaviest;
}

int Hips(const Bones& bones, const Stance& stance, const Limbs& limbs, int top) {
  std::vector<int> tried = Named(bones, Meaning::kHips);
  for (const int start : {top, bones[limbs[kLegs][0]].parent}) {
    for (int node = start; node != kNone; node = bones[node].parent) tried.push_back(node);
  }
  const double size = std::max(stance.torso, LengthOf(bones, limbs[kLegs]));
  const auto score = [&](int node) {
    const Bone& bone = bones[node];
    if (bone.name.side || bone.name.IsAside()) return -kInfinity;
    const bool legs = bones.IsUnder(limbs[kLegs][0], node) && bones.IsUnder(limbs[kLegs + 1][0], node);
    return (bone.name.part == Meaning::kHips ? 0.5 : 0) - Distance(bone.at, stance.hips) / size -
           (bones.Moves(node) ? 0 : 0.25) - (legs ? 0 : 0.2) - (bones.IsUnder(top, node) ? 0 : 0.3);
  };
  return Best(tried, score, -1);
}

// `line` runs from above the hips to below the head.
int Neck(const Bones& bones, const std::optional<Stance>& stance, std::span<const int> line, int chest) {
  const auto named = std::ranges::find(line, Meaning::kNeck, [&](int node) { return bones[node].name.part; });
  if (named != line.end()) return *named;
  if (!stance) return kNone;
  const bool has_chest = std::ranges::count(line, chest) > 0;
  for (size_t i = 1; i < line.size(); ++i) {
    const double level = stance->Level(bones[line[i]].at);
    // Biped hangs the clavicles from the neck.
    if (line[i] == chest && level > 0.05 && bones[chest].own.area < 0.5 * bones[line[i - 1]].own.area) return chest;
    if (has_chest ? !bones.IsUnder(chest, line[i]) && level > -0.2 : level > -0.05) return line[i];
  }
  return kNone;
}

// The bones between the hips and `top`. Where the hierarchy has none, those that are named so, from the hips up.
std::vector<int> Backbone(const Bones& bones, const std::optional<Stance>& stance, int hips, int top) {
  std::vector<int> line = bones.LineTo(bones[top].parent, hips);
  std::erase_if(line, [&](int node) {
    const Meaning part = bones[node].name.part;
    const bool named = part == Meaning::kSpine || part == Meaning::kNeck;
    return !named && (!stance || part == Meaning::kHips || (bones[node].name.IsAside() && !bones.Moves(node)));
  });
  if (!stance) return line;
  if (line.empty()) {
    for (const Meaning part : {Meaning::kSpine, Meaning::kNeck}) {
      for (const int node : Named(bones, part)) {
        if (node != hips && node != top && bones.Moves(node)) line.push_back(node);
      }
    }
    std::ranges::stable_sort(line, {}, [&](int node) { return stance->Level(bones[node].at); });
  }
  return bones.Distinct(line, kSamePlace * stance->torso);
}

void CastSpine(std::span<const int> line, Casting& casting) {
  if (line.empty()) return;
  casting.Offer(Role::kSpine, line.front(), Meaning::kSpine);
  casting.Offer(Role::kChest, line[line.size() / 2], Meaning::kSpine);
  if (casting[Role::kChest] != kNone) casting.Offer(Role::kUpperChest, line.back(), Meaning::kSpine);
}

// Rigify hangs the arm from ORG-shoulder, which moves nothing, and has the skin on a DEF-shoulder in the same place.
int WeightedTwin(const Bones& bones, int shoulder, int arm) {
  const int twin = Best(
      bones.All(),
      [&](int node) {
        const BoneName &name = bones[node].name, &wanted = bones[shoulder].name;
        const bool alike = name.part == wanted.part && name.side == wanted.side && name.side.has_value();
        return alike && bones.Apart(node, shoulder) < 0.1 * bones.Apart(shoulder, arm) ? bones[node].own.area : 0;
      },
      0);
  return twin == kNone ? shoulder : twin;
}

void CastShoulder(const Bones& bones, const Limbs& limbs, int side, Casting& casting) {
  const int arm = limbs[side][0], other = limbs[side ^ 1][0];
  if (arm == kNone || other == kNone) return;
  const auto score = [&](int node) {
    const Bone& bone = bones[node];
    if (bone.name.part == Meaning::kShoulder || bone.name.part == Meaning::kClavicle)
      return 2 + bones.Moves(node) - 0.1 * bone.name.unread;
    if (bone.name.IsAside() || bones.Apart(node, arm) < 0.05 * bones.Apart(arm, other)) return 0.0;
    return 0.5 + bones.Moves(node);
  };
  int shoulder = Best(bones.LineTo(bones[arm].parent, other), score, 0);
  if (shoulder != kNone && !bones.Moves(shoulder)) shoulder = WeightedTwin(bones, shoulder, arm);
  const bool clavicle = shoulder != kNone && bones[shoulder].name.part == Meaning::kClavicle;
  casting.Offer(OnSide(Role::kLeftShoulder, kSides[side]), shoulder,
                clavicle ? Meaning::kClavicle : Meaning::kShoulder);
}

}  // namespace

void CastTrunk(const Bones& bones, const std::optional<Stance>& stance, Casting& casting) {
  const Limbs limbs = casting.CastLimbs();
  const int chest = bones.Fork(limbs[kArms][0], limbs[kArms + 1][0]);
  casting.Offer(Role::kHead, NamedHead(bones, stance, chest), Evidence::kName);
  if (stance && casting[Role::kHead] == kNone) {
    OfferOnSpine(bones, Role::kHead, HeadByShape(bones, *stance, limbs, chest), Meaning::kHead, casting);
  }
  const int top = casting[Role::kHead] != kNone ? casting[Role::kHead] : limbs[kArms][0];
  const int hips = stance ? Hips(bones, *stance, limbs, top)
                          : Best(Named(bones, Meaning::kHips), [&](int node) { return bones[node].branch.area; });
  OfferOnSpine(bones, Role::kHips, hips, Meaning::kHips, casting);
  for (const int side : {0, 1}) CastShoulder(bones, limbs, side, casting);
  if (top == kNone) return;

  std::vector<int> line = Backbone(bones, stance, casting[Role::kHips] != kNone ? casting[Role::kHips] : hips, top);
  std::erase(line, casting[Role::kLeftShoulder]);
  const int neck = Neck(bones, stance, line, chest);
  OfferOnSpine(bones, Role::kNeck, neck, Meaning::kNeck, casting);
  line.erase(std::ranges::find(line, casting[Role::kNeck] != kNone ? casting[Role::kNeck] : neck), line.end());
  CastSpine(line, casting);
}

}  // namespace vix::rig::roles
