#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "tests/chaos/harness/calls.h"
#include "tests/chaos/harness/daemon.h"

namespace vix::load {

// What a process holds now, and the time that it and its ended children have had on a core.
struct Usage {
  int64_t resident_bytes = 0;
  int descriptors = 0;
  int threads = 0;
  double cpu_seconds = 0;
};

Usage UsageOf(pid_t pid);

// A real server on a Unix socket in a temporary folder, and real workers that share no file with it.
class Site {
 public:
  explicit Site(const harness::Words& server_flags = {});
  ~Site();

  // Returns once the server has exactly so many workers, all real.
  void SetWorkers(int count, const harness::Words& flags = {});
  void AwaitWorkers(int count) const;
  // Kills the server, and returns once the next one answers.
  void Restart();

  std::unique_ptr<Channel> Connect(const std::string& client = "bench") const;
  pid_t server_pid() const { return server_.pid(); }
  const std::vector<harness::Daemon>& workers() const { return workers_; }
  int64_t DataBytes() const;

 private:
  Address address() const { return Address::OfSocket(folder_ / "data" / "server.sock"); }

  std::filesystem::path folder_;
  harness::Daemon server_;
  std::vector<harness::Daemon> workers_;
};

}  // namespace vix::load
