// The seeded fault test. The seed fixes the jobs and the order of the faults; where each fault lands is up to timing.
#include <CLI/CLI.hpp>
#include <iostream>

#include "platform/digest.h"
#include "tests/chaos/disk.h"
#include "tests/chaos/run.h"

namespace {

constexpr int kSkipped = 77;

// Room for every blob, so that only the test fills the disk.
int64_t DiskSize(int jobs) { return (int64_t{48} << 20) + int64_t{jobs} * (96 << 10); }

int Test(const vix::chaos::RunOptions& options) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() / ("vix-chaos-" + vix::RandomId());
  const std::filesystem::path disk = folder / "disk";
  std::filesystem::create_directories(disk);
  if (const absl::Status mounted = vix::chaos::MountSmallDisk(disk, DiskSize(options.jobs)); !mounted.ok()) {
    std::cout << "Skipped: this host gives the test no disk of its own to fill. " << mounted.message() << "\n";
    std::filesystem::remove_all(folder);
    return kSkipped;
  }
  std::cout << "The logs are in " << folder.native() << ", and stay there if the test fails." << std::endl;
  if (!vix::chaos::Run(options, folder, disk)) return 1;
  vix::chaos::UnmountSmallDisk(disk);
  std::filesystem::remove_all(folder);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  vix::chaos::RunOptions options = {.programs = VIX_SCRIPTED_PROGRAMS};
  CLI::App app("Runs jobs on a farm whose programs, connections and disks fail, and checks every answer.");
  app.option_defaults()->always_capture_default();
  app.add_option("--jobs", options.jobs, "How many jobs to run")->check(CLI::Range(100, 100'000));
  app.add_option("--seed", options.seed, "Chooses the jobs and the faults");
  app.add_option("--programs", options.programs, "The folder of vixserver, vixworker and the scripted runner");
  CLI11_PARSE(app, argc, argv);
  try {
    options.programs = std::filesystem::canonical(options.programs);
    return Test(options);
  } catch (const std::exception& error) {
    std::cout << error.what() << "\n";
    return 1;
  }
}
