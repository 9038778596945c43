#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace vix {

// How the server asks Slurm for workers. docs/slurm.md describes each.
struct SlurmOptions {
  int most_workers = 0;  // 0 leaves Slurm alone.

  // As the nodes see them. Where one is empty, the server's own address, its own vixworker, or no file.
  std::string server;
  std::filesystem::path worker;
  std::filesystem::path token_file;
  std::filesystem::path authority_file;
  std::filesystem::path logs;  // Or "slurm" in the data folder.

  int cores = 4;
  int memory_mebibytes = 8192;
  int time_minutes = 240;
  int drain_seconds = 600;  // How long before its time limit a worker stops taking jobs.
  double idle_seconds = 120;
  double poll_seconds = 5;

  std::vector<std::string> sbatch_arguments;
  std::vector<std::string> worker_arguments;
};

// Adds the --slurm-... flags, which fill `options`.
void AddSlurmOptions(CLI::App& app, SlurmOptions& options);

}  // namespace vix
