#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"

namespace vix {

struct Execution;

// What a run asks of a worker.
struct Demand {
  int64_t memory_bytes = 0;
  std::string avoided_host;

  friend auto operator<=>(const Demand&, const Demand&) = default;
};

// One job's claim on a run, which other jobs may share.
struct Claim {
  Execution* execution = nullptr;
  std::string client;
  std::string batch;
  int priority = 0;

  // FairQueue keeps these.
  int64_t round = 0;
  int64_t arrival = 0;
  const Demand* waits_for = nullptr;
  bool runs = false;
};

// Decides whose turn it is. A claim must stay where it is from Admit to Dismiss.
//
// The client with the fewest running jobs goes first, and of equals the one that was served longest ago. Within a
// client the highest priority goes first, and at one priority its batches take turns, its single jobs counting as one
// more batch. That last is start-time fair queueing (Goyal, Vin and Cheng, 1996), with each job one round long.
class FairQueue {
 public:
  void Admit(Claim& claim);
  void Dismiss(Claim& claim);
  // One that waits again has its old place.
  void Wait(Claim& claim, const Demand& demand);
  void Run(Claim& claim);

  // The first waiting claim whose demand is met, or null. The time grows with the clients, and not with the jobs.
  const Claim* Next(absl::FunctionRef<bool(const Demand&)> is_met) const;

  int64_t waiting() const { return waiting_; }
  int64_t running() const { return running_; }
  // How many claims have been admitted with the same client, batch and priority.
  int64_t CountLike(const Claim& claim) const;
  int64_t LargestMemoryDemand() const;

 private:
  struct Sooner {
    bool operator()(const Claim* a, const Claim* b) const;
  };
  struct Flow {
    int64_t last_round = 0;
    int64_t claims = 0;
  };
  struct Share {
    std::map<Demand, std::set<const Claim*, Sooner>> waiting;
    std::map<std::pair<std::string, int>, Flow> flows;  // By batch and priority.
    std::map<int, int64_t> round_of_priority;           // The last that was served.
    int64_t running = 0;
    int64_t last_served = 0;
  };

  void Withdraw(Claim& claim, Share& share);

  std::map<std::string, Share> shares_;
  int64_t clock_ = 0;
  int64_t waiting_ = 0;
  int64_t running_ = 0;
};

}  // namespace vix
