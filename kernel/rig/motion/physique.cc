#include "kernel/rig/motion/physique.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/scene/decompose.h"
#include "kernel/spatial/closest_point.h"

namespace vix::rig {
namespace {

using enum Role;
using Flesh = ByRole<std::vector<int>>;

// The vertices that each role moves most. Tails, skirts and hair with bones of their own are left out, and so are
// props.
Flesh FleshByRole(const Character& character, const RoleMap& roles) {
  const std::vector<std::optional<Role>> inherited = InheritedRoles(character.skeleton, roles);
  const bool skinned = std::ranges::any_of(character.surfaces, &Surface::skinned);
  std::vector<bool> seen(character.mesh.positions.size());
  Flesh flesh;
  for (int face = 0; face < character.mesh.faces.size(); ++face) {
    const bool rigid = skinned && !character.surfaces[character.mesh.Region(face)].skinned;
    for (const int vertex : character.mesh.faces[face]) {
      const int node = character.WeightsOf(vertex).front().node;
      const std::optional<Role> role = inherited[node];
      if (seen[vertex] || !role) continue;
      seen[vertex] = true;
      const Role left = OnSide(*role, Side::kLeft);
      const bool hangs = rigid || (roles[*role] != node && (!SideOf(*role) || left == kLeftUpperLeg));
      if (!hangs || !skinned || left == kLeftFoot || left == kLeftToes) flesh[*role].push_back(vertex);
    }
  }
  return flesh;
}

size_t Farthest(std::span<const Vec3> points, const Vec3& direction) {
  size_t farthest = 0;
  double most = -kInfinity;
  for (size_t i = 0; i < points.size(); ++i) {
    if (const double reach = Dot(points[i], direction); reach > most) {
      most = reach;
      farthest = i;
    }
  }
  return farthest;
}

// Adds the vertices that lie farthest along the directions to the surface of a cube of (2 * steps + 1)^3 points.
void AddExtremes(const Character& character, std::span<const int> vertices, const BodyAxes& axes, int steps,
                 Hull& hull) {
  if (vertices.empty()) return;
  const int side = 2 * steps + 1;
  std::vector<Vec3> points;
  points.reserve(vertices.size());
  for (const int vertex : vertices) points.push_back(character.mesh.positions[vertex]);
  std::vector<int> extremes;
  for (int i = 0; i < side * side * side; ++i) {
    const int x = i % side - steps, y = i / side % side - steps, z = i / (side * side) - steps;
    if (std::max({std::abs(x), std::abs(y), std::abs(z)}) < steps) continue;
    extremes.push_back(vertices[Farthest(points, x * axes.left + y * axes.up + z * axes.forward)]);
  }
  std::ranges::sort(extremes);
  extremes.erase(std::ranges::unique(extremes).begin(), extremes.end());
  for (const int vertex : extremes) {
    hull.Add(character.skeleton, character.mesh.positions[vertex], character.WeightsOf(vertex));
  }
}

double FromBone(const Puppet& puppet, Role role, const Vec3& point) {
  const Vec3& joint = puppet.RestAt(role);
  return Distance(point, SideOf(role) ? ClosestOnSegment(point, joint, puppet.RestAt(Next(role))) : joint);
}

double MedianRadius(const Character& character, const Puppet& puppet, const Flesh& flesh, Role role) {
  std::vector<double> radii;
  for (const int vertex : flesh[role]) radii.push_back(FromBone(puppet, role, character.mesh.positions[vertex]));
  if (radii.empty()) return 0;
  const auto middle = radii.begin() + std::ssize(radii) / 2;
  std::ranges::nth_element(radii, middle);
  return *middle;
}

Hull CoreHull(const Character& character, const Puppet& puppet, const Flesh& flesh) {
  Hull core;
  for (const Role role :
       {kHips, kSpine, kChest, kUpperChest, kHead, kLeftUpperLeg, kLeftLowerLeg, kRightUpperLeg, kRightLowerLeg}) {
    // What lies much farther out is a hem or a brim, which would give way.
    const double limit = 1.6 * MedianRadius(character, puppet, flesh, role);
    std::vector<int> near = flesh[role];
    std::erase_if(near, [&](int vertex) { return FromBone(puppet, role, character.mesh.positions[vertex]) > limit; });
    AddExtremes(character, near, puppet.Axes(), 1, core);
  }
  return core;
}

double ArmClearance(const Character& character, const Puppet& puppet, const Flesh& flesh, Side side) {
  constexpr double kArmpit = 0.4;  // Of the arm's length. Above it, an arm touches the trunk at any angle.
  const Role arm = OnSide(kLeftUpperArm, side);
  const double reach = puppet.LimbLength(arm), radius = MedianRadius(character, puppet, flesh, Next(arm));
  double angle = 0;
  for (const Role role : {kHips, kSpine, kChest, kUpperChest, OnSide(kLeftUpperLeg, side)}) {
    for (const int vertex : flesh[role]) {
      const Vec3 offset = ToBody(puppet.Axes(), character.mesh.positions[vertex] - puppet.RestAt(arm));
      if (-offset.y < kArmpit * reach || -offset.y > 1.15 * reach) continue;
      angle = std::max(angle, Atan2(Outward(side) * offset.x + radius, -offset.y));
    }
  }
  return std::min(angle, Radians(45));
}

// A skeleton that stands a little above the world's floor stands on it.
void AssumeSole(const Character& character, const Puppet& puppet, Side side, const Vec3& ball, Hull& sole) {
  const Role foot = OnSide(kLeftFoot, side);
  if (!puppet.Roles().Has(foot)) return;
  const Vec3& up = puppet.Axes().up;
  double level = std::min(Dot(puppet.RestAt(foot), up), Dot(ball, up));
  if (level > 0 && level < 0.2 * puppet.LimbLength(OnSide(kLeftUpperLeg, side))) level = 0;
  const BoneWeight weight{.node = puppet.Roles()[foot], .weight = 1};
  for (const Vec3& point : {puppet.RestAt(foot), ball}) {
    sole.Add(character.skeleton, Rejected(point, up) + level * up, {&weight, 1});
  }
}

Vec3 BallOf(const Character& character, const Puppet& puppet, const Flesh& flesh, Side side) {
  const Role foot = OnSide(kLeftFoot, side);
  if (puppet.Roles().Has(Next(foot))) return puppet.RestAt(Next(foot));
  const BodyAxes& axes = puppet.Axes();
  double ahead = flesh[foot].empty() ? 0.15 * puppet.LimbLength(OnSide(kLeftUpperLeg, side)) : 0, below = 0;
  for (const int vertex : flesh[foot]) {
    const Vec3 offset = ToBody(axes, character.mesh.positions[vertex] - puppet.RestAt(foot));
    ahead = std::max(ahead, offset.z);
    below = std::min(below, offset.y);
  }
  return puppet.RestAt(foot) + ToWorld(axes, Vec3{0, below, ahead});
}

}  // namespace

void Hull::Add(const Skeleton& rest, const Vec3& point, std::span<const BoneWeight> weights) {
  for (const auto& [node, weight] : weights) {
    terms_.push_back({node, weight, InverseOrIdentity(rest.world[node]).Point(point)});
  }
  ends_.push_back(terms_.size());
}

double Hull::Lowest(std::span<const Transform> world, const Vec3& up) const {
  double lowest = kInfinity;
  size_t i = 0;
  for (const size_t end : ends_) {
    double level = 0;
    for (; i < end; ++i) level += terms_[i].weight * Dot(world[terms_[i].node].Point(terms_[i].local), up);
    lowest = std::min(lowest, level);
  }
  return lowest;
}

Physique MeasurePhysique(const Character& character, const Puppet& puppet) {
  const Flesh flesh = FleshByRole(character, puppet.Roles());
  const BodyAxes& axes = puppet.Axes();
  Physique physique{.ground = kInfinity,
                    .hip_width = Distance(puppet.RestAt(kLeftUpperLeg), puppet.RestAt(kRightUpperLeg)),
                    .core = CoreHull(character, puppet, flesh)};
  for (const Side side : kSides) {
    const int i = static_cast<int>(side);
    const Role foot = OnSide(kLeftFoot, side);
    physique.balls[i] = BallOf(character, puppet, flesh, side);
    for (const Role role : {foot, Next(foot)}) AddExtremes(character, flesh[role], axes, 3, physique.soles[i]);
    if (physique.soles[i].Empty()) AssumeSole(character, puppet, side, physique.balls[i], physique.soles[i]);
    for (Role role = OnSide(kLeftHand, side); role <= OnSide(kLeftLittleDistal, side); role = Next(role)) {
      AddExtremes(character, flesh[role], axes, 1, physique.hands[i]);
    }
    physique.arm_clearance[i] = ArmClearance(character, puppet, flesh, side);
    physique.ground = std::min(physique.ground, physique.soles[i].Lowest(character.skeleton.world, axes.up));
    physique.leg_length += puppet.LimbLength(OnSide(kLeftUpperLeg, side)) / 2;
    physique.ankle_height += Dot(puppet.RestAt(foot), axes.up) / 2;
  }
  if (physique.ground == kInfinity) physique.ground = physique.ankle_height;
  physique.ankle_height -= physique.ground;
  return physique;
}

Vec3 PelvisOf(const Puppet& puppet) { return 0.5 * (puppet.At(kLeftUpperLeg) + puppet.At(kRightUpperLeg)); }

void PlantFeet(Puppet& puppet, const Physique& physique, const std::array<Foothold, 2>& holds) {
  constexpr int kRounds = 3;  // A sole has some weight on the shin, so it moves a little as the leg bends.
  constexpr double kStraight = 0.9995;
  const Vec3& up = puppet.Axes().up;
  const Puppet start = puppet;
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<Transform> world = puppet.World();
    std::array<Vec3, 2> goals;
    for (const Side side : kSides) {
      const int i = static_cast<int>(side);
      if (physique.soles[i].Empty()) return;
      const double ankle_over_sole = Dot(puppet.At(OnSide(kLeftFoot, side)), up) - physique.soles[i].Lowest(world, up);
      goals[i] = Rejected(holds[i].ankle, up) + (holds[i].level + ankle_over_sole) * up;
    }
    puppet = start;
    for (int step = 0; step < 8; ++step) {
      const Role thigh = OnSide(kLeftUpperLeg, kSides[step % 2]);
      const Vec3 line = goals[step % 2] - puppet.At(thigh);
      puppet.Move(std::max(0.0, Length(line) - kStraight * puppet.LimbLength(thigh)) * Normalized(line));
    }
    for (const Side side : kSides) puppet.Reach(OnSide(kLeftUpperLeg, side), goals[static_cast<int>(side)]);
  }
}

}  // namespace vix::rig
