// What cpp-httplib 0.11 lacks for calls that wait.
#pragma once

#include <httplib.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace vix::http {

// A thread for each connection, up to a limit past which accepting waits. The library's own pool has eight, which as
// many watchers would fill.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  explicit ThreadPerConnection(int port) : port_(port) {}

  void enqueue(std::function<void()> serve) override;
  // Cuts the connections that do not end soon by themselves, such as a stalled upload.
  void shutdown() override;

 private:
  const int port_;
  std::mutex mutex_;
  std::condition_variable ended_;
  int running_ = 0;
};

// Tells whether a request's sender is still there. The library does not give a handler its socket, so once a call has
// lasted a while, that is found among the process's descriptors by its two ends.
class Peer {
 public:
  explicit Peer(const httplib::Request& request) : request_(request) {}
  bool IsThere();

 private:
  const httplib::Request& request_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<int> socket_;  // -1 if it was not found.
};

}  // namespace vix::http
