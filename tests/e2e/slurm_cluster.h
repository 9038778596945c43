#pragma once

#include <fcntl.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/e2e/service_fixture.h"

namespace vix {

// A real Slurm of one node, run by this user on loopback ports. While it lives, $SLURM_CONF names it, so that Slurm's
// commands reach no other.
class SlurmCluster {
 public:
  // The node claims this many cores, whatever the host has.
  explicit SlurmCluster(int cores);
  ~SlurmCluster();

  // What one of Slurm's commands prints, as words.
  Words Run(const std::string& program, const Words& arguments) const;
  // The ids of the jobs in these states, oldest first.
  Words Jobs(const std::string& states = "PENDING,RUNNING,COMPLETING") const;

 private:
  void StartDaemon(const std::string& program, Words arguments);
  void Await(const std::function<bool()>& condition);

  Scratch folder_;
  File log_ = File::Open(folder_ / "daemons.log", O_WRONLY | O_CREAT | O_APPEND).value();
  std::vector<Process> daemons_;
};

}  // namespace vix
