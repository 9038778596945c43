#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The orders on their way to one worker. It has a lock of its own, so that hundreds of waiting workers never hold up
// the scheduler, and a stalled one holds up nobody.
class Mailbox {
 public:
  struct Delivery {
    std::vector<v1::Order> orders;
    std::optional<absl::Status> end;  // Set if no more will come.
  };

  void Post(v1::Order order) {
    const std::lock_guard lock(mutex_);
    waiting_.orders.push_back(std::move(order));
    filled_.notify_one();
  }

  void Close(absl::Status why) {
    const std::lock_guard lock(mutex_);
    if (!waiting_.end) waiting_.end = std::move(why);
    filled_.notify_one();
  }

  // Empty if nothing comes in that time.
  Delivery Collect(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    filled_.wait_for(lock, patience, [&] { return !waiting_.orders.empty() || waiting_.end; });
    return {std::exchange(waiting_.orders, {}), waiting_.end};
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  Delivery waiting_;
};

}  // namespace vix
