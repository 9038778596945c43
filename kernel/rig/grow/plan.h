// The chains that are to grow, and how they hold each point.
#pragma once

#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "kernel/rig/chains.h"
#include "kernel/rig/grow/locks.h"

namespace vix::rig::grow {

inline constexpr int kMostChainBones = 4;

struct PlannedChain {
  ChainClass kind = ChainClass::kHair;
  int parent = kNone;
  // In world space, y along the bone and z away from the body. The last is the tail's, which moves nothing.
  std::vector<Transform> joints;

  int Bones() const { return static_cast<int>(joints.size()) - 1; }
};

struct Hold {
  int chain = kNone;
  double share = 0;  // Of the point's weight.
  double along = 0;  // In bones from the chain's root.
};

struct Plan {
  std::vector<PlannedChain> chains;
  std::vector<absl::InlinedVector<Hold, 2>> holds;  // For each point.
};

struct Stem {
  ChainClass kind = ChainClass::kHair;
  int parent = kNone;
  Vec3 centre;             // Of the part of the body that the locks hang round.
  double bone_length = 0;  // What a bone should measure, if the budget allows.
};

// Adds chains of at most `budget` nodes in all, and returns how many. When the locks outnumber what that pays for,
// those that lie farthest apart get the chains, and each other lock hangs on the nearest.
int AddChains(std::span<const Lock> locks, const Stem& stem, int budget, Plan& plan);

}  // namespace vix::rig::grow
