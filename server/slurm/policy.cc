#include "server/slurm/policy.h"

#include <algorithm>

namespace vix::slurm {
namespace {

// Slurm's controller takes submissions one by one, and a short queue may be gone before it has taken many.
constexpr int64_t kMostAtOnce = 32;
constexpr std::chrono::seconds kFirstPause(2);
constexpr std::chrono::seconds kLongestPause(300);

}  // namespace

Plan Decide(const Demand& demand, std::span<const Recruit> recruits) {
  const auto count = [&](Phase phase) -> int64_t { return std::ranges::count(recruits, phase, &Recruit::phase); };
  const int64_t coming = count(Phase::kPending) + count(Phase::kStarting);
  // Beside an idle worker, a task waits only if it does not suit it, and then it would not suit a new one.
  const int64_t lacking = demand.waiting - coming - count(Phase::kIdle);
  const int64_t room = demand.most_workers - std::ssize(recruits);
  const int64_t change = std::min(lacking, room);

  Plan plan;
  const int64_t pace = demand.wary ? 1 - coming : kMostAtOnce;
  plan.submit = static_cast<int>(std::max<int64_t>(0, std::min(change, pace)));
  for (auto recruit = recruits.rbegin(); recruit != recruits.rend() && std::ssize(plan.surplus) < -change; ++recruit) {
    if (recruit->phase == Phase::kPending) plan.surplus.push_back(recruit->id);
  }
  return plan;
}

void Backoff::Fail(Time now) {
  if (!Allows(now)) return;
  pause_ = std::clamp(2 * pause_, kFirstPause, kLongestPause);
  until_ = now + pause_;
}

}  // namespace vix::slurm
