#include "storage/checkpointer.h"

#include "kernel/base/status_macros.h"

namespace vix {
namespace {

// A commit changes about ten pages.
constexpr int kCommitsPerCheckpoint = 100;
// A pass has to copy only what was committed during the one before.
constexpr int kPassesBesideWriters = 2;

}  // namespace

Checkpointer::Checkpointer(Database connection, std::mutex& writing)
    : connection_(std::move(connection)),
      writing_(writing),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Checkpointer::Count() {
  const std::lock_guard lock(mutex_);
  if (++commits_ == kCommitsPerCheckpoint) due_.notify_one();
}

void Checkpointer::Run(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); due_.wait(lock, stop, [&] { return commits_ >= kCommitsPerCheckpoint; });) {
    lock.unlock();
    EmptyLog().IgnoreError();  // The log keeps what was not copied, and a commit tells of a failing disk.
    lock.lock();
    commits_ = 0;
  }
}

absl::Status Checkpointer::EmptyLog() {
  for (int pass = 0; pass < kPassesBesideWriters; ++pass) {
    VIX_RETURN_IF_ERROR(connection_.Checkpoint());
    VIX_RETURN_IF_ERROR(connection_.SyncFile());
  }
  // The log starts again only once a checkpoint has caught up with it, so writers wait for the last few pages.
  const std::lock_guard lock(writing_);
  return connection_.Checkpoint();
}

}  // namespace vix
