#include "server/slurm/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "server/cli/between.h"

namespace vix {

void AddSlurmOptions(CLI::App& app, SlurmOptions& options) {
  const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
    return app.add_option(flag, value, help)->type_name(type)->group("Slurm");
  };
  const auto add_number = [&](const char* flag, const char* type, auto& value, double least, double most,
                              const char* help) {
    add(flag, type, value, help)->check(Between(least, most))->capture_default_str();
  };

  add_number("--slurm-workers", "N", options.most_workers, 0, 10'000, "Submit up to this many as the queue grows");
  add("--slurm-server", "HOST:PORT", options.server, "The address that workers dial, if not that of --listen");
  add("--slurm-vixworker", "FILE", options.worker, "vixworker on the nodes, if not where it is here");
  add("--slurm-token-file", "FILE", options.token_file, "A worker's token, on the nodes");
  add("--slurm-ca", "FILE", options.authority_file, "The server's certificate, on the nodes");
  add("--slurm-logs", "DIR", options.logs, "A folder on the nodes for the workers' logs");
  add_number("--slurm-cores", "N", options.cores, 1, 1024, "Each worker's cores");
  add_number("--slurm-memory", "MIB", options.memory_mebibytes, 256, 1e7, "Each worker's memory");
  add_number("--slurm-time", "MINUTES", options.time_minutes, 2, 525'600, "Each worker's time limit");
  add_number("--slurm-drain", "SECONDS", options.drain_seconds, 1, 65'535, "Take no job this close to the time limit");
  add_number("--slurm-idle", "SECONDS", options.idle_seconds, 1, 86'400, "Leave after this long with no job");
  add_number("--slurm-poll", "SECONDS", options.poll_seconds, 0.1, 3600, "The time between calls to squeue");
  add("--slurm-sbatch-arg", "--NAME=VALUE", options.sbatch_arguments, "For sbatch, such as a partition; may repeat");
  add("--slurm-worker-arg", "--NAME=VALUE", options.worker_arguments, "For vixworker, such as a cache; may repeat");
}

}  // namespace vix
