#include "kernel/rig/grow/plan.h"

#include <algorithm>
#include <cmath>

namespace vix::rig::grow {
namespace {

double Unlikeness(const Lock& a, const Lock& b) {
  double sum = 0;
  for (const int step : {0, Lock::kSteps / 2, Lock::kSteps}) sum += SquaredLength(a.curve[step] - b.curve[step]);
  return sum;
}

// For each lock, the one whose chain it hangs on: farthest-point clustering (Gonzalez 1985), from the longest.
std::vector<int> ChooseLeaders(std::span<const Lock> locks, int count) {
  std::vector<int> leaders(locks.size());
  std::vector<double> gaps(locks.size(), kInfinity);
  int next = static_cast<int>(std::ranges::max_element(locks, {}, &Lock::length) - locks.begin());
  for (int round = 0; round < count && gaps[next] > 0; ++round) {
    for (int lock = 0; lock < locks.size(); ++lock) {
      if (const double gap = Unlikeness(locks[lock], locks[next]); gap < gaps[lock]) {
        gaps[lock] = gap;
        leaders[lock] = next;
      }
    }
    next = static_cast<int>(std::ranges::max_element(gaps) - gaps.begin());
  }
  return leaders;
}

PlannedChain ChainAlong(const Lock& lock, const Stem& stem, int bones) {
  PlannedChain chain{.kind = stem.kind, .parent = stem.parent};
  const int stride = Lock::kSteps / bones;
  for (int step = 0; step < Lock::kSteps; step += stride) {
    const Vec3& at = lock.curve[step];
    const Vec3 y = Normalized(lock.curve[step + stride] - at);
    const Vec3 side = Cross(y, Normalized(at - stem.centre));
    const Vec3 x = SquaredLength(side) > 1e-6 ? Normalized(side) : Perpendicular(y);
    chain.joints.push_back({x, y, Cross(x, y), at});
  }
  chain.joints.push_back(chain.joints.back());
  chain.joints.back().origin = lock.curve.back();
  return chain;
}

void AddHolds(const Lock& lock, int chain, Plan& plan) {
  for (const LockPoint& point : lock.points) {
    auto& holds = plan.holds[point.point];
    const double along = point.along * plan.chains[chain].Bones();
    if (const auto same = std::ranges::find(holds, chain, &Hold::chain); same != holds.end()) {
      same->share += point.share;
      same->along += (along - same->along) * point.share / same->share;
    } else {
      holds.push_back({chain, point.share, along});
    }
  }
}

}  // namespace

int AddChains(std::span<const Lock> locks, const Stem& stem, int budget, Plan& plan) {
  if (locks.empty() || budget < 2) return 0;
  // Two bones and a tail are the least that bends. Once locks must share, a third bone is worth more than more chains.
  int count = static_cast<int>(locks.size());
  const bool ring = stem.kind == ChainClass::kSkirt && 2 * count <= budget;  // It needs every sector.
  if (3 * count > budget && !ring) count = std::min(count, std::max(1, budget / (budget >= 32 ? 4 : 3)));
  const int most_bones = std::min(kMostChainBones, budget / count - 1);
  const std::vector<int> leaders = ChooseLeaders(locks, count);
  std::vector<int> chains(locks.size(), kNone);
  int spent = 0;
  for (int lock = 0; lock < locks.size(); ++lock) {
    if (leaders[lock] != lock) continue;
    const double wanted = std::max(2.0, std::round(locks[lock].length / stem.bone_length));
    chains[lock] = static_cast<int>(plan.chains.size());
    plan.chains.push_back(ChainAlong(locks[lock], stem, static_cast<int>(std::min<double>(wanted, most_bones))));
    spent += plan.chains.back().Bones() + 1;
  }
  for (int lock = 0; lock < locks.size(); ++lock) AddHolds(locks[lock], chains[leaders[lock]], plan);
  return spent;
}

}  // namespace vix::rig::grow
