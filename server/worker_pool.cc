#include "server/worker_pool.h"

#include <unistd.h>

#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/log.h"

namespace vix {
namespace {

// A worker that can't start must not take a core with trying.
constexpr std::chrono::seconds kTimeBetweenStarts(1);

}  // namespace

WorkerPool::WorkerPool(const ServerOptions& options, const Address& server, const std::filesystem::path& blobs) {
  std::vector<std::string> command = {SiblingProgram("vixworker"), "--server", server.ToString(), "--blobs", blobs};
  command.insert(command.end(), {"--parent", std::to_string(getpid())});
  if (options.log_format == LogFormat::kJson) command.insert(command.end(), {"--log-format", "json"});
  for (int i = 0; i < options.workers; ++i) slots_.push_back({.command = command});
  if (!options.scanner) return;
  command.emplace_back("--scans-only");
  slots_.push_back({.command = command});
}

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
    VIX_ASSIGN_OR_RETURN(slot.process, Process::Start(slot.command, {nullptr, nullptr, &log}));
  }
  return absl::OkStatus();
}

void WorkerPool::Discard(const v1::Worker& worker) {
  if (worker.host() != HostName()) return;
  for (Slot& slot : slots_) {
    if (slot.process && slot.process->pid() == worker.pid()) slot.process.reset();
  }
}

}  // namespace vix
