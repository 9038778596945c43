#include "worker/supervisor/work.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <map>
#include <thread>
#include <utility>

#include "platform/text.h"
#include "proto/build_id.h"
#include "proto/rpc/channel.h"
#include "worker/supervisor/attempt.h"

namespace vix {
namespace {

constexpr std::chrono::milliseconds kReconnectDelay(250);

v1::Worker Introduction() {
  std::array<char, HOST_NAME_MAX + 1> host = {};
  gethostname(host.data(), HOST_NAME_MAX);
  v1::Worker worker;
  worker.set_host(ToUtf8(host.data()));
  worker.set_pid(getpid());
  worker.set_build_id(BuildId());
  return worker;
}

// Obeys the server for as long as the connection lasts. Every attempt has stopped when this returns.
absl::Status Attend(Channel& server, const WorkerOptions& options) {
  std::stop_source hang_up;
  std::map<std::string, std::jthread> attempts;

  const auto attempt = [&](const std::stop_token& stop, const v1::Order& order) {
    const absl::Status delivered = Attempt(server, order, options, stop);
    if (delivered.ok() || stop.stop_requested()) return;
    // The server would wait for this outcome for ever. Hanging up gives the lease back.
    spdlog::warn("giving up lease {}: {}", order.lease(), std::string(delivered.message()));
    hang_up.request_stop();
  };
  const auto obey = [&](const v1::Order& order) {
    if (order.has_task()) {
      attempts.emplace(order.lease(), std::jthread(attempt, order));
    } else {
      attempts.erase(order.lease());
    }
  };
  return server.Attend(Introduction(), obey, hang_up.get_token());
}

}  // namespace

absl::Status Work(const Address& address, const WorkerOptions& options) {
  for (bool said_waiting = false;; std::this_thread::sleep_for(kReconnectDelay)) {
    const absl::StatusOr<std::unique_ptr<Channel>> server = Channel::Open(address);
    if (!server.ok() || !(*server)->GetServer().ok()) {
      if (!std::exchange(said_waiting, true)) spdlog::warn("waiting for a server at {}", address.ToString());
      continue;
    }
    said_waiting = false;
    if (absl::Status ended = Attend(**server, options); absl::IsFailedPrecondition(ended)) return ended;
  }
}

}  // namespace vix
