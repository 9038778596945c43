// Poses a humanoid by its roles, in world space. No caller needs to know a bone's own axes, scale or parent: each role
// follows the role above it, so a foot that hangs off the root follows its shin. So does a loose
// bone (loose_bones.h) the role where it lies. Other nodes follow their parents.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernel/rig/motion/t_pose.h"

namespace vix::rig {

struct PosedNode {
  int node = kNone;
  TransformParts parts;
};

// The nodes that play roles and the loose bones, each after its parent.
using NodePose = std::vector<PosedNode>;

// It starts at rest, keeps no reference to its arguments, and is cheap to copy. A role that the rig lacks may be turned
// too: those below it turn about their own joints.
class Puppet {
 public:
  Puppet(const Scene& scene, const Character& character, const RoleMap& roles);

  const BodyAxes& Axes() const;
  const RoleMap& Roles() const;

  // Where the joint is. That of a missing role is the one above it.
  Vec3 At(Role role) const;
  const Vec3& RestAt(Role role) const;
  // Where a point is now that was fixed to the bone at rest.
  Vec3 Carried(Role role, const Vec3& point) const { return At(role) + Turned(turns_[role], point - RestAt(role)); }
  // From the joint of an upper arm or a thigh to the wrist or ankle, when straight.
  double LimbLength(Role upper) const;

  // From rest.
  const Quaternion& TurnOf(Role role) const { return turns_[role]; }
  // From the T-pose, in body space, so it means the same on every rig.
  Quaternion AttitudeOf(Role role) const;

  // Each of these turns a bone about its joint, and all roles below it with it.
  void Turn(Role role, const Quaternion& by);
  void Turn(Role role, const Vec3& unit_axis, double radians) { Turn(role, TurnAbout(unit_axis, radians)); }
  void SetTurn(Role role, const Quaternion& from_rest);
  void SetAttitude(Role role, const Quaternion& attitude);
  // Points a bone of a limb, or one of a finger but its last, by the least turn.
  void Aim(Role role, const Vec3& direction);

  // Moves the whole body.
  void Move(const Vec3& by) { shift_ += by; }

  // Bends the limb of that upper arm or thigh to bring its wrist or ankle to `goal`, and returns by how far it falls
  // short. The elbow or knee points along the direction `pole`, or else as it did. The hand or foot keeps its turn.
  double Reach(Role upper, const Vec3& goal, const std::optional<Vec3>& pole = std::nullopt);

  NodePose Nodes() const;
  // The world transform of every node of the scene.
  std::vector<Transform> World(const NodePose& pose) const;
  std::vector<Transform> World() const { return World(Nodes()); }

 private:
  struct Rest;

  Vec3 JointPointing(Role upper) const;

  std::shared_ptr<const Rest> rest_;
  ByRole<Quaternion> turns_{kNoTurn};
  Vec3 shift_;
};

// The node's own parts, or else those of its matrix.
TransformParts PartsOf(const Node& node);

// A turn in world space, as it is in the space that `frame` places there.
Quaternion TurnWithin(const Transform& frame, const Quaternion& turn);

}  // namespace vix::rig
