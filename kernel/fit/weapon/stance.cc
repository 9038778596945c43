#include "kernel/fit/weapon/stance.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/scene/pose.h"

namespace vix::fit::hold {
namespace {

using enum rig::Role;
using rig::Puppet;
using rig::Role;
using rig::Side;

// Elbows, in degrees out from straight down.
constexpr int kLeastElbow = 5, kMostElbow = 85, kElbowStep = 5;
constexpr double kEasyFirstElbow = 35, kEasySupportElbow = 20;
constexpr double kArmThickness = 0.07;  // From bone to skin, as a share of the arm's length.
constexpr double kForearmRollShare = 0.55;
constexpr double kNodShare = 0.4;       // The eyes look up by the rest.
constexpr double kHangingDegrees = 18;  // Out from the side, which clears the hips.

Vec3 ShoulderLine(const Puppet& puppet, Side from) {
  return puppet.At(OnSide(kLeftUpperArm, Other(from))) - puppet.At(OnSide(kLeftUpperArm, from));
}

// How far the arm's flesh would sink into the trunk, in thicknesses of the arm, summed over some places along it.
double Crowding(const Puppet& puppet, Role upper, const TriangleTree& trunk) {
  const Vec3 shoulder = puppet.At(upper), elbow = puppet.At(Next(upper)), wrist = puppet.At(Next(Next(upper)));
  const double thickness = kArmThickness * puppet.LimbLength(upper);
  double sum = 0;
  for (const Vec3& p : {Lerp(shoulder, elbow, 0.7), elbow, Lerp(elbow, wrist, 0.3), Lerp(elbow, wrist, 0.6)}) {
    const std::optional<SurfacePoint> near = trunk.ClosestWithin(p, 3 * thickness);
    if (!near) continue;
    const bool inside =
        Dot(p - near->position, Normalized(trunk.mesh().AreaVector(near->face))) < -0.7 * near->distance;
    sum += std::max(0.0, 1 - (inside ? -near->distance : near->distance) / thickness);
  }
  return sum;
}

bool ForearmIn(const TriangleTree& trunk, Side side, const Puppet& puppet) {
  const Vec3 elbow = puppet.At(OnSide(kLeftLowerArm, side)), wrist = puppet.At(OnSide(kLeftHand, side));
  return trunk.AnyHit(elbow, Normalized(wrist - elbow), Distance(elbow, wrist));
}

}  // namespace

AimFrame AimOf(const rig::BodyAxes& axes, Side first, double yaw, double pitch) {
  const Vec3 ahead = Cos(yaw) * axes.forward + Sin(yaw) * axes.left;
  return {.aim = Cos(pitch) * ahead + Sin(pitch) * axes.up,
          .up = Cos(pitch) * axes.up - Sin(pitch) * ahead,
          .inward = -Outward(first) * (Cos(yaw) * axes.left - Sin(yaw) * axes.forward),
          .ahead = ahead,
          .vertical = axes.up};
}

void TurnTrunk(const AimFrame& frame, Side first, double blade, Puppet& puppet) {
  std::vector<Role> spine = {kSpine, kChest, kUpperChest};
  std::erase_if(spine, [&](Role role) { return !puppet.Roles().Has(role); });
  const Vec3 now = Rejected(ShoulderLine(puppet, first), frame.vertical);
  const Vec3 wanted = Cos(blade) * frame.inward + Sin(blade) * frame.ahead;
  const double twist = Atan2(Dot(Cross(now, wanted), frame.vertical), Dot(now, wanted));
  const double pitch = Atan2(Dot(frame.aim, frame.vertical), Dot(frame.aim, frame.ahead));
  const auto count = static_cast<double>(spine.size());
  for (const Role role : spine) puppet.Turn(role, frame.vertical, twist / count);
  for (const Role role : spine) puppet.Turn(role, Cross(frame.ahead, frame.vertical), pitch / 2 / count);
}

void TurnHead(const rig::BodyAxes& face, const AimFrame& frame, const HeadLay& lay, Puppet& puppet) {
  const double tilt = Radians(lay.tilt), stoop = Radians(lay.stoop);
  const Quaternion facing =
      rig::TurnBetween(face.forward, face.up, frame.aim, Cos(tilt) * frame.up - Sin(tilt) * frame.inward);
  const Vec3 nod = Cross(frame.up, frame.aim);
  if (puppet.Roles().Has(kNeck)) {
    puppet.SetTurn(kNeck, Product(TurnAbout(nod, stoop), Slerp(puppet.TurnOf(kUpperChest), facing, 0.55)));
  }
  puppet.SetTurn(kHead, Product(TurnAbout(nod, kNodShare * stoop), facing));
}

void Protract(const AimFrame& frame, Side side, double radians, Puppet& puppet) {
  const Role collar = OnSide(kLeftShoulder, side);
  const Vec3 axis = Normalized(Cross(-ShoulderLine(puppet, side), frame.ahead));
  if (puppet.Roles().Has(collar) && axis != Vec3()) puppet.Turn(collar, axis, radians);
}

void RelaxArm(const AimFrame& frame, Side side, Puppet& puppet) {
  const Role upper = OnSide(kLeftUpperArm, side), lower = Next(upper), hand = Next(lower);
  if (!puppet.Roles().Has(lower) || !puppet.Roles().Has(hand)) return;
  const Vec3 out = Normalized(Rejected(-ShoulderLine(puppet, side), frame.vertical));
  if (Dot(puppet.At(hand) - puppet.At(upper), out) < 0.5 * puppet.LimbLength(upper)) return;
  puppet.Aim(upper, Sin(Radians(kHangingDegrees)) * out - Cos(Radians(kHangingDegrees)) * frame.vertical);
  puppet.Aim(lower, Normalized(puppet.At(lower) - puppet.At(upper)) + 0.3 * Normalized(Rejected(frame.ahead, out)));
}

void PutHandOn(const Placing& weapon, const HandShape& hand, const Seat& seat, const AimFrame& frame, bool first_hand,
               const TriangleTree& trunk, Puppet& puppet) {
  const Role upper = OnSide(kLeftUpperArm, hand.side), lower = Next(upper);
  const Quaternion turn = Product(weapon.turn, Inverse(seat.placing.turn));
  const Vec3 wrist = WristOn(weapon, hand, seat), line = Normalized(wrist - puppet.At(upper));
  const Vec3 down = Normalized(Rejected(-frame.up - 0.3 * frame.aim, line));
  const Vec3 out = Normalized(Rejected(Rejected(first_hand ? -frame.inward : frame.inward, line), down));
  const Puppet before = puppet;
  double least = kInfinity;
  for (int degrees = kLeastElbow; degrees <= kMostElbow; degrees += kElbowStep) {
    Puppet trial = before;
    trial.Reach(upper, wrist, Cos(Radians(degrees)) * down + Sin(Radians(degrees)) * out);
    const double bend = Degrees(Angle(trial.At(hand.role) - trial.At(lower), Turned(turn, hand.along)));
    const double strain = Square(bend / 22) +
                          Square((degrees - (first_hand ? kEasyFirstElbow : kEasySupportElbow)) / 25) +
                          3 * Crowding(trial, upper, trunk) + (ForearmIn(trunk, hand.side, trial) ? 20 : 0);
    if (strain < least) least = strain, puppet = trial;
  }
  // Elbow and wrist share the roll, so that neither is wrung.
  const Vec3 forearm = Normalized(puppet.At(hand.role) - puppet.At(lower));
  puppet.Turn(lower, forearm, kForearmRollShare * rig::RollOf(Product(turn, Inverse(puppet.TurnOf(lower))), forearm));
  puppet.SetTurn(hand.role, turn);
}

}  // namespace vix::fit::hold
