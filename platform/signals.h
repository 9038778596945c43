#pragma once

#include <csignal>
#include <functional>
#include <thread>

namespace vix {

// Calls `handler` with each SIGINT and SIGTERM on an ordinary thread, where it may do anything.
// Make it before any other thread exists, since threads inherit the mask that leaves those signals to it.
class StopSignals {
 public:
  explicit StopSignals(std::function<void(int signal)> handler);
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  // Ends the process as `signal` would have, which is how a shell knows to end its script too.
  [[noreturn]] static void DieOf(int signal);

 private:
  std::jthread thread_;
};

}  // namespace vix
