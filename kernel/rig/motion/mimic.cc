#include "kernel/rig/motion/mimic.h"

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/rig/motion/playback.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"

namespace vix::rig {
namespace {

using enum Role;

std::vector<Role> TrunkOf(const RoleMap& roles) {
  std::vector<Role> trunk = {kHips, kSpine, kChest, kUpperChest};
  std::erase_if(trunk, [&](Role role) { return !roles.Has(role); });
  return trunk;
}

// The last bone of one trunk turns as the other's last, since they carry the arms, and those between share the bend.
void ShareTrunk(const RoleMap& source, const RoleMap& target, ByRole<Quaternion>& attitudes) {
  const std::vector<Role> from = TrunkOf(source), to = TrunkOf(target);
  const ByRole<Quaternion> given = attitudes;
  for (size_t i = 1; i < to.size(); ++i) {
    const size_t steps = to.size() - 1, below = i * (from.size() - 1) / steps, past = i * (from.size() - 1) % steps;
    attitudes[to[i]] = Slerp(given[from[below]], given[from[std::min(below + 1, from.size() - 1)]],
                             static_cast<double>(past) / static_cast<double>(steps));
  }
  if (!source.Has(kNeck)) attitudes[kNeck] = Slerp(given[kUpperChest], given[kHead], 0.5);
}

// From the ankle to the ball in the T-pose, in body space.
Vec3 AnkleToBall(const Performer& performer, Side side) {
  const Role foot = OnSide(kLeftFoot, side);
  const Vec3 at_rest = performer.physique.balls[static_cast<int>(side)] - performer.rest.RestAt(foot);
  return Turned(Inverse(performer.rest.AttitudeOf(foot)), ToBody(performer.rest.Axes(), at_rest));
}

}  // namespace

Vec3 Performer::Ball(Side side, std::span<const Transform> world) const {
  const int foot = rest.Roles()[OnSide(kLeftFoot, side)];
  const Vec3 local = InverseOrIdentity(skeleton->world[foot]).Point(physique.balls[static_cast<int>(side)]);
  return ToBody(rest.Axes(), world[foot].Point(local));
}

// A role that the source lacks goes with the one above it.
ByRole<Quaternion> Mimic::Attitudes(std::span<const Transform> world) const {
  const RoleMap& roles = source_.rest.Roles();
  ByRole<Quaternion> attitudes(kNoTurn);
  for (const Role role : kAllRoles) {
    if (roles.Has(role)) {
      const Quaternion turn = TurnFrom(source_.skeleton->world[roles[role]], world[roles[role]]);
      attitudes[role] = Product(ToBody(source_.rest.Axes(), turn), source_.rest.AttitudeOf(role));
    } else if (const std::optional<Role> parent = ParentOf(role)) {
      attitudes[role] = attitudes[*parent];
    }
  }
  ShareTrunk(roles, target_.rest.Roles(), attitudes);
  return attitudes;
}

// Heights are scaled from the ankles' level, since feet and heels need not be in proportion to legs.
Vec3 Mimic::Mapped(const Vec3& point) const {
  const auto origin = [](const Performer& performer, double ground) {
    const Vec3& up = performer.rest.Axes().up;
    return Rejected(PelvisOf(performer.rest), up) + (ground + performer.physique.ankle_height) * up;
  };
  return origin(target_, target_.physique.ground) +
         Scale() * ToWorld(target_.rest.Axes(), ToBody(source_.rest.Axes(), point - origin(source_, floor_.level)));
}

double Mimic::SoleHeight(Side side, std::span<const Transform> world) const {
  const double height = Scale() * (source_.SoleLevel(side, world) - floor_.level);
  return floor_.solid ? std::max(0.0, height) : height;
}

// A hanging arm swings out by as much as this trunk is wider than the source's. A raised one stays as it is.
void Mimic::ClearTrunk(Side side, Puppet& puppet) const {
  const Role arm = OnSide(kLeftUpperArm, side);
  const int i = static_cast<int>(side);
  const double extra = target_.physique.arm_clearance[i] - std::max(Radians(5), source_.physique.arm_clearance[i]);
  if (extra <= 0) return;
  const Vec3 along = Normalized(puppet.At(Next(arm)) - puppet.At(arm));
  const Quaternion& chest = puppet.TurnOf(TrunkOf(puppet.Roles()).back());
  const double hanging = std::max(0.0, -Dot(along, Turned(chest, puppet.Axes().up)));
  const Vec3 axis = Cross(along, Outward(side) * Turned(chest, puppet.Axes().left));
  if (axis != Vec3()) puppet.Turn(arm, Normalized(axis), extra * hanging * SquaredLength(axis));
}

// Both corrections turn with the foot, so they do not change while it stands.
Vec3 Mimic::AnklePlace(Side side, std::span<const Transform> world, const Puppet& puppet) const {
  const Role foot = OnSide(kLeftFoot, side);
  const Quaternion attitude = puppet.AttitudeOf(foot);
  const Vec3 left = Turned(attitude, {1, 0, 0}), ahead = Turned(attitude, {0, 0, 1});
  Vec3 offset = Outward(side) * (target_.physique.hip_width - Scale() * source_.physique.hip_width) / 2 * left;
  if (ahead.y < 0) {
    // A foot of another length must still roll over its own ball.
    const Vec3 excess = Scale() * AnkleToBall(source_, side) - AnkleToBall(target_, side);
    offset += Turned(attitude, excess) - (excess.x * left + excess.z * Cross(left, {0, 1, 0}));
  }
  return Mapped(world[source_.rest.Roles()[foot]].origin) + ToWorld(puppet.Axes(), offset);
}

void Mimic::LiftHand(Side side, Puppet& puppet) const {
  const Vec3& up = puppet.Axes().up;
  const double depth =
      target_.physique.ground - target_.physique.hands[static_cast<int>(side)].Lowest(puppet.World(), up);
  if (depth > 0) puppet.Reach(OnSide(kLeftUpperArm, side), puppet.At(OnSide(kLeftHand, side)) + depth * up);
}

NodePose Mimic::Copy(std::span<const Transform> world) const {
  const RoleMap& roles = source_.rest.Roles();
  const ByRole<Quaternion> attitudes = Attitudes(world);
  Puppet puppet = target_.rest;
  for (const Role role : kAllRoles) {
    if (roles.Has(role) || !SideOf(role)) puppet.SetAttitude(role, attitudes[role]);
  }
  const Vec3 pelvis = 0.5 * (world[roles[kLeftUpperLeg]].origin + world[roles[kRightUpperLeg]].origin);
  puppet.Move(Mapped(pelvis) - PelvisOf(puppet));
  std::array<Foothold, 2> holds;
  for (const Side side : kSides) {
    ClearTrunk(side, puppet);
    holds[static_cast<int>(side)] = {.ankle = AnklePlace(side, world, puppet),
                                     .level = target_.physique.ground + SoleHeight(side, world)};
  }
  Puppet planted = puppet;
  PlantFeet(planted, target_.physique, holds);
  if (!floor_.solid) return planted.Nodes();

  // A stouter body lies, sits and kneels higher.
  const Vec3& up = puppet.Axes().up;
  const double depth = target_.physique.ground - target_.physique.core.Lowest(planted.World(), up);
  if (depth > 0) {
    planted.Move(depth * up);
    PlantFeet(planted, target_.physique, holds);
  }
  for (const Side side : kSides) LiftHand(side, planted);
  return planted.Nodes();
}

}  // namespace vix::rig
