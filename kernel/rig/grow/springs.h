// What a runtime needs to swing grown chains, in the terms of VRMC_springBone 1.0.
#pragma once

#include <span>
#include <vector>

#include "kernel/rig/chains.h"
#include "kernel/rig/grow/landmarks.h"

namespace vix::rig {

// A capsule, or a sphere if its ends are one point.
struct SpringCollider {
  ChainClass stops = ChainClass::kHair;
  int node = kNone;   // It has no scale in world space: runtimes disagree on whether a scale applies to a radius.
  Vec3 offset, tail;  // In the node's space.
  double radius = 0;
};

// Swings the node toward the next one of its chain.
struct SpringJoint {
  double hit_radius = 0;  // Of a ball at the next node.
  double stiffness = 0;   // A speed toward the rest pose, in the scene's units a second.
};

// It has no gravity, since the artist modelled the cloth as it hangs.
struct Spring {
  Chain chain;
  std::vector<SpringJoint> joints;  // For each node but the last.
  double drag = 0;
};

struct SpringRig {
  std::vector<Spring> springs;
  std::vector<SpringCollider> colliders;
};

// Measures colliders from the `body` vertices of the character that the chains were grown on, and keeps them clear of
// the chains at rest. Appends a node for each collider whose bone is scaled.
SpringRig FitSprings(Scene& scene, const Character& character, const RoleMap& roles, std::span<const int> body,
                     std::span<const Chain> chains, const grow::Landmarks& marks);

// The specification's reference algorithm: Verlet steps of each joint's tail, from the root outward.
class SpringSimulation {
 public:
  // Starts still, in the pose of `world`. The scene's grown nodes must stay at rest.
  SpringSimulation(const Scene& scene, const SpringRig& rig, std::span<const Transform> world);

  // Replaces the chains' transforms in `world`, which holds the body's next pose.
  void Step(double seconds, std::span<Transform> world);

 private:
  struct Tail {
    Vec3 now, before;
  };

  const Scene& scene_;
  const SpringRig& rig_;
  std::vector<Tail> tails_;  // Of all joints in turn.
};

}  // namespace vix::rig
