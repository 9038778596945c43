// One moment of retargeting: the pose in which one body does what another does.
#pragma once

#include <array>
#include <span>

#include "kernel/rig/motion/physique.h"

namespace vix::rig {

struct Performer {
  Performer(const Scene& scene, const Character& character, const RoleMap& roles)
      : skeleton(&character.skeleton), rest(scene, character, roles), physique(MeasurePhysique(character, rest)) {}

  // Where the ball of the foot is when the nodes are at `world`, in body space.
  Vec3 Ball(Side side, std::span<const Transform> world) const;
  double SoleLevel(Side side, std::span<const Transform> world) const {
    return physique.soles[static_cast<int>(side)].Lowest(world, rest.Axes().up);
  }

  const Skeleton* skeleton;
  Puppet rest;
  Physique physique;
};

// The ground that one of the source's clips plays on.
struct ClipFloor {
  double level = 0;
  bool solid = true;
};

class Mimic {
 public:
  // Both must outlive it.
  Mimic(const Performer& source, const Performer& target, const ClipFloor& floor)
      : source_(source), target_(target), floor_(floor) {}

  double Scale() const { return target_.physique.leg_length / source_.physique.leg_length; }

  // In each of these, `world` places the source's nodes.
  NodePose Copy(std::span<const Transform> world) const;
  // How far over its ground the target's sole belongs.
  double SoleHeight(Side side, std::span<const Transform> world) const;

 private:
  ByRole<Quaternion> Attitudes(std::span<const Transform> world) const;
  Vec3 Mapped(const Vec3& point) const;
  void ClearTrunk(Side side, Puppet& puppet) const;
  Vec3 AnklePlace(Side side, std::span<const Transform> world, const Puppet& puppet) const;
  void LiftHand(Side side, Puppet& puppet) const;

  const Performer& source_;
  const Performer& target_;
  ClipFloor floor_;
};

}  // namespace vix::rig
