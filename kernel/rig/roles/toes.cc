#include "kernel/rig/roles/casting.h"

namespace vix::rig::roles {
namespace {

int NamedToes(const Bones& bones, int foot, double shin, Side side) {
  const auto score = [&](int node) {
    const Bone& bone = bones[node];
    const bool below = bones.IsUnder(node, foot);
    // SMPL's foot follows its ankle.
    const bool after_ankle = bone.name.part == Meaning::kFoot && bones[foot].name.part == Meaning::kAnkle && below;
    if (node == foot || (bone.name.part != Meaning::kToes && !after_ankle)) return 0.0;
    if (!below && (bone.name.side != side || !bones.Moves(node) || bones.Apart(node, foot) > shin)) return 0.0;
    const double share = bone.branch.area > 0 ? bone.branch.area / (bone.branch.area + bones[foot].branch.area) : 0;
    return 1 + share + (below ? 0.5 : 0) + (after_ankle ? 0 : 1) + (bones.Moves(node) ? 1 : 0);
  };
  return Best(bones.All(), score, 0);
}

// The first joint that is well on the way to the foot's tip: one nearer to the ankle is a metatarsal.
int ToesByShape(const Bones& bones, const Stance& stance, int foot) {
  const auto ahead = [&](const Vec3& point) { return Dot(point - bones[foot].at, stance.forward); };
  const auto score = [&](int node) {
    const Bone& bone = bones[node];
    if (bone.name.IsAside() || ahead(bone.at) <= 0 || bones.Apart(node, foot) < 0.3 * bones[foot].reach) return 0.0;
    if (bone.branch.area > 0) return 1 + bone.branch.area / bones[foot].branch.area + (bones.Moves(node) ? 1 : 0);
    return bone.children.empty() ? 0 : 0.5;
  };
  return Best(bones.Below(foot), score, 0);
}

}  // namespace

void CastToes(const Bones& bones, const std::optional<Stance>& stance, Side side, Casting& casting) {
  const int foot = casting[OnSide(Role::kLeftFoot, side)], knee = casting[OnSide(Role::kLeftLowerLeg, side)];
  if (foot == kNone || knee == kNone) return;
  const Role role = OnSide(Role::kLeftToes, side);
  casting.Offer(role, NamedToes(bones, foot, bones.Apart(foot, knee), side), Evidence::kName);
  if (stance) casting.Offer(role, ToesByShape(bones, *stance, foot), Evidence::kShape);
}

}  // namespace vix::rig::roles
