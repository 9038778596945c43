#include <algorithm>

#include "kernel/base/rejection.h"
#include "kernel/rig/roles/casting.h"

namespace vix::rig::roles {
namespace {

int Named(const Bones& bones, std::span<const int> face, Meaning part, std::optional<Side> side) {
  const auto score = [&](int node) {
    const Bone& bone = bones[node];
    if (bone.name.part != part || bone.name.side != side) return -kInfinity;
    return (bone.branch.area > 0 ? 2 : 0) - 0.3 * bone.name.unread - 0.01 * bone.depth;
  };
  return Best(face, score);
}

// An eye is a small last bone in the front of the head. Unlike a lid, a brow or a lock of hair, it shares no vertex.
bool CouldBeEye(const Bones& bones, const Stance& stance, int head, int node) {
  const Bone& bone = bones[node];
  if (!bones.Moves(node) || bone.next != kNone) return false;
  if (bone.name.part != Meaning::kNothing && bone.name.part != Meaning::kEye) return false;
  const Vec3 centre = bone.own.Centre(), from_head = centre - bones[head].at;
  const double ahead = Dot(from_head, stance.forward);
  return bone.own.rigid > 0.8 * bone.own.area && bone.own.area < 0.15 * bones[head].own.area &&
         Dot(from_head, stance.up) > 0 && ahead > 0.7 * std::abs(Dot(from_head, stance.left)) &&
         Length(Rejected(centre - bone.at, stance.forward)) < 0.5 * ahead;
}

void CastEyesByShape(const Bones& bones, const Stance& stance, int head, std::vector<int> face, Casting& casting) {
  std::erase_if(face, [&](int node) { return !CouldBeEye(bones, stance, head, node); });
  const auto offset = [&](int node) { return bones[node].at - bones[head].at; };
  const auto largest_on = [&](double sign) {
    return Best(
        face, [&](int node) { return sign * Dot(offset(node), stance.left) > 0 ? bones[node].own.area : 0; }, 0);
  };
  const int left = largest_on(1), right = largest_on(-1);
  if (left == kNone || right == kNone || Misfit(bones[left].own.area, bones[right].own.area) > 0.2) return;
  if (Dot(Normalized(offset(left) - offset(right)), stance.left) < 0.8) return;
  casting.Offer(Role::kLeftEye, left, Evidence::kShape);
  casting.Offer(Role::kRightEye, right, Evidence::kShape);
}

// The largest branch in the middle whose flesh lies low in the face, and more before its joint than below it.
int JawByShape(const Bones& bones, const Stance& stance, int head, std::span<const int> face) {
  const Flesh& skull = bones[head].own;
  const auto score = [&](int node) {
    const Bone& bone = bones[node];
    if (!bones.Moves(node) || bone.name.part != Meaning::kNothing || bone.branch.area > 0.7 * skull.area) return 0.0;
    const Vec3 centre = bone.branch.Centre(), lever = centre - bone.at;
    const bool middle = std::abs(Dot(centre - bones[head].at, stance.left)) < 0.03 * stance.torso;
    const bool low = Dot(centre - skull.Centre(), stance.up) < 0 && Dot(centre - skull.Centre(), stance.forward) > 0;
    return middle && low && Dot(Normalized(lever), stance.forward) > 0.5 ? bone.branch.area : 0;
  };
  return Best(face, score, 0.04 * skull.area);
}

}  // namespace

void CastFace(const Bones& bones, const std::optional<Stance>& stance, Casting& casting) {
  const int head = casting[Role::kHead];
  if (head == kNone) return;
  const std::vector<int> face = bones.Below(head);
  for (const Side side : kSides) {
    casting.Offer(OnSide(Role::kLeftEye, side), Named(bones, face, Meaning::kEye, side), Evidence::kName);
  }
  casting.Offer(Role::kJaw, Named(bones, face, Meaning::kJaw, std::nullopt), Evidence::kName);
  if (!stance) return;
  CastEyesByShape(bones, *stance, head, face, casting);
  casting.Offer(Role::kJaw, JawByShape(bones, *stance, head, face), Evidence::kShape);
}

}  // namespace vix::rig::roles
