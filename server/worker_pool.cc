#include "server/worker_pool.h"

#include <unistd.h>

#include <array>
#include <climits>

#include "kernel/base/status_macros.h"

namespace vix {
namespace {

// A worker that can't start must not take a core with trying.
constexpr std::chrono::seconds kTimeBetweenStarts(1);

}  // namespace

absl::Status WorkerPool::Replenish() {
  const auto now = std::chrono::steady_clock::now();
  for (Slot& slot : slots_) {
    if (slot.process) {
      const std::optional<Ending> ending = slot.process->Poll();
      if (!ending) continue;
      LogWarning("own worker ended", {{"pid", slot.process->pid()}, {"cause", ending->Describe()}});
      slot.process.reset();
    }
    if (now < slot.next_start) continue;
    slot.next_start = now + kTimeBetweenStarts;
    const File log(dup(STDERR_FILENO), "the log");
    std::vector<std::string> command = {SiblingProgram("vixworker"), "--server", server_.ToString(), "--blobs", blobs_};
    command.insert(command.end(), {"--parent", std::to_string(getpid())});
    if (log_format_ == LogFormat::kJson) command.insert(command.end(), {"--log-format", "json"});
    VIX_ASSIGN_OR_RETURN(slot.process, Process::Start(command, {nullptr, nullptr, &log}));
  }
  return absl::OkStatus();
}

void WorkerPool::Discard(const v1::Worker& worker) {
  std::array<char, HOST_NAME_MAX + 1> host = {};
  gethostname(host.data(), HOST_NAME_MAX);
  for (Slot& slot : slots_) {
    if (slot.process && slot.process->pid() == worker.pid() && worker.host() == host.data()) slot.process.reset();
  }
}

}  // namespace vix
