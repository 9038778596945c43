#include "server/queue/waiting.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace vix {

std::string WhyWaiting(const WorkQueue& queue, const Demand& demand) {
  const Roster& roster = queue.roster();
  if (roster.attendees().empty()) return "No worker is connected.";
  if (roster.serving() == 0) {
    const v1::Worker& worker = roster.attendees().front()->worker;
    return absl::StrCat("No connected worker can take jobs. Of ", worker.name(), ": ", worker.reason());
  }
  const auto is_free = [](const auto& each) { return each->Serves() && each->running[kJobLane] == nullptr; };
  if (std::ranges::none_of(roster.attendees(), is_free)) {
    const int64_t queued = queue.claims().waiting();
    return absl::StrCat(
        roster.serving() == 1 ? "The only worker is" : absl::StrCat("All ", roster.serving(), " workers are"),
        " busy, and ", queued, queued == 1 ? " job is" : " jobs are", " queued.");
  }
  if (!demand.avoided_host.empty()) {
    return absl::StrCat("It failed on ", demand.avoided_host, ", and the other hosts' workers are busy.");
  }
  return absl::StrCat("It is expected to need ", demand.memory_bytes >> 20,
                      " MiB of memory, and the workers that come nearest to that are busy.");
}

}  // namespace vix
