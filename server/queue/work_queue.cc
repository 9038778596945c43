#include "server/queue/work_queue.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_format.h"
#include "platform/digest.h"
#include "proto/files.h"
#include "proto/settings/schema.h"

namespace vix {
namespace {

// Retopology of a binary glTF holds about 16 times the file's size. The guess is rounded down to a power of two, which
// keeps demands few, so it is from 12 to 24 times the inputs.
constexpr uint64_t kMemoryPerInputByte = 24;
constexpr int64_t kTrivialMemory = int64_t{128} << 20;

// Requests with different limits don't share, or one's short deadline would fail the other.
std::string SharingKey(const std::string& key, const v1::RunSettings& run) {
  return absl::StrFormat("%s %a %d", key, run.deadline(), run.memory_limit());
}

int64_t ExpectedMemory(const v1::JobRequest& request) {
  if (request.run().has_memory_limit()) return int64_t{request.run().memory_limit()} << 20;
  uint64_t bytes = 0;
  for (const Digest& input : InputsOf(request)) bytes += input.size;
  const auto guess = static_cast<int64_t>(std::bit_floor(bytes * kMemoryPerInputByte));
  return guess < kTrivialMemory ? 0 : guess;
}

Execution* FindIn(const std::unordered_map<std::string, Execution*>& executions, const std::string& name) {
  const auto found = executions.find(name);
  return found == executions.end() ? nullptr : found->second;
}

}  // namespace

void WorkQueue::AddJob(const v1::Job& job, const v1::Task& task) {
  Execution& execution = Join(job.key(), task);
  execution.attempts = std::max(execution.attempts, job.attempts());
  of_job_[job.id()] = &execution;
  Claim& claim = execution.jobs[job.id()] = {
      .execution = &execution, .client = job.client(), .batch = job.batch_id(), .priority = job.priority()};
  claims_.Admit(claim);
  execution.attendee == nullptr ? claims_.Wait(claim, execution.demand) : claims_.Run(claim);
}

void WorkQueue::RemoveJob(const std::string& id) {
  Execution& execution = *of_job_.extract(id).mapped();
  claims_.Dismiss(execution.jobs.at(id));
  execution.jobs.erase(id);
  execution.jobs.empty() ? Remove(execution) : execution.Announce();
}

Execution& WorkQueue::AddScan(const std::string& key, const v1::Task& task) { return Join(key, task); }

void WorkQueue::Remove(Execution& execution) {
  if (execution.attendee != nullptr) {
    EndLease(execution);
  } else if (execution.lane() == kScanLane) {
    std::erase(scans_, &execution);
  }
  for (auto& [id, claim] : execution.jobs) {
    claims_.Dismiss(claim);
    of_job_.erase(id);
  }
  --in_lane_[execution.lane()];
  execution.Announce();
  in_flight_.erase(in_flight_.find(execution.sharing_key));
}

std::vector<Execution*> WorkQueue::Assign(Lane lane) {
  std::vector<Execution*> assigned;
  // A scan goes to a busy worker only if none is idle.
  for (const bool may_be_busy : {false, true}) {
    for (const std::shared_ptr<Attendee>& attendee : roster_.attendees()) {
      if (waiting(lane) == 0) return assigned;
      const bool busy = attendee->running[kJobLane] != nullptr;
      if (attendee->running[lane] != nullptr || busy != may_be_busy || !roster_.MayTake(*attendee, lane)) continue;
      if (Execution* execution = TakeFor(*attendee, lane)) {
        Lease(*execution, *attendee);
        assigned.push_back(execution);
      }
    }
  }
  return assigned;
}

void WorkQueue::Requeue(Execution& execution) {
  EndLease(execution);
  execution.since = std::chrono::steady_clock::now();
  if (execution.lane() == kScanLane) scans_.push_front(&execution);
  for (auto& [id, claim] : execution.jobs) claims_.Wait(claim, execution.demand);
  execution.Announce();
}

Execution* WorkQueue::FindJob(const std::string& id) const { return FindIn(of_job_, id); }

Execution* WorkQueue::FindLease(const std::string& lease) const { return FindIn(leases_, lease); }

Execution& WorkQueue::Join(const std::string& key, const v1::Task& task) {
  const v1::JobRequest& request = task.request();
  const std::string sharing_key = SharingKey(key, request.run());
  std::shared_ptr<Execution>& execution = in_flight_[sharing_key];
  if (execution) return *execution;

  execution = std::make_shared<Execution>();
  execution->task = task.SerializeAsString();
  execution->key = key;
  execution->sharing_key = sharing_key;
  if (const std::optional<JobKind> kind = KindOf(request.settings())) {
    execution->kind = kind->name();
    execution->demand.memory_bytes = ExpectedMemory(request);
  } else {
    scans_.push_back(execution.get());
  }
  ++in_lane_[execution->lane()];
  return *execution;
}

Execution* WorkQueue::TakeFor(const Attendee& attendee, Lane lane) {
  const auto is_met = [&](const Demand& demand) { return roster_.Meets(attendee, demand); };
  if (lane == kJobLane) {
    const Claim* claim = claims_.Next(is_met);
    return claim == nullptr ? nullptr : claim->execution;
  }
  const auto found = std::ranges::find_if(scans_, is_met, &Execution::demand);
  if (found == scans_.end()) return nullptr;
  Execution* scan = *found;
  scans_.erase(found);
  return scan;
}

void WorkQueue::Lease(Execution& execution, Attendee& attendee) {
  execution.attendee = &attendee;
  execution.lease = RandomId();
  ++execution.attempts;
  for (auto& [id, claim] : execution.jobs) claims_.Run(claim);
  attendee.running[execution.lane()] = leases_[execution.lease] = &execution;
  ++leased_[execution.lane()];

  v1::Order order;
  order.set_lease(execution.lease);
  *order.mutable_task() = execution.Task();
  attendee.mailbox.Post(std::move(order));
  execution.Announce();
}

void WorkQueue::EndLease(Execution& execution) {
  Attendee& attendee = *std::exchange(execution.attendee, nullptr);
  attendee.running[execution.lane()] = nullptr;
  leases_.erase(execution.lease);
  --leased_[execution.lane()];
  execution.progress.Clear();

  v1::Order order;
  order.set_lease(std::exchange(execution.lease, ""));
  if (!std::exchange(execution.answered, false)) attendee.mailbox.Post(std::move(order));
  if (attendee.leaving && !attendee.HasLease()) attendee.mailbox.Close(absl::OkStatus());
}

}  // namespace vix
