#include "kernel/rig/loose_bones.h"

#include <algorithm>
#include <optional>

#include "kernel/rig/skeletons.h"
#include "kernel/spatial/closest_point.h"

namespace vix::rig {
namespace {

using enum Role;

// Of the skeleton's size. A bone that is farther from every role is a prop's, and one between the feet a pedestal's.
constexpr double kNear = 0.1, kNearShinOrFoot = 0.025;

struct Hold {
  double weight = 0;
  Vec3 moment;
};

std::vector<Hold> HoldsOfJoints(const Character& character) {
  std::vector<Hold> holds(character.skeleton.parents.size());
  for (int vertex = 0; vertex < character.mesh.positions.size(); ++vertex) {
    for (const auto& [node, weight] : character.WeightsOf(vertex)) {
      if (!character.skeleton.joints[node]) continue;
      holds[node].weight += weight;
      holds[node].moment += weight * character.mesh.positions[vertex];
    }
  }
  return holds;
}

// Each role as a stick from its joint to the next of its limb.
class Sticks {
 public:
  Sticks(const Skeleton& skeleton, const RoleMap& roles) {
    Box extent;
    for (const Role role : kAllRoles) {
      const Role left = OnSide(role, Side::kLeft);
      if (!roles.Has(role) || left == kLeftEye || left == kJaw) continue;  // The rest of a face goes with the head.
      const auto next = std::ranges::find_if(kAllRoles, [&](Role other) {
        return roles.Has(other) && roles.Above(other) == role && SideOf(other) == SideOf(role) && other != kJaw;
      });
      const Vec3& joint = skeleton.At(roles[role]);
      sticks_.push_back({role, joint, next == kAllRoles.end() ? joint : skeleton.At(roles[*next])});
      extent.Add(joint);
    }
    size_ = extent.Diagonal();
  }

  std::optional<Role> Nearest(const Vec3& joint, const Vec3& flesh) const {
    if (sticks_.empty()) return std::nullopt;
    const Stick best = std::ranges::min(sticks_, {}, [&](const Stick& s) { return s.From(joint) + s.From(flesh); });
    const Role left = OnSide(best.role, Side::kLeft);
    const double near = left >= kLeftLowerLeg && left <= kLeftToes ? kNearShinOrFoot : kNear;
    return best.From(joint) < near * size_ ? std::optional(best.role) : std::nullopt;
  }

 private:
  struct Stick {
    Role role = kHips;
    Vec3 start, end;

    double From(const Vec3& point) const { return Distance(point, ClosestOnSegment(point, start, end)); }
  };

  std::vector<Stick> sticks_;
  double size_ = 0;
};

}  // namespace

std::vector<Role> LooseRoles(const Skeleton& skeleton, const RoleMap& roles) {
  std::vector<Role> loose;
  for (const Role role : kAllRoles) {
    const std::optional<Role> above = roles.Above(role);
    if (roles.Has(role) && above && !skeleton.IsUnder(roles[role], roles[*above])) loose.push_back(role);
  }
  return loose;
}

std::vector<LooseBone> LooseBones(const Scene& scene, const Character& character, const RoleMap& roles) {
  const Skeleton& skeleton = character.skeleton;
  const std::vector<Hold> holds = HoldsOfJoints(character);
  const std::vector<bool> foreign = OfOtherBodies(scene, skeleton, roles);
  const Sticks sticks(skeleton, roles);
  std::vector<bool> carried(holds.size());
  std::vector<LooseBone> bones;
  for (const int node : skeleton.order) {
    const bool plays = roles.RoleOf(node).has_value();
    carried[node] = plays || (skeleton.parents[node] != kNone && carried[skeleton.parents[node]]);
    if (plays || holds[node].weight == 0 || foreign[node]) continue;
    const auto is_below = [&](Role role) { return roles.Has(role) && skeleton.IsUnder(roles[role], node); };
    std::optional<Role> role;
    if (const auto first = std::ranges::find_if(kAllRoles, is_below); first != kAllRoles.end()) {
      role = roles.Above(*first);
      if (role && (is_below(*role) || skeleton.IsUnder(node, roles[*role]))) role.reset();
    } else if (!carried[node]) {
      role = sticks.Nearest(skeleton.At(node), holds[node].moment / holds[node].weight);
    }
    if (!role) continue;
    bones.push_back({node, *role});
    carried[node] = true;
  }
  return bones;
}

}  // namespace vix::rig
