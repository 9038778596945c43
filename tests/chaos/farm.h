#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "tests/chaos/harness/daemon.h"
#include "tests/chaos/history.h"
#include "tests/chaos/relay.h"

namespace vix::chaos {

enum class Fault {
  kKillWorker,
  kKillServer,
  kStopWorker,
  kCutConnections,
  kDamageBlobs,
  kDeleteBlobs,
  kHarmWorkerCache,
  kFillDisk,
};
inline constexpr int kFaultKinds = static_cast<int>(Fault::kFillDisk) + 1;

// A real server, and real workers that share no file with it and reach it through a relay. For one thread only.
class Farm {
 public:
  // Keeps the logs and the workers' caches in `folder`, and the server's data on `disk`, which it will fill.
  Farm(const std::filesystem::path& programs, const std::filesystem::path& folder, const std::filesystem::path& disk,
       Dice& dice);

  // Returns false if there is nothing to strike just now. Faults that last overlap those that follow.
  // `in_use` names the blobs whose loss would matter most.
  bool Strike(Fault fault, const std::set<std::string>& in_use);
  // Ends the faults whose time is up, and starts the programs that are down. Call it often.
  void Tend();
  // Ends all faults and workers, and replaces the server, so that what it tells from now on comes from its disk.
  void Quiesce();
  // Stops the server in good order.
  void Close();

  const Address& relayed_address() const { return relay_.address(); }
  Address direct_address() const { return Address::OfSocket(data_ / "server.sock"); }
  const std::filesystem::path& data() const { return data_; }
  const std::filesystem::path& server_log() const { return server_.log(); }
  FaultRecord record() const;

 private:
  struct Host {
    harness::Daemon worker;
    std::filesystem::path cache;
    std::optional<Clock::time_point> resume;  // Set while the worker is stopped.
  };

  bool StopWorker(Host& host);
  bool KillServer();
  bool Fill();
  void Free();
  bool HarmStore(const std::set<std::string>& in_use, bool remove);
  bool HarmCache(const Host& host, const std::set<std::string>& in_use);
  std::vector<std::filesystem::path> ChooseBlobs(const std::filesystem::path& folder,
                                                 const std::set<std::string>& in_use);
  void StartServer();
  void TendServer();

  Dice& dice_;
  std::filesystem::path data_;
  std::filesystem::path ballast_;
  Relay relay_;
  harness::Daemon server_;
  std::vector<Host> hosts_;
  FaultRecord record_;

  bool server_answered_ = false;  // Since it was last started.
  Clock::time_point server_start_;
  std::optional<Clock::time_point> free_disk_;  // Set while the disk is full.
  int64_t spare_bytes_ = 0;
};

}  // namespace vix::chaos
