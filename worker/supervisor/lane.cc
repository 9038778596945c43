#include "worker/supervisor/lane.h"

#include "platform/log.h"

namespace vix {

Lane::Lane(const Workplace& workplace, bool eager)
    : workplace_(workplace), thread_([this, eager](const std::stop_token& stop) { Serve(eager, stop); }) {}

void Lane::Add(const v1::Order& order, Channel& server, const std::stop_source& hang_up) {
  workplace_.departure.BeginTask();
  {
    const std::lock_guard lock(mutex_);
    errands_.push_back({order, server, hang_up});
  }
  changed_.notify_all();
}

void Lane::Cancel(const std::string& lease) {
  const std::lock_guard lock(mutex_);
  for (Errand& errand : errands_) {
    if (errand.order.lease() == lease) errand.stop.request_stop();
  }
}

void Lane::Clear() {
  std::unique_lock lock(mutex_);
  for (Errand& errand : errands_) errand.stop.request_stop();
  changed_.wait(lock, [&] { return errands_.empty(); });
}

void Lane::Serve(bool eager, const std::stop_token& stop) {
  RunnerLink runner;
  const std::stop_token leaving = workplace_.departure.draining();
  if (const absl::Status ready = eager ? runner.Prepare(stop) : absl::OkStatus();
      !ready.ok() && !stop.stop_requested() && !leaving.stop_requested()) {
    LogError("runner unavailable", {{"cause", ready.message()}});
  }
  for (std::unique_lock lock(mutex_); changed_.wait(lock, stop, [&] { return !errands_.empty(); });) {
    Errand& errand = errands_.front();
    lock.unlock();
    Do(errand, runner);
    workplace_.departure.EndTask();
    lock.lock();
    errands_.pop_front();
    changed_.notify_all();
  }
}

void Lane::Do(Errand& errand, RunnerLink& runner) const {
  const std::string& lease = errand.order.lease();
  const absl::Status delivered =
      Attempt(workplace_, errand.server, runner, errand.order, errand.stop.get_token(), errand.hang_up.get_token());
  if (delivered.ok()) return;
  if (errand.stop.stop_requested()) return LogInfo("lease ended", {{"lease", lease}});
  // The server would wait for this outcome for ever.
  LogWarning("lease given back", {{"lease", lease}, {"cause", delivered.message()}});
  errand.hang_up.request_stop();
}

}  // namespace vix
