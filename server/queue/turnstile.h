#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

namespace vix {

// Keeps a crowd of workers from starving clients. A worker that ends a job is given the next, so hundreds of them with
// trivial jobs would fill every core and lock, and a client would wait behind them all at each step of its call. Here
// they pass one at a time, and at intervals while there are clients about. Any thread may call.
class Turnstile {
 public:
  void NoteClient() { last_client_ = Clock::now(); }
  // The next worker waits for as long as the result is held.
  [[nodiscard]] std::unique_lock<std::mutex> Pass();

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  std::atomic<int> waiting_ = 0;
  std::atomic<Clock::time_point> last_client_;
};

}  // namespace vix
