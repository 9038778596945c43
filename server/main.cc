#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <thread>

#include "proto/build_id.h"
#include "server/serve.h"

namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

// A job runs on all cores, so a few workers fill a host. With two, a quick job need not wait for a slow one.
int DefaultWorkers() { return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / 4, 2, 8); }

int Exit(int code, absl::string_view message) {
  std::cerr << "vixserver: " << message << '\n';
  return code;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string data;
  std::string listen;
  int workers = DefaultWorkers();
  double idle_exit = 0;

  CLI::App app("Accepts, caches and dispatches Vix's jobs.", "vixserver");
  app.add_option("--data", data, "The folder for jobs and the cache")->type_name("DIR")->required();
  app.add_option("--listen", listen, "A loopback address or a Unix socket")
      ->type_name("HOST:PORT|unix:PATH")
      ->required();
  app.add_option("--workers", workers, "Workers to start and keep running")
      ->type_name("N")
      ->check(CLI::Range(0, 1024).description(""))
      ->capture_default_str();
  app.add_option("--idle-exit", idle_exit, "Stop after this long with no job")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e9).description(""));
  app.set_version_flag("--version", std::string("vixserver ") + vix::Version() + ", build " + vix::BuildId());
  app.footer("Example:\n  vixserver --data ~/vix-data --listen 127.0.0.1:7700 --workers 4");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongCall;
  }

  const absl::StatusOr<vix::Address> address = vix::Address::Parse(listen);
  if (!address.ok()) return Exit(kWrongCall, address.status().message());
  if (!address->IsLocal()) {
    return Exit(kWrongCall,
                "Whoever can reach the server can use it, so --listen takes only 127.0.0.1:PORT, "
                "[::1]:PORT, localhost:PORT or unix:PATH.");
  }

  spdlog::set_default_logger(spdlog::stderr_logger_mt("server"));
  const absl::Status served = vix::Serve(
      {.data = data, .address = *address, .workers = workers, .idle_exit = std::chrono::duration<double>(idle_exit)});
  return served.ok() ? 0 : Exit(kFailed, served.message());
} catch (const std::exception& error) {
  return Exit(kFailed, error.what());
}
