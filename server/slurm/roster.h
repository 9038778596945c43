#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/slurm/cluster.h"
#include "server/slurm/policy.h"
#include "vix/v1/service.pb.h"

namespace vix::slurm {

// Joins what Slurm says of its jobs to what the server sees of their workers, and tells what has changed.
class Roster {
 public:
  struct Failure {
    Allocation job;
    std::string cause;
  };

  struct News {
    std::vector<Recruit> recruits;
    // Each of these is told once.
    std::vector<Failure> failed;
    std::vector<Allocation> left;     // Idle, cancelled, pre-empted or out of time.
    std::vector<Allocation> blocked;  // Pending for some other reason than their turn.
    bool has_new_proof = false;       // A worker has finished its first job.
  };

  void Add(const std::string& id);
  // Call it often: a worker may come and go between two calls to Update.
  void Observe(const v1::ListWorkersResponse& connected);
  // Takes over jobs that it does not know, unless they have ended.
  News Update(const std::vector<Allocation>& listed);

  bool empty() const { return members_.empty(); }

 private:
  struct Member {
    v1::WorkerState state = v1::WORKER_STATE_UNSPECIFIED;  // As long as it is not connected.
    std::string refusal;                                   // Why it is given no job, if it is of another build.
    std::string pending_reason;
    bool is_inherited = false;  // An earlier server may have seen it work.
    bool has_connected = false;
    bool has_worked = false;
    bool has_failed = false;
  };

  static Phase PhaseOf(const Allocation& job, const Member& member);
  // Empty if there is none.
  static std::string FaultOf(const Allocation& job, const Member& member);

  std::map<std::string, Member> members_;  // By their workers' names.
  bool has_new_proof_ = false;
};

}  // namespace vix::slurm
