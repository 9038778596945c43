// One word means different bones in different families: Mixamo's Leg is a shin and MMD's a thigh, SMPL's shoulder is
// an upper arm and its foot a toe. So each word has a cost in each place, and the cheapest sound limb wins.
#include <algorithm>
#include <utility>

#include "kernel/rig/roles/limbs.h"

namespace vix::rig::roles {
namespace {

constexpr double kMissing = 3;    // The cost of leaving a place empty.
constexpr double kDetached = 1;   // Of a bone that does not hang from the one before.
constexpr size_t kMostTried = 8;  // Bones for each place.

struct Reading {
  int pair, joint;
  Meaning part;
  double cost;
};

constexpr Reading kReadings[] = {
    {kArms, 0, Meaning::kUpperArm, 0}, {kArms, 0, Meaning::kArm, 0.1},    {kArms, 0, Meaning::kShoulder, 0.8},
    {kArms, 1, Meaning::kLowerArm, 0}, {kArms, 1, Meaning::kArm, 0.8},    {kArms, 2, Meaning::kHand, 0},
    {kArms, 2, Meaning::kWrist, 0.3},  {kLegs, 0, Meaning::kUpperLeg, 0}, {kLegs, 0, Meaning::kLeg, 0.3},
    {kLegs, 0, Meaning::kHips, 0.8},   {kLegs, 1, Meaning::kLowerLeg, 0}, {kLegs, 1, Meaning::kLeg, 0.3},
    {kLegs, 2, Meaning::kAnkle, 0},    {kLegs, 2, Meaning::kFoot, 0.3},
};

struct Choice {
  double cost = kMissing;
  int node = kNone;
};

// What moves nothing is a control, or Rigify's or MMD's second set of bones.
double OwnCost(const Bones& bones, int node) {
  const Bone& bone = bones[node];
  return (bones.Moves(node) ? 0 : 0.45) + (bone.branch.area > 0 ? 0 : 1.2) + 0.05 * std::min(bone.name.unread, 4);
}

std::vector<Choice> Choices(const Bones& bones, std::span<const int> nodes, int limb, int joint) {
  std::vector<Choice> choices;
  for (const Reading& reading : kReadings) {
    if (reading.pair != limb - limb % 2 || reading.joint != joint) continue;
    for (const int node : nodes) {
      if (bones[node].name.part != reading.part || bones[node].name.side != kSides[limb % 2]) continue;
      choices.push_back({.cost = reading.cost + OwnCost(bones, node), .node = node});
    }
  }
  std::ranges::stable_sort(choices, {}, [&](const Choice& c) { return std::pair(c.cost, -bones[c.node].branch.area); });
  choices.resize(std::min(choices.size(), kMostTried));
  choices.emplace_back();
  return choices;
}

double ShapeCost(const Bones& bones, const Limb& limb) {
  double cost = 0;
  for (const auto& [from, to] : {std::pair(0, 1), std::pair(1, 2), std::pair(0, 2)}) {
    if (limb[from] == kNone || limb[to] == kNone) continue;
    if (bones.IsUnder(limb[from], limb[to]) || bones.Apart(limb[from], limb[to]) == 0) return kInfinity;
    if (to == from + 1 && !bones.IsUnder(limb[to], limb[from])) cost += kDetached;
  }
  // Of the pieces of a split bone, such as DEF-forearm.L and DEF-forearm.L.001, the first is the joint.
  for (const int joint : {0, 2}) {
    const int parent = limb[joint] == kNone ? kNone : bones[limb[joint]].parent;
    if (parent == kNone || parent == limb[1] || !bones.Moves(parent)) continue;
    if (bones[parent].name.part == bones[limb[joint]].name.part) cost += 0.25;
  }
  return IsWhole(limb) ? cost + 0.6 * Misfit(bones.Apart(limb[0], limb[1]), bones.Apart(limb[1], limb[2])) : cost;
}

struct Found {
  Limbs limbs = kNoLimbs;
  double cost = 0;
};

Found Cheapest(const Bones& bones, std::span<const int> nodes) {
  Found found;
  for (int limb = 0; limb < 4; ++limb) {
    const std::array choices = {Choices(bones, nodes, limb, 0), Choices(bones, nodes, limb, 1),
                                Choices(bones, nodes, limb, 2)};
    double least = kInfinity;
    for (const Choice& upper : choices[0]) {
      for (const Choice& lower : choices[1]) {
        for (const Choice& end : choices[2]) {
          const Limb tried = {upper.node, lower.node, end.node};
          const double cost = upper.cost + lower.cost + end.cost + ShapeCost(bones, tried);
          if (cost >= least) continue;
          least = cost;
          found.limbs[limb] = tried;
        }
      }
    }
    found.cost += least;
    // Alone, a word that has two readings proves neither.
    Limb& best = found.limbs[limb];
    if (best[0] != kNone && best[1] == kNone && bones[best[0]].name.part != Meaning::kUpperArm &&
        bones[best[0]].name.part != Meaning::kUpperLeg) {
      best[0] = kNone;
    }
  }
  return found;
}

}  // namespace

Limbs LimbsByName(const Bones& bones) {
  constexpr int kMostForks = 8;
  const Found anywhere = Cheapest(bones, bones.All());
  // One skin may hold two bodies. The smallest branch that does as well as the whole file holds just one.
  int top = anywhere.limbs[kLegs][0];
  for (int forks = 0; top != kNone && forks < kMostForks; top = bones[top].parent) {
    if (bones[top].children.size() < 2) continue;
    ++forks;
    const Found within = Cheapest(bones, bones.Below(top));
    if (within.cost < anywhere.cost + 0.4) return within.limbs;
  }
  return anywhere.limbs;
}

}  // namespace vix::rig::roles
