#include "tests/bench/load/stand_in.h"

#include <unistd.h>

#include "kernel/base/status_macros.h"
#include "proto/files.h"

namespace vix::load {

using std::chrono::milliseconds;

StandIn::StandIn(std::unique_ptr<Channel> server, const std::string& name, StandInWork& work)
    : server_(std::move(server)),
      work_(work),
      attending_([this, name](const std::stop_token& stop) { Attend(name, stop); }),
      working_([this](const std::stop_token& stop) { Work(stop); }) {}

// One that the server drops is missing from its list of workers, which the benchmark checks.
void StandIn::Attend(const std::string& name, const std::stop_token& stop) {
  v1::Worker worker;
  worker.set_name(name);
  worker.set_host(name);
  worker.set_pid(getpid());
  worker.set_build_id(work_.build_id);
  worker.set_cores(1);
  worker.set_memory_bytes(int64_t{16} << 30);
  const auto obey = [&](const v1::Order& order) {
    const std::lock_guard lock(mutex_);
    orders_.push_back(order);
    ordered_.notify_one();
  };
  server_->Attend(worker, obey, stop).IgnoreError();
}

void StandIn::Work(const std::stop_token& stop) {
  v1::Welcome welcome;
  Clock::time_point next_beat = Clock::now() + std::chrono::hours(1);
  while (!stop.stop_requested()) {
    v1::Order order;
    if (std::unique_lock lock(mutex_); ordered_.wait_until(lock, stop, next_beat, [&] { return !orders_.empty(); })) {
      order = std::move(orders_.front());
      orders_.pop_front();
    }
    if (order.has_welcome()) welcome = order.welcome();
    if (order.has_task() && Answer(order, stop).ok()) ++work_.completed;
    if (!order.has_welcome() && Clock::now() < next_beat) continue;
    v1::HeartbeatRequest beat;
    beat.set_session(welcome.session());
    server_->Heartbeat(beat, stop).IgnoreError();
    next_beat = Clock::now() + milliseconds(welcome.heartbeat_ms());
  }
}

absl::Status StandIn::Answer(const v1::Order& order, const std::stop_token& stop) {
  v1::ReportRequest report;
  report.set_lease(order.lease());
  report.mutable_progress()->set_stage("pretend");
  VIX_RETURN_IF_ERROR(server_->Report(report, stop));
  // From half to one and a half times as long, or all would answer in the same instant.
  const int64_t percent = 50 + static_cast<int64_t>(std::hash<std::string>()(order.lease()) % 101);
  if (std::unique_lock lock(mutex_); ordered_.wait_for(lock, stop, milliseconds(work_.job_ms * percent / 100),
                                                       [&] { return stop.stop_requested(); })) {
    return absl::CancelledError("The benchmark is over.");
  }

  const std::string bytes = "The result of " + order.lease();
  VIX_ASSIGN_OR_RETURN(const File file, File::InMemory("an artefact"));
  VIX_RETURN_IF_ERROR(file.Write(bytes));
  VIX_RETURN_IF_ERROR(server_->Upload(DigestOf(bytes), file, 0, stop));
  v1::CompleteRequest complete;
  complete.set_lease(order.lease());
  v1::Artefact& artefact = *complete.mutable_outcome()->mutable_result()->add_artefacts();
  artefact.set_name("vix-result.glb");
  *artefact.mutable_digest() = ToProto(DigestOf(bytes));
  return server_->Complete(complete, stop);
}

}  // namespace vix::load
