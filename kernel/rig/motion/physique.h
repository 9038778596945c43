// What motion must know of a body's flesh: where it meets the ground, and how far the trunk keeps the arms out.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/rig/motion/puppet.h"

namespace vix::rig {

// A few points of the skin that stand for the outline of one part in any pose.
class Hull {
 public:
  void Add(const Skeleton& rest, const Vec3& point, std::span<const BoneWeight> weights);
  bool Empty() const { return ends_.empty(); }

  // The least level along `up` when the nodes are at `world`, or infinity if it is empty.
  double Lowest(std::span<const Transform> world, const Vec3& up) const;

 private:
  struct Term {
    int node = kNone;
    double weight = 0;
    Vec3 local;
  };

  std::vector<Term> terms_;
  std::vector<size_t> ends_;  // Of each point's terms.
};

// Lists of two are by Side.
struct Physique {
  double ground = 0;          // The soles' level at rest, along the body's up.
  double leg_length = 0;      // The mean, from thigh joint to ankle.
  double ankle_height = 0;    // The mean, at rest.
  double hip_width = 0;       // Between the thighs' joints.
  std::array<Hull, 2> soles;  // Never empty if the rig has the foot: without flesh, a heel and a ball are assumed.
  std::array<Hull, 2> hands;
  Hull core;                  // Trunk, head and legs, without what hangs from them.
  std::array<Vec3, 2> balls;  // Where each foot bends, at rest.
  // How far from straight down an arm must hang to clear trunk and hips, in radians. Zero without flesh.
  std::array<double, 2> arm_clearance{};
};

// `puppet` may be in any pose.
Physique MeasurePhysique(const Character& character, const Puppet& puppet);

// Midway between the thighs' joints. Rigs agree on this point, and not on where the hips' own joint lies.
Vec3 PelvisOf(const Puppet& puppet);

struct Foothold {
  Vec3 ankle;        // Only its place over the ground counts.
  double level = 0;  // Of the sole's lowest point.
};

// Bends the legs to bring the skinned soles there. The feet keep their turns, and the hips give way if a leg is short.
void PlantFeet(Puppet& puppet, const Physique& physique, const std::array<Foothold, 2>& holds);

}  // namespace vix::rig
