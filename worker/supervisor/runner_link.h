#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/message_socket.h"
#include "platform/process.h"
#include "worker/runner/protocol.h"

namespace vix {

// A worker's end of protocol.h: has a fork server start one runner at a time, and replaces that server when it is gone.
// Only one thread may call, and the processes die with it.
class RunnerLink {
 public:
  // Starts the fork server ahead of its first task, unless it runs.
  absl::Status Prepare(const std::stop_token& stop);

  // Returns the runner's process id. Follow it with Await until that gives an ending, or with Kill.
  absl::StatusOr<pid_t> Start(const runner_protocol::Request& request, const std::vector<const File*>& files,
                              const std::stop_token& stop);
  // How the runner ended, if it does within `patience`.
  std::optional<runner_protocol::Ended> Await(std::chrono::milliseconds patience);
  // Ends the runner, if there is one, and the fork server.
  void Kill();

 private:
  struct Server {
    Process process;
    MessageSocket socket;
    File log;
  };

  absl::StatusOr<pid_t> StartOnce(const runner_protocol::Request& request, const std::vector<const File*>& files,
                                  const std::stop_token& stop);
  absl::StatusOr<std::string> Hear(const std::stop_token& stop);

  std::optional<Server> server_;
};

}  // namespace vix
