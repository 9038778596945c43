#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "worker/supervisor/attempt.h"

namespace vix {

// A thread and a fork server, which carry out orders one at a time and outlast any connection.
class Lane {
 public:
  // An eager lane starts its fork server before it has an order.
  Lane(const Workplace& workplace, bool eager);

  // Gives the lease back through `hang_up` if no outcome can be delivered. `server` must last until Clear.
  void Add(const v1::Order& order, Channel& server, const std::stop_source& hang_up);
  // Stops work on a lease, if this lane has it.
  void Cancel(const std::string& lease);
  // Stops all work, and returns once it has stopped.
  void Clear();

 private:
  struct Errand {
    v1::Order order;
    Channel& server;
    std::stop_source hang_up;
    std::stop_source stop;
  };

  void Serve(bool eager, const std::stop_token& stop);
  void Do(Errand& errand, RunnerLink& runner) const;

  const Workplace& workplace_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Errand> errands_;  // The first is in progress.
  std::jthread thread_;
};

}  // namespace vix
