// The nodes that may take a role, each with its name and the surface that it moves.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "kernel/rig/character.h"
#include "kernel/rig/roles/bone_names.h"

namespace vix::rig::roles {

// Some surface, each part counted by its area times its weight, so that a dense face outweighs no coarse thigh.
struct Flesh {
  double area = 0;
  double rigid = 0;  // The area that follows one bone alone.
  Vec3 moment;

  Vec3 Centre() const { return area > 0 ? moment / area : Vec3{}; }
};

struct Bone {
  BoneName name;
  Vec3 at;
  int parent = kNone;
  std::vector<int> children;
  Flesh own, branch;
  double reach = 0;  // Along the bones, to the farthest flesh below.
  int next = kNone;  // The child in which the limb goes on.
  int depth = 0;
};

class Bones {
 public:
  // Of several skeletons it takes the one with `wanted`, or else the one that moves the most surface.
  Bones(const Scene& scene, const Character& character, std::span<const NameRule> rules, int wanted);

  const Bone& operator[](int node) const { return bones_[node]; }
  std::span<const int> All() const { return all_; }  // Each after its parent.
  std::vector<int> Below(int top) const;             // Without itself.
  bool HasSurface() const { return has_surface_; }   // If not, all flesh is made up from the bones' lengths.
  bool LeftOthersOut() const { return left_others_out_; }

  bool Moves(int node) const { return bones_[node].own.area > 0; }
  bool IsUnder(int node, int top) const { return node != kNone && top != kNone && skeleton_.IsUnder(node, top); }
  double Apart(int a, int b) const { return Distance(bones_[a].at, bones_[b].at); }
  Vec3 Between(int a, int b) const { return Lerp(bones_[a].at, bones_[b].at, 0.5); }

  // The lowest bone that has both in its branch, or kNone.
  int Fork(int a, int b) const;
  // From `top` on by Bone::next.
  std::vector<int> Line(int top) const;
  // The bones down to `node` and with it, that don't have `other` in their branch.
  std::vector<int> LineTo(int node, int other) const;
  // Of bones that follow each other within `tolerance`, the one that moves most.
  std::vector<int> Distinct(std::span<const int> line, double tolerance) const;
  // Where a last bone's flesh ends.
  Vec3 Tip(int node) const;

 private:
  void Link(const std::vector<bool>& taken);
  void Sum();

  const Skeleton& skeleton_;
  std::vector<Bone> bones_;
  std::vector<int> all_;
  bool left_others_out_ = false;
  bool has_surface_ = false;
};

// How unlike two sizes are, from 0 to 2. Near 0 it is the logarithm of their ratio.
inline double Misfit(double a, double b) { return a + b > 0 ? 2 * std::abs(a - b) / (a + b) : 0; }

// The first of the nodes that scores highest, or kNone if none is above `floor`.
template <typename Score>
int Best(std::span<const int> nodes, Score score, double floor = -kInfinity) {
  int best = kNone;
  for (const int node : nodes) {
    if (const double value = score(node); value > floor) {
      floor = value;
      best = node;
    }
  }
  return best;
}

}  // namespace vix::rig::roles
