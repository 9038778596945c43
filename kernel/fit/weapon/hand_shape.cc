#include "kernel/fit/weapon/hand_shape.h"

#include <algorithm>
#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"

namespace vix::fit::hold {
namespace {

using rig::Role;

constexpr double kPalmShare = 0.55;      // Of a hand from wrist to fingertips, where no knuckle says.
constexpr double kPalmToForearm = 0.36;  // Where there is no flesh either.
constexpr double kFingerToPalm = 0.21;   // A finger's width.
constexpr int kSpokesRound = 8;

// The middle of the far end of the flesh that grows from `joint`, roughly along `onward`.
std::optional<Vec3> FarEnd(const TriangleMesh& flesh, const Vec3& joint, const Vec3& onward) {
  double reach = 0;
  for (const Vec3& p : flesh.positions) {
    if (Dot(p - joint, onward) > 0) reach = std::max(reach, Distance(p, joint));
  }
  if (reach == 0) return std::nullopt;
  Vec3 sum;
  for (const Vec3& p : flesh.positions) {
    if (Dot(p - joint, onward) > 0 && Distance(p, joint) > 0.7 * reach) sum += p - joint;
  }
  return joint + reach * Normalized(sum);
}

// Rays come from outside, so they find a glove before the finger in it.
std::vector<Segment> SpokesOf(const Phalanx& bone, const TriangleTree& skin, const HandShape& hand) {
  const Vec3 line = Normalized(bone.end - bone.joint), under = Normalized(Cross(hand.Curl(), line));
  const double reach = 1.5 * hand.finger_width;
  std::vector<Segment> spokes;
  for (const double station : {0.45, 0.7, 0.9}) {
    const Vec3 centre = Lerp(bone.joint, bone.end, station);
    for (int i = 0; i < kSpokesRound; ++i) {
      const Vec3 out = Turned(TurnAbout(line, 2 * kPi * i / kSpokesRound), under);
      if (const auto hit = skin.FirstHit(centre + reach * out, -out, reach)) spokes.push_back({centre, hit->position});
    }
  }
  return spokes;
}

Digit MeasureDigit(const Wearer& wearer, const Flesh& flesh, const HandShape& hand, rig::Finger finger) {
  const rig::RoleMap& roles = wearer.sidecar.roles;
  Digit digit{.finger = finger};
  for (const int joint : {0, 1, 2}) {
    const Role role = FingerRole(hand.side, finger, joint);
    if (roles.Has(role)) digit.bones.push_back({.role = role, .joint = wearer.character.skeleton.At(roles[role])});
  }
  for (size_t i = 0; i < digit.bones.size(); ++i) {
    Phalanx& bone = digit.bones[i];
    const TriangleTree skin(Excerpt(wearer.character.mesh, flesh.Faces(bone.role, 0.3)));
    const Vec3 before = bone.joint - (i > 0 ? digit.bones[i - 1].joint : hand.wrist);
    bone.end = i + 1 < digit.bones.size() ? digit.bones[i + 1].joint
                                          : FarEnd(skin.mesh(), bone.joint, before).value_or(bone.joint + 0.7 * before);
    bone.spokes = SpokesOf(bone, skin, hand);
  }
  return digit;
}

void MeasureByKnuckles(const Wearer& wearer, const rig::HandAxes& axes, HandShape& hand) {
  std::vector<Vec3> knuckles;
  for (const rig::Finger finger : std::span(rig::kFingers).subspan(1)) {
    const int node = wearer.sidecar.roles[FingerRole(hand.side, finger, 0)];
    if (node != kNone) knuckles.push_back(wearer.character.skeleton.At(node));
  }
  hand.along = axes.along;
  hand.palm = axes.palm;
  for (const Vec3& knuckle : knuckles) {
    hand.middle += knuckle / static_cast<double>(knuckles.size());
    hand.length = std::max(hand.length, Dot(knuckle - hand.wrist, hand.along));
  }
  hand.middle = hand.wrist + Rejected(hand.middle - hand.wrist, hand.along) + hand.length * hand.along;
  const double row = std::abs(Dot(knuckles.front() - knuckles.back(), hand.Curl()));
  hand.finger_width =
      std::max(row / std::max(1.0, static_cast<double>(knuckles.size()) - 1), kFingerToPalm * hand.length);
}

// Such a hand is taken to lie palm down in the T-pose.
void MeasureByFlesh(const rig::Puppet& puppet, HandShape& hand) {
  const Vec3 forearm = hand.wrist - puppet.RestAt(OnSide(Role::kLeftLowerArm, hand.side));
  const std::optional<Vec3> tip = FarEnd(hand.skin.mesh(), hand.wrist, forearm);
  hand.along = Normalized(tip ? *tip - hand.wrist : forearm);
  hand.length = tip ? kPalmShare * Distance(*tip, hand.wrist) : kPalmToForearm * Length(forearm);
  hand.palm =
      Normalized(Rejected(ToWorld(puppet.Axes(), Turned(puppet.AttitudeOf(hand.role), {0, -1, 0})), hand.along));
  hand.middle = hand.wrist + hand.length * hand.along;
  hand.finger_width = kFingerToPalm * hand.length;
}

}  // namespace

std::optional<SurfacePoint> HandShape::PalmOver(const Vec3& point) const {
  return skin.FirstHit(point + length * palm, -palm, 1.5 * length);
}

HandShape MeasureHandShape(const Wearer& wearer, const Flesh& flesh, const rig::Puppet& puppet, rig::Side side) {
  const Role role = OnSide(Role::kLeftHand, side);
  const auto in_palm = [&](Role other) {
    return other == role ||
           (other > role && other != FingerRole(side, rig::Finger::kThumb, 0) && ParentOf(other) == role);
  };
  HandShape hand{.side = side,
                 .role = role,
                 .wrist = puppet.RestAt(role),
                 .skin = TriangleTree(Excerpt(wearer.character.mesh, flesh.Faces(in_palm, 0.3)))};
  const std::optional<rig::HandAxes> axes = MeasureHand(wearer.character, wearer.sidecar.roles, side);
  axes ? MeasureByKnuckles(wearer, *axes, hand) : MeasureByFlesh(puppet, hand);
  const bool mirror_image = Dot(Cross(wearer.axes.up, wearer.axes.forward), wearer.axes.left) < 0;
  hand.thumbward = ((side == rig::Side::kLeft) != mirror_image ? 1 : -1) * Cross(hand.palm, hand.along);
  for (const rig::Finger finger : rig::kFingers) {
    Digit digit = MeasureDigit(wearer, flesh, hand, finger);
    if (!digit.bones.empty()) hand.digits.push_back(std::move(digit));
  }
  return hand;
}

}  // namespace vix::fit::hold
