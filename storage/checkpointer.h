#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "storage/database.h"

namespace vix {

// Moves a database's log into its file from a thread and a connection of its own. SQLite would do that in every
// hundredth commit or so, and keep every caller waiting for the disk meanwhile.
class Checkpointer {
 public:
  // Whoever commits holds `writing`.
  Checkpointer(Database connection, std::mutex& writing);

  // Call it after each commit.
  void Count();

 private:
  void Run(const std::stop_token& stop);
  absl::Status EmptyLog();

  Database connection_;
  std::mutex& writing_;
  std::mutex mutex_;
  std::condition_variable_any due_;
  int commits_ = 0;  // Since the last checkpoint.
  std::jthread thread_;
};

}  // namespace vix
