#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/process.h"

namespace vix::harness {

using Words = std::vector<std::string>;

// A server or a worker that can be started again and again. All its lives add to one log.
class Daemon {
 public:
  Daemon(const Words& command, std::filesystem::path log);

  // Kills it first, if it runs. It dies with the thread that calls this, so a test that crashes leaves nothing behind.
  void Start();
  void Kill() { process_.reset(); }
  // Asks it to stop, and waits until it has.
  Ending Terminate();
  void Signal(int signal);
  // How it ended, if it has done so since it was last started.
  std::optional<Ending> Poll() { return process_ ? process_->Poll() : std::nullopt; }

  pid_t pid() const { return process_ ? process_->pid() : 0; }
  const std::filesystem::path& log() const { return log_; }

 private:
  Words command_;
  std::filesystem::path log_;
  std::optional<Process> process_;
};

// Waits until `condition` holds. After a time that only a hang would take, throws an error that names `what`.
void Await(const std::string& what, const std::function<bool()>& condition);

}  // namespace vix::harness
