#include "worker/supervisor/work.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "platform/log.h"
#include "platform/pause.h"
#include "platform/text.h"
#include "proto/build_id.h"
#include "worker/supervisor/lane.h"

namespace vix {
namespace {

constexpr Departure::Seconds kFirstDelay(0.1);
constexpr Departure::Seconds kLongestDelay(5);
constexpr int kShortestHeartbeatMs = 10;

v1::Worker Introduction(const WorkerOptions& options) {
  v1::Worker worker;
  worker.set_name(ToUtf8(options.name));
  worker.set_host(ToUtf8(options.host));
  worker.set_pid(getpid());
  worker.set_build_id(BuildId());
  worker.set_cores(options.cores);
  worker.set_memory_bytes(options.memory_limit_bytes);
  if (options.scans_only) worker.set_state(v1::WORKER_STATE_SCANS_ONLY);
  return worker;
}

// Whether calling again would get the same answer.
bool IsRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) || absl::IsFailedPrecondition(status) ||
         absl::IsInvalidArgument(status);
}

// Scans do not wait behind jobs.
struct Lanes {
  Lane jobs;
  Lane scans;
};

// One connection to the server.
class Attendance {
 public:
  Attendance(const Workplace& workplace, Lanes& lanes, Channel& server)
      : workplace_(workplace), lanes_(lanes), server_(server) {}

  // Obeys the server for as long as the connection lasts. Every attempt has stopped when this returns.
  absl::Status Run() {
    const std::stop_callback on_halt(workplace_.departure.halting(), [&] { hang_up_.request_stop(); });
    const std::stop_callback on_drain(workplace_.departure.draining(), [&] {
      if (!welcomed_) hang_up_.request_stop();
    });
    absl::Status ended = server_.Attend(
        Introduction(workplace_.options), [&](const v1::Order& order) { Obey(order); }, hang_up_.get_token());
    heart_ = {};
    if (hang_up_.stop_requested()) ended = absl::AbortedError("This worker hung up.");
    if (!ended.ok()) hang_up_.request_stop();
    lanes_.jobs.Clear();
    lanes_.scans.Clear();
    return ended;
  }

  bool welcomed() const { return welcomed_; }

 private:
  void Obey(const v1::Order& order) {
    if (order.has_welcome()) return Settle(order.welcome());
    if (order.has_task())
      return (order.task().request().has_settings() ? lanes_.jobs : lanes_.scans).Add(order, server_, hang_up_);
    lanes_.jobs.Cancel(order.lease());
    lanes_.scans.Cancel(order.lease());
  }

  void Settle(const v1::Welcome& welcome) {
    welcomed_ = true;
    LogInfo("connected", {{"server", workplace_.options.server.ToString()}});
    if (!welcome.reason().empty() && !workplace_.options.scans_only)
      LogWarning("getting no jobs", {{"reason", welcome.reason()}});
    heart_ = std::jthread([this, welcome](const std::stop_token& stop) { Beat(welcome, stop); });
  }

  void Beat(const v1::Welcome& welcome, const std::stop_token& stop) {
    const std::chrono::milliseconds interval(std::max(welcome.heartbeat_ms(), kShortestHeartbeatMs));
    const std::stop_token draining = workplace_.departure.draining();
    std::stop_source wake;  // The server hears at once that this worker is leaving.
    const std::stop_callback on_stop(stop, [&] { wake.request_stop(); });
    const std::stop_callback on_drain(draining, [&] { wake.request_stop(); });

    v1::HeartbeatRequest request;
    request.set_session(welcome.session());
    while (true) {
      Pause(interval, request.leaving() ? stop : wake.get_token());
      if (stop.stop_requested()) return;
      request.set_leaving(draining.stop_requested());
      const absl::Status heard = server_.Heartbeat(request, stop);
      if (!absl::IsNotFound(heard) && !IsRefusal(heard)) continue;
      LogWarning("session lost", {{"cause", heard.message()}});
      hang_up_.request_stop();
      return;
    }
  }

  const Workplace& workplace_;
  Lanes& lanes_;
  Channel& server_;
  std::stop_source hang_up_;
  std::atomic<bool> welcomed_ = false;
  std::jthread heart_;
};

// Spreads out the workers of a server that has restarted, and spares one that stays away.
class BackOff {
 public:
  Departure::Seconds Next() {
    const Departure::Seconds most = std::exchange(delay_, std::min(2 * delay_, kLongestDelay));
    return most * std::uniform_real_distribution(0.5, 1.0)(random_);
  }
  void Reset() { delay_ = kFirstDelay; }

 private:
  Departure::Seconds delay_ = kFirstDelay;
  std::minstd_rand random_{std::random_device("/dev/urandom")()};
};

}  // namespace

absl::Status Work(const WorkerOptions& options, Departure& departure) {
  BlobCache cache(options.cache, options.cache_bytes);
  const Workplace workplace = {options, cache, departure};
  Lanes lanes = {.jobs = Lane(workplace, /*eager=*/!options.scans_only), .scans = Lane(workplace, /*eager=*/false)};
  const std::stop_token draining = departure.draining();
  BackOff back_off;
  absl::Status logged;
  do {
    const absl::StatusOr<std::unique_ptr<Channel>> server = Channel::Open(options.server, options.credentials);
    absl::Status ended = server.status();
    if (server.ok()) {
      Attendance attendance(workplace, lanes, **server);
      ended = attendance.Run();
      if (attendance.welcomed()) {
        back_off.Reset();
        logged = absl::OkStatus();
      }
    }
    if (IsRefusal(ended)) {
      return {ended.code(),
              absl::StrCat("The server at ", options.server.ToString(), " refused this worker. ", ended.message())};
    }
    if (!draining.stop_requested() && ended != std::exchange(logged, ended))
      LogWarning("waiting for the server", {{"cause", ended.message()}});
  } while (Pause(back_off.Next(), draining));
  return absl::OkStatus();
}

}  // namespace vix
