#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "tests/bench/load/traffic.h"

namespace vix::load {

// What all stand-ins share.
struct StandInWork {
  std::string build_id;
  std::atomic<int> job_ms = 0;  // How long each job takes.
  std::atomic<int64_t> completed = 0;
};

// A worker that makes a real one's calls but starts no runner, so that two cores can play hundreds of machines.
class StandIn {
 public:
  StandIn(std::unique_ptr<Channel> server, const std::string& name, StandInWork& work);

 private:
  void Attend(const std::string& name, const std::stop_token& stop);
  void Work(const std::stop_token& stop);
  absl::Status Answer(const v1::Order& order, const std::stop_token& stop);

  std::unique_ptr<Channel> server_;
  StandInWork& work_;
  std::mutex mutex_;
  std::condition_variable_any ordered_;
  std::deque<v1::Order> orders_;
  std::jthread attending_;
  std::jthread working_;
};

}  // namespace vix::load
