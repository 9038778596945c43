#include "client/cli/session.h"

#include <cstdlib>
#include <iostream>

namespace vix {

void Interruption::OwnJob(const std::string& id) {
  const std::lock_guard lock(mutex_);
  own_job_ = id;
}

void Interruption::OwnBatch(const std::string& id) {
  const std::lock_guard lock(mutex_);
  own_batch_ = id;
}

// Ctrl-C means that the user no longer wants the work. SIGTERM may only mean that a script's time is up.
void Interruption::OnSignal(int signal) {
  const std::lock_guard lock(mutex_);
  std::vector<std::unique_lock<std::mutex>> no_half_written_files;
  for (Replacement& replacement : session_.replacements) no_half_written_files.push_back(replacement.Abandon());
  session_.terminal.Close();
  if (signal == SIGINT && !(own_job_.empty() && own_batch_.empty())) std::cerr << CancelOwn();
  if (session_.invocation.watch) std::_Exit(kDone);  // That is how watching ends.
  if (signal != SIGINT && !own_batch_.empty()) {
    std::cerr << "The jobs that were submitted go on. `vixclient batch fetch " + own_batch_ +
                     "` writes their results.\n";
  }
  StopSignals::DieOf(signal);
}

// Returns what the user should be told.
std::string Interruption::CancelOwn() const {
  const absl::StatusOr<std::unique_ptr<Channel>> channel = session_.connection.OpenAside();
  if (!channel.ok() || !(*channel)->GetServer().ok()) {
    return "No server answers, so " + (own_batch_.empty() ? "job " + own_job_ : "batch " + own_batch_) +
           " may still run.\n";
  }
  if (!own_batch_.empty())
    return (*channel)->CancelBatch(own_batch_).ok() ? "Batch " + own_batch_ + " was cancelled.\n" : "";
  const absl::StatusOr<v1::Job> ended = (*channel)->CancelJob(own_job_);
  return ended.ok() && ended->state() == v1::JOB_STATE_CANCELLED ? "Job " + own_job_ + " was cancelled.\n" : "";
}

}  // namespace vix
