#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "platform/process.h"
#include "proto/build_id.h"
#include "worker/supervisor/work.h"

namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

// Leaves a quarter of the host's memory to the server and the system.
int64_t DefaultMemoryLimitMib() { return (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4 * 3) >> 20; }

int Exit(int code, absl::string_view message) {
  std::cerr << "vixworker: " << message << '\n';
  return code;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string server;
  int64_t memory_limit_mib = DefaultMemoryLimitMib();
  pid_t parent = 0;
  std::string blobs;

  CLI::App app("Takes jobs from a Vix server, and runs each in a process of its own.", "vixworker");
  app.add_option("--server", server, "The server to work for")->type_name("HOST:PORT|unix:PATH")->required();
  app.add_option("--memory-limit", memory_limit_mib, "Fail a job once it holds this much memory")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->capture_default_str();
  app.add_option("--parent", parent, "End with this process, which started the worker")->type_name("PID");
  app.add_option("--blobs", blobs, "Read and write the server's blobs in place, in this folder of its data")
      ->type_name("DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  app.set_version_flag("--version", std::string("vixworker ") + vix::Version() + ", build " + vix::BuildId());
  app.footer("Example:\n  vixworker --server 127.0.0.1:7700 --memory-limit 8192");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongCall;
  }

  const absl::StatusOr<vix::Address> address = vix::Address::Parse(server);
  if (!address.ok()) return Exit(kWrongCall, address.status().message());
  if (parent != 0) {
    vix::DieWithParent();
    if (getppid() != parent) return Exit(kFailed, "--parent is not this worker's parent, or has ended.");
  }

  vix::WorkerOptions options = {.memory_limit_bytes = memory_limit_mib << 20};
  if (!blobs.empty()) {
    absl::StatusOr<vix::BlobStore> store = vix::BlobStore::Open(blobs);
    if (!store.ok()) return Exit(kFailed, store.status().message());
    options.store = *std::move(store);
  }

  spdlog::set_default_logger(spdlog::stderr_logger_mt("worker " + std::to_string(getpid())));
  return Exit(kFailed, vix::Work(*address, options).message());
} catch (const std::exception& error) {
  return Exit(kFailed, error.what());
}
