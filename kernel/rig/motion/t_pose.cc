#include "kernel/rig/motion/t_pose.h"

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"

namespace vix::rig {
namespace {

using enum Role;

double Handedness(const BodyAxes& axes) { return Dot(Cross(axes.left, axes.up), axes.forward) < 0 ? -1 : 1; }

class Straightener {
 public:
  Straightener(const Character& character, const RoleMap& roles, const BodyAxes& axes)
      : character_(character), roles_(roles), axes_(axes) {}

  ByRole<Quaternion> Run() {
    for (const Side side : kSides) {
      Leg(side);
      Arm(side);
    }
    return turns_;
  }

 private:
  // Zero if the rig lacks either end.
  Vec3 Bone(Role role) const {
    if (!roles_.Has(role) || !roles_.Has(Next(role))) return {};
    return Normalized(character_.skeleton.At(roles_[Next(role)]) - character_.skeleton.At(roles_[role]));
  }

  Quaternion Aimed(const Quaternion& turn, Role role, const Vec3& direction) const {
    return Bone(role) == Vec3() ? turn : Product(TurnBetween(Turned(turn, Bone(role)), direction), turn);
  }

  // A bent joint shows how the limb is rolled. A slight or backward bend is only where the artist put the joints.
  void Limb(Role upper, const Vec3& direction, const Vec3& folds_toward) {
    constexpr double kSlightSine = 0.17, kClearSine = 0.42;  // Of 10 and 25 degrees.
    Quaternion turn = Aimed(kNoTurn, upper, direction);
    const Vec3 fold = Rejected(Turned(turn, Bone(Next(upper))), direction);
    const double trust = std::clamp((Length(fold) - kSlightSine) / (kClearSine - kSlightSine), 0.0, 1.0) *
                         std::clamp(1 + 3 * Dot(Normalized(fold), folds_toward), 0.0, 1.0);
    const double roll = Atan2(Dot(Cross(fold, folds_toward), direction), Dot(fold, folds_toward));
    if (trust > 0) turn = Product(TurnAbout(direction, trust * roll), turn);
    turns_[upper] = turn;
    turns_[Next(upper)] = Aimed(turn, Next(upper), direction);
  }

  void Leg(Side side) {
    Limb(OnSide(kLeftUpperLeg, side), -axes_.up, -axes_.forward);
    const Role foot = OnSide(kLeftFoot, side);
    const Vec3 heading = Rejected(Bone(foot), axes_.up);
    if (Dot(heading, axes_.forward) > 0.2) turns_[foot] = turns_[Next(foot)] = TurnBetween(heading, axes_.forward);
  }

  void Arm(Side side) {
    const Vec3 out = Outward(side) * axes_.left;
    const Role forearm = OnSide(kLeftLowerArm, side), hand = Next(forearm);
    Limb(OnSide(kLeftUpperArm, side), out, axes_.forward);
    turns_[hand] = turns_[forearm];
    if (const std::optional<HandAxes> measured = MeasureHand(character_, roles_, side)) {
      turns_[hand] = TurnBetween(measured->along, measured->palm, out, -axes_.up);
      // Elbow and wrist share the roll that turns the palm down, so that neither is wrung.
      const double roll = RollOf(Product(turns_[hand], Inverse(turns_[forearm])), out);
      turns_[forearm] = Product(TurnAbout(out, roll / 2), turns_[forearm]);
    }
    const Vec3 thumb = out + 0.8 * axes_.forward - 0.35 * axes_.up;
    for (const Finger finger : kFingers) {
      Quaternion turn = turns_[hand];
      for (const int joint : {0, 1, 2}) {
        const Role role = FingerRole(side, finger, joint);
        if (joint < 2) turn = Aimed(turn, role, finger == Finger::kThumb ? thumb : out);
        turns_[role] = turn;
      }
    }
  }

  const Character& character_;
  const RoleMap& roles_;
  BodyAxes axes_;
  ByRole<Quaternion> turns_{kNoTurn};
};

}  // namespace

Vec3 ToWorld(const BodyAxes& axes, const Vec3& direction) {
  return direction.x * axes.left + direction.y * axes.up + direction.z * axes.forward;
}

Vec3 ToBody(const BodyAxes& axes, const Vec3& direction) {
  return {Dot(direction, axes.left), Dot(direction, axes.up), Dot(direction, axes.forward)};
}

Quaternion ToWorld(const BodyAxes& axes, const Quaternion& turn) {
  const Vec3 axis = Handedness(axes) * ToWorld(axes, Vec3{turn[0], turn[1], turn[2]});
  return {axis.x, axis.y, axis.z, turn[3]};
}

Quaternion ToBody(const BodyAxes& axes, const Quaternion& turn) {
  const Vec3 axis = Handedness(axes) * ToBody(axes, Vec3{turn[0], turn[1], turn[2]});
  return {axis.x, axis.y, axis.z, turn[3]};
}

Quaternion TurnBetween(const Vec3& from, const Vec3& from_side, const Vec3& to, const Vec3& to_side) {
  const Quaternion swing = TurnBetween(from, to);
  const Vec3 axis = Normalized(to), a = Rejected(Turned(swing, from_side), axis), b = Rejected(to_side, axis);
  return Product(TurnAbout(axis, Atan2(Dot(Cross(a, b), axis), Dot(a, b))), swing);
}

double RollOf(const Quaternion& turn, const Vec3& unit_axis) {
  const double along = Dot(Vec3{turn[0], turn[1], turn[2]}, unit_axis);
  return 2 * Atan2(turn[3] < 0 ? -along : along, std::abs(turn[3]));
}

ByRole<Quaternion> TurnsToTPose(const Character& character, const RoleMap& roles, const BodyAxes& axes) {
  return Straightener(character, roles, axes).Run();
}

}  // namespace vix::rig
