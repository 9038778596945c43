#include "server/work_queue.h"

#include "absl/strings/str_format.h"
#include "platform/digest.h"
#include "server/task.h"

namespace vix {
namespace {

// Requests with different limits don't share, or one's short deadline would fail the other.
std::string SharingKey(const std::string& key, const v1::Task& task) {
  const v1::RunSettings& run = task.request().run();
  return absl::StrFormat("%s %a %d", key, run.deadline(), run.memory_limit());
}

void Send(Attendee& attendee, const std::string& lease, const v1::Task* task) {
  v1::Order& order = attendee.orders.emplace_back();
  order.set_lease(lease);
  if (task != nullptr) *order.mutable_task() = *task;
  attendee.ordered.notify_one();
}

}  // namespace

void Execution::Announce() {
  ++version;
  changed.notify_all();
}

std::shared_ptr<Execution> WorkQueue::Join(const v1::Task& task) {
  const std::string key = KeyOf(task);
  std::shared_ptr<Execution>& execution = in_flight_[SharingKey(key, task)];
  if (!execution) {
    execution = std::make_shared<Execution>();
    execution->task = task;
    execution->key = key;
    waiting_[execution->lane()].push_back(execution);
  }
  return execution;
}

void WorkQueue::Remove(Execution& execution) {
  if (execution.attendee != nullptr) {
    EndLease(execution);
  } else {
    std::erase_if(waiting_[execution.lane()], [&](const auto& other) { return other.get() == &execution; });
  }
  in_flight_.erase(SharingKey(execution.key, execution.task));
}

Attendee& WorkQueue::AddWorker(const v1::Worker& worker) {
  Attendee& attendee = attendees_.emplace_back();
  attendee.worker = worker;
  return attendee;
}

std::vector<std::shared_ptr<Execution>> WorkQueue::RemoveWorker(Attendee& attendee) {
  std::vector<std::shared_ptr<Execution>> lost(attendee.running.begin(), attendee.running.end());
  std::erase(lost, nullptr);
  for (const std::shared_ptr<Execution>& execution : lost) {
    EndLease(*execution);
    waiting_[execution->lane()].push_front(execution);
  }
  attendees_.remove_if([&](const Attendee& other) { return &other == &attendee; });
  return lost;
}

std::vector<std::shared_ptr<Execution>> WorkQueue::Assign() {
  std::vector<std::shared_ptr<Execution>> assigned;
  for (const Lane lane : {kJobLane, kScanLane}) {
    for (Attendee& attendee : attendees_) {
      if (waiting_[lane].empty()) break;
      if (attendee.running[lane]) continue;
      const std::shared_ptr<Execution> execution = std::move(waiting_[lane].front());
      waiting_[lane].pop_front();
      execution->attendee = &attendee;
      execution->lease = RandomId();
      ++execution->attempts;
      attendee.running[lane] = leases_[execution->lease] = execution;
      Send(attendee, execution->lease, &execution->task);
      assigned.push_back(execution);
    }
  }
  return assigned;
}

std::shared_ptr<Execution> WorkQueue::FindLease(const std::string& lease) const {
  const auto found = leases_.find(lease);
  return found == leases_.end() ? nullptr : found->second;
}

void WorkQueue::EndLease(Execution& execution) {
  Send(*execution.attendee, execution.lease, nullptr);
  execution.attendee->running[execution.lane()] = nullptr;
  leases_.erase(execution.lease);
  execution.attendee = nullptr;
  execution.lease.clear();
  execution.progress.Clear();
}

}  // namespace vix
