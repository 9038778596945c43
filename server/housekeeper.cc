#include "server/housekeeper.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "platform/pause.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kRoundInterval(500);
constexpr std::chrono::hours kAdoptionInterval(1);
// So many jobs expire under one hold of the index's lock.
constexpr int kStep = 64;
// A batch is empty too while its first source is scanned.
constexpr int64_t kLongestFirstSubmitUs = std::chrono::microseconds(std::chrono::days(1)).count();

void KeepHouse(const std::stop_token& stop, Index& index, Cache& cache, std::chrono::microseconds keep_jobs) {
  absl::Status last;
  // A server that serves one command and stops need not walk its disk.
  Clock::time_point next_adoption = Clock::now() + kRoundInterval * 4;
  while (Pause(kRoundInterval, stop)) {
    index.RenewReserve();
    absl::Status status = cache.Evict();
    status.Update(ExpireJobs(index, NowUs() - keep_jobs.count()));
    if (Clock::now() > next_adoption) {
      status.Update(cache.Adopt(stop));
      next_adoption = Clock::now() + kAdoptionInterval;
    }
    status.Update(index.Sync());
    if (!status.ok() && status != last) LogError("housekeeping failed", {{"cause", status.message()}});
    last = status;
  }
}

}  // namespace

absl::Status ExpireJobs(Index& index, int64_t ended_before_us) {
  for (bool more = true; more;) {
    const Index::Tables tables = index.Lock();
    VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> jobs, tables.jobs().EndedBefore(ended_before_us, kStep));
    if (jobs.empty()) break;
    more = jobs.size() == kStep;
    const absl::Status committed = tables.Transact(Index::Need::kVital, [&] {
      for (const JobRow& job : jobs) {
        VIX_RETURN_IF_ERROR(tables.jobs().Delete(job.id));
        VIX_RETURN_IF_ERROR(tables.cache().DropIdleUses(job.key));
      }
      const int64_t created_before_us = std::min(ended_before_us, NowUs() - kLongestFirstSubmitUs);
      return more ? absl::OkStatus() : tables.batches().DeleteEmptyBefore(created_before_us / 1000);
    });
    VIX_RETURN_IF_ERROR(committed);
  }
  return absl::OkStatus();
}

Housekeeper::Housekeeper(Index& index, Cache& cache, std::chrono::duration<double> keep_jobs)
    : thread_(KeepHouse, std::ref(index), std::ref(cache),
              std::chrono::duration_cast<std::chrono::microseconds>(keep_jobs)) {}

}  // namespace vix
