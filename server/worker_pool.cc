#include "server/worker_pool.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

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
      spdlog::warn("worker process {} ended with {}", slot.process->pid(), ending->Describe());
      slot.process.reset();
    }
    if (now < slot.next_start) continue;
    slot.next_start = now + kTimeBetweenStarts;
    const File log(dup(STDERR_FILENO), "the log");
    const std::vector<std::string> command = {SiblingProgram("vixworker"),
                                              "--server",
                                              server_.ToString(),
                                              "--parent",
                                              std::to_string(getpid()),
                                              "--blobs",
                                              blobs_};
    VIX_ASSIGN_OR_RETURN(slot.process, Process::Start(command, {nullptr, nullptr, &log}));
  }
  return absl::OkStatus();
}

}  // namespace vix
