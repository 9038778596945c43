#include "kernel/rig/grow/springs.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/str_format.h"
#include "kernel/rig/grow/landmarks.h"
#include "kernel/rig/grow/scene_edits.h"
#include "kernel/scene/decompose.h"
#include "kernel/spatial/closest_point.h"

namespace vix::rig {
namespace {

struct Feel {
  double stiffness;   // In bone lengths a second, so that a body of any size swings alike.
  double drag;        // The share of its speed that a joint loses in a frame.
  double hit_radius;  // The most, in bone lengths.
};

constexpr Feel kHair{12, 0.4, 0.25};
// A skirt's chains stand far apart, and large balls keep a knee from slipping between two of them.
constexpr Feel kSkirt{8, 0.5, 0.6};

constexpr double kClear = 0.95;  // The share of a gap that is filled at rest.

struct Limb {
  ChainClass stops;
  Role from, to;
};

constexpr std::array kLimbs = {
    Limb{ChainClass::kHair, Role::kNeck, Role::kHead},
    Limb{ChainClass::kHair, Role::kSpine, Role::kChest},
    Limb{ChainClass::kHair, Role::kChest, Role::kNeck},
    Limb{ChainClass::kHair, Role::kLeftShoulder, Role::kLeftUpperArm},
    Limb{ChainClass::kHair, Role::kRightShoulder, Role::kRightUpperArm},
    Limb{ChainClass::kHair, Role::kLeftUpperArm, Role::kLeftLowerArm},
    Limb{ChainClass::kHair, Role::kRightUpperArm, Role::kRightLowerArm},
    Limb{ChainClass::kSkirt, Role::kLeftUpperLeg, Role::kLeftLowerLeg},
    Limb{ChainClass::kSkirt, Role::kRightUpperLeg, Role::kRightLowerLeg},
    Limb{ChainClass::kSkirt, Role::kLeftLowerLeg, Role::kLeftFoot},
    Limb{ChainClass::kSkirt, Role::kRightLowerLeg, Role::kRightFoot},
};

double Gap(const Vec3& p, const SpringCollider& c) {
  return Distance(p, ClosestOnSegment(p, c.offset, c.tail)) - c.radius;
}

// In world space, through the middle of the flesh round the bone, which for a spine lies well in front of it.
std::optional<SpringCollider> MeasureLimb(const Character& character, const RoleMap& roles,
                                          const grow::Landmarks& marks, std::span<const int> body, const Limb& limb) {
  if (!roles.Has(limb.from) || !roles.Has(limb.to)) return std::nullopt;
  const Vec3 &from = character.skeleton.At(roles[limb.from]), &to = character.skeleton.At(roles[limb.to]);
  const Vec3 along = Normalized(to - from), x = Perpendicular(along), y = Cross(along, x);
  std::vector<Vec3> flesh;
  Box box;
  for (const int vertex : body) {
    const bool chest = limb.from == Role::kChest && marks.parts[vertex] == Role::kUpperChest;
    if (marks.parts[vertex] != limb.from && !chest) continue;
    const Vec3 arm = character.mesh.positions[vertex] - from;
    flesh.push_back({Dot(arm, x), Dot(arm, y), 0});
    box.Add(flesh.back());
  }
  if (flesh.empty() || from == to) return std::nullopt;
  const Vec3 centre = box.Centre(), shift = centre.x * x + centre.y * y;
  const auto middle = flesh.begin() + std::ssize(flesh) / 2;
  std::ranges::nth_element(flesh, middle, {}, [&](const Vec3& p) { return SquaredLength(p - centre); });
  const double radius = Distance(*middle, centre);
  // The chest's round end would else stand out above the shoulders.
  const double inset = limb.from == Role::kChest ? std::min(radius, Distance(from, to)) : 0;
  return SpringCollider{limb.stops, roles[limb.from], from + shift, to + shift - inset * along, radius};
}

// Shrinks it until it touches no joint at rest. Returns whether it is of use.
bool MakeRoom(SpringCollider& collider, std::span<const Chain> chains, std::span<const Transform> world) {
  double gap = kInfinity, beyond_reach = kInfinity;
  for (const Chain& chain : chains) {
    if (chain.kind != collider.stops) continue;
    double length = 0;
    for (size_t i = 1; i < chain.nodes.size(); ++i) {
      gap = std::min(gap, Gap(world[chain.nodes[i]].origin, collider));
      length += Distance(world[chain.nodes[i]].origin, world[chain.nodes[i - 1]].origin);
    }
    beyond_reach = std::min(beyond_reach, Gap(world[chain.nodes[0]].origin, collider) - 2 * length);
  }
  const double measured = collider.radius;
  collider.radius = std::min(measured, kClear * (measured + gap));
  return beyond_reach < 0 && collider.radius > 0.25 * measured;
}

Spring SpringOf(const Chain& chain, std::span<const SpringCollider> colliders, std::span<const Transform> world) {
  const Feel& feel = chain.kind == ChainClass::kSkirt ? kSkirt : kHair;
  Spring spring{.chain = chain, .drag = feel.drag};
  for (size_t i = 1; i < chain.nodes.size(); ++i) {
    const Vec3& tail = world[chain.nodes[i]].origin;
    const double length = Distance(tail, world[chain.nodes[i - 1]].origin);
    double radius = feel.hit_radius * length;
    for (const SpringCollider& collider : colliders) {
      if (collider.stops == chain.kind) radius = std::min(radius, kClear * Gap(tail, collider));
    }
    spring.joints.push_back({radius, feel.stiffness * length});
  }
  return spring;
}

void Attach(SpringCollider& collider, std::vector<Transform>& world, Scene& scene) {
  const Transform bone = world[collider.node];
  if (Distance({Length(bone.x), Length(bone.y), Length(bone.z)}, {1, 1, 1}) > 1e-3) {
    const Transform place{Normalized(bone.x), Normalized(bone.y), Normalized(bone.z), bone.origin};
    const std::string name = absl::StrFormat("spring_collider_%d", scene.nodes.size());
    collider.node = grow::AppendNode(name, collider.node, place, world, scene);
  }
  const Transform inward = InverseOrIdentity(world[collider.node]);
  collider.offset = inward.Point(collider.offset);
  collider.tail = inward.Point(collider.tail);
}

}  // namespace

SpringRig FitSprings(Scene& scene, const Character& character, const RoleMap& roles, std::span<const int> body,
                     std::span<const Chain> chains, const grow::Landmarks& marks) {
  std::vector<Transform> world = WorldTransforms(scene);
  std::vector<SpringCollider> measured;
  if (marks.skull_radius > 0) {
    measured.push_back({ChainClass::kHair, roles[Role::kHead], marks.skull, marks.skull, marks.skull_radius});
  }
  for (const Limb& limb : kLimbs) {
    if (const auto collider = MeasureLimb(character, roles, marks, body, limb)) measured.push_back(*collider);
  }
  SpringRig rig;
  for (SpringCollider& collider : measured) {
    if (MakeRoom(collider, chains, world)) rig.colliders.push_back(collider);
  }
  for (const Chain& chain : chains) rig.springs.push_back(SpringOf(chain, rig.colliders, world));
  for (SpringCollider& collider : rig.colliders) Attach(collider, world, scene);
  return rig;
}

SpringSimulation::SpringSimulation(const Scene& scene, const SpringRig& rig, std::span<const Transform> world)
    : scene_(scene), rig_(rig) {
  for (const Spring& spring : rig.springs) {
    for (const int node : std::span(spring.chain.nodes).subspan(1))
      tails_.push_back({world[node].origin, world[node].origin});
  }
}

void SpringSimulation::Step(double seconds, std::span<Transform> world) {
  auto tail = tails_.begin();
  for (const Spring& spring : rig_.springs) {
    for (size_t i = 0; i < spring.joints.size(); ++i, ++tail) {
      Transform& bone = world[spring.chain.nodes[i]];
      const Transform& child = scene_.nodes[spring.chain.nodes[i + 1]].transform;
      const Vec3 rest = bone.Direction(child.origin);
      const auto held = [&](const Vec3& p) { return bone.origin + Length(rest) * Normalized(p - bone.origin); };
      Vec3 next = held(tail->now + (1 - spring.drag) * (tail->now - tail->before) +
                       seconds * spring.joints[i].stiffness * Normalized(rest));
      for (const SpringCollider& collider : rig_.colliders) {
        if (collider.stops != spring.chain.kind) continue;
        const Transform& frame = world[collider.node];
        const Vec3 core = ClosestOnSegment(next, frame.Point(collider.offset), frame.Point(collider.tail));
        const double reach = collider.radius + spring.joints[i].hit_radius;
        if (Distance(next, core) < reach) next = held(core + reach * Normalized(next - core));
      }
      *tail = {next, tail->now};
      const Quaternion turn = TurnBetween(rest, next - bone.origin);
      bone = {Turned(turn, bone.x), Turned(turn, bone.y), Turned(turn, bone.z), bone.origin};
      world[spring.chain.nodes[i + 1]] = bone * child;
    }
  }
}

}  // namespace vix::rig
