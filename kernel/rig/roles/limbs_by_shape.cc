// Limbs come in twins: two branches of one bone, alike in their lengths. Each pair of twins is read once as arms and
// once as legs, and the two pairs that make the best body win. Lengths don't change with the pose, so they count most.
#include <algorithm>
#include <utility>

#include "kernel/rig/roles/fit_limb.h"

namespace vix::rig::roles {
namespace {

constexpr size_t kMostBranches = 160;  // The largest are tried, which bounds the time on any skeleton.
constexpr size_t kMostTwins = 64;
constexpr double kWorstBody = 6;  // The cost past which a skeleton is not called a humanoid's.

using Twins = std::array<Strand, 2>;

double Bulk(const Bones& bones, int node) { return bones[node].reach * std::sqrt(bones[node].branch.area); }

std::vector<Strand> LargestBranches(const Bones& bones) {
  std::vector<int> tops;
  for (const int node : bones.All()) {
    const int parent = bones[node].parent;
    if (bones[node].name.part == Meaning::kSecondary && bones.Moves(node)) continue;  // A wing is no arm.
    if ((parent == kNone || bones[parent].children.size() > 1) && Bulk(bones, node) > 0) tops.push_back(node);
  }
  std::ranges::stable_sort(tops, std::greater(), [&](int node) { return Bulk(bones, node); });
  tops.resize(std::min(tops.size(), kMostBranches));
  std::vector<Strand> strands;
  strands.reserve(tops.size());
  for (const int top : tops) strands.push_back(StrandFrom(bones, top));
  return strands;
}

double Unlikeness(const Bones& bones, const Strand& a, const Strand& b) {
  if (a.top == b.top || bones[a.top].parent != bones[b.top].parent) return kInfinity;
  double difference = 0, sum = 0;
  for (size_t i = 1; i < std::min({a.joints.size(), b.joints.size(), size_t{3}}); ++i) {
    const double first = bones.Apart(a.joints[i - 1], a.joints[i]), second = bones.Apart(b.joints[i - 1], b.joints[i]);
    difference += std::abs(first - second);
    sum += first + second;
  }
  // One hand may hold an axe, so the branches' sizes count only so far.
  const double sizes = 0.5 * Misfit(bones[a.top].reach, bones[b.top].reach) +
                       0.25 * Misfit(bones[a.top].branch.area, bones[b.top].branch.area);
  return sum > 0 ? 4 * difference / sum + std::min(sizes, 0.6) : sizes;
}

std::vector<Twins> FindTwins(const Bones& bones, const std::vector<Strand>& strands) {
  std::vector<Twins> twins;
  std::vector<std::pair<int, int>> seen;
  std::vector<int> places(strands.size());
  for (int i = 0; i < places.size(); ++i) places[i] = i;
  for (int i = 0; i < strands.size() && twins.size() < kMostTwins; ++i) {
    const int twin = Best(places, [&](int j) { return -Unlikeness(bones, strands[i], strands[j]); }, -0.8);
    if (twin == kNone || std::ranges::count(seen, std::pair(twin, i)) > 0) continue;
    seen.emplace_back(i, twin);
    twins.push_back({strands[i], strands[twin]});
  }
  return twins;
}

// A foot or a hand that is driven by IK may hang off the root. It then starts where the limb's flesh ends.
bool AttachLooseEnd(const Bones& bones, const std::vector<Strand>& strands, Strand& limb) {
  if (limb.joints.size() < 2) return false;
  const int last = limb.joints.back();
  const double length = Distance(bones[last].at, limb.tip);
  if (length < 0.15 * bones[limb.top].reach) return false;
  double nearest = 0.5 * length;
  std::optional<Strand> end;
  for (Strand other : strands) {
    if (bones.IsUnder(other.top, limb.top) || bones.IsUnder(limb.top, other.top)) continue;
    other.joints.erase(other.joints.begin(), std::ranges::find_if(other.joints, [&](int n) { return bones.Moves(n); }));
    if (other.joints.empty() || bones[other.joints[0]].reach > 1.5 * length) continue;
    if (const double gap = Distance(bones[other.joints[0]].at, limb.tip); gap < nearest) {
      nearest = gap;
      end = std::move(other);
    }
  }
  if (!end) return false;
  limb.joints.insert(limb.joints.end(), end->joints.begin(), end->joints.end());
  limb.tip = end->tip;
  return true;
}

struct Pair {
  std::array<Limb, 2> limbs;
  double cost = 0;
  double area = 0, length = 0;
};

template <typename Fit>
std::vector<Pair> ReadAs(const Bones& bones, const std::vector<Twins>& all, Fit fit) {
  std::vector<Pair> pairs;
  for (const Twins& twins : all) {
    const FittedLimb a = fit(bones, twins[0], twins[1]), b = fit(bones, twins[1], twins[0]);
    if (!IsWhole(a.limb) || !IsWhole(b.limb) || a.limb[2] == b.limb[2]) continue;
    const double first = LengthOf(bones, a.limb), second = LengthOf(bones, b.limb);
    pairs.push_back({.limbs = {a.limb, b.limb},
                     .cost = (a.cost + b.cost) / 2 + 4 * Misfit(first, second),
                     .area = bones[twins[0].top].branch.area + bones[twins[1].top].branch.area,
                     .length = (first + second) / 2});
  }
  return pairs;
}

double Beyond(double value, double limit) { return std::max(0.0, value - limit); }

// The flesh on the arms' fork that is neither arm nor trunk, and lies above the shoulders.
double HeadArea(const Bones& bones, const Limbs& limbs, const Stance& stance) {
  constexpr int kMostLevels = 3;
  double area = 0;
  int fork = bones.Fork(limbs[kArms][0], limbs[kArms + 1][0]);
  for (int level = 0; level < kMostLevels && fork != kNone && area == 0; ++level, fork = bones[fork].parent) {
    for (const int child : bones[fork].children) {
      const auto holds = [&](const Limb& limb) { return bones.IsUnder(limb[0], child); };
      if (std::ranges::any_of(limbs, holds) || std::abs(stance.Aside(bones[child].at)) > 0.15) continue;
      if (stance.Level(bones[child].at) > -0.25) area += bones[child].branch.area;
    }
  }
  return area;
}

double BodyCost(const Bones& bones, const Pair& arms, const Pair& legs, const Limbs& limbs, const Stance& stance) {
  const auto span = [&](int pair) { return bones[limbs[pair][0]].at - bones[limbs[pair + 1][0]].at; };
  const Vec3 feet = bones.Between(limbs[kLegs][2], limbs[kLegs + 1][2]);
  const double upright = Dot(Normalized(stance.hips - feet), stance.up);
  double cost = arms.cost + legs.cost + 2 * (1 - upright) + 10 * Beyond(0.4, upright);
  cost += 3 * (1 - Dot(Normalized(span(kArms)), Normalized(span(kLegs))));
  for (const int pair : {kArms, kLegs}) cost += 3 * std::abs(Dot(Normalized(span(pair)), stance.up));
  cost += 2 * Beyond(Misfit(legs.length, 1.6 * stance.torso), 0.5) + 2 * Beyond(Misfit(arms.length, stance.torso), 0.4);
  cost += Beyond(Misfit(Length(span(kArms)), 1.8 * Length(span(kLegs))), 0.5);
  cost += 4 * Beyond(arms.length / legs.length, 1.8);                                        // Wings.
  cost += 5 * Beyond(bones.Apart(limbs[kLegs][2], limbs[kLegs + 1][2]) / legs.length, 1.1);  // A spider's legs.
  cost += HeadArea(bones, limbs, stance) > 0 ? 0 : 1.5;
  // The hierarchy starts at the hips.
  const int chest = bones.Fork(limbs[kArms][0], limbs[kArms + 1][0]),
            hips = bones.Fork(limbs[kLegs][0], limbs[kLegs + 1][0]);
  return cost + (chest != hips && bones.IsUnder(hips, chest) ? 1.5 : 0);
}

bool Overlap(const Bones& bones, const Pair& arms, const Pair& legs) {
  for (const Limb& arm : arms.limbs) {
    for (const Limb& leg : legs.limbs) {
      if (bones.IsUnder(arm[2], leg[0]) || bones.IsUnder(leg[2], arm[0]) || arm[2] == leg[2]) return true;
    }
  }
  return false;
}

// With the arm and the leg of one side in the same place.
Limbs Joined(const Bones& bones, const Pair& arms, const Pair& legs) {
  const auto span = [&](const Pair& pair) { return bones[pair.limbs[0][0]].at - bones[pair.limbs[1][0]].at; };
  const int first = Dot(span(arms), span(legs)) < 0 ? 1 : 0;
  return {arms.limbs[0], arms.limbs[1], legs.limbs[first], legs.limbs[1 - first]};
}

// Where neither feet nor knees tell the front, it is glTF's.
Limbs LeftFirst(Limbs limbs, Stance stance) {
  if (stance.forward == Vec3{}) stance.forward = {0, 0, 1};
  if (!stance.SidesAreSwapped()) return limbs;
  return {limbs[kArms + 1], limbs[kArms], limbs[kLegs + 1], limbs[kLegs]};
}

}  // namespace

std::optional<Limbs> LimbsByShape(const Bones& bones) {
  const std::vector<Strand> strands = LargestBranches(bones);
  std::vector<Twins> twins = FindTwins(bones, strands);
  for (size_t i = 0, count = twins.size(); i < count; ++i) {
    Twins longer = twins[i];
    if (AttachLooseEnd(bones, strands, longer[0]) && AttachLooseEnd(bones, strands, longer[1])) {
      twins.push_back(std::move(longer));
    }
  }
  double whole = 0;
  for (const int node : bones.All()) whole += bones[node].own.area;
  const std::vector<Pair> as_arms = ReadAs(bones, twins, FitArm), as_legs = ReadAs(bones, twins, FitLeg);

  std::optional<Limbs> best;
  double least = kWorstBody;
  for (const Pair& arms : as_arms) {
    for (const Pair& legs : as_legs) {
      // Two fingers and two more are no body, however well they fit.
      const double slight = 20 * (Beyond(0.05, arms.area / whole) + Beyond(0.08, legs.area / whole));
      if (arms.cost + legs.cost + slight >= least || Overlap(bones, arms, legs)) continue;
      const Limbs limbs = Joined(bones, arms, legs);
      const std::optional<Stance> stance = StanceOf(bones, limbs);
      if (!stance) continue;
      const double cost = slight + BodyCost(bones, arms, legs, limbs, *stance);
      if (cost >= least) continue;
      least = cost;
      best = LeftFirst(limbs, *stance);
    }
  }
  return best;
}

}  // namespace vix::rig::roles
