#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/log.h"
#include "platform/process.h"
#include "platform/signals.h"
#include "platform/sizes.h"
#include "platform/usage/describe.h"
#include "proto/build_id.h"
#include "worker/supervisor/allotment.h"
#include "worker/supervisor/work.h"

namespace vix {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

// The flags that are not yet options as they stand.
struct Flags {
  std::string server;
  std::string token_file;
  std::string authority_file;
  int64_t memory_limit_mib = 0;
  std::string cache;
  double idle_exit = 0;
  std::optional<double> drain_timeout;
  std::string log_format = "text";
  pid_t parent = 0;
  std::string blobs;
};

// Empty for a user with no home.
std::filesystem::path DefaultCache() {
  for (const auto& [variable, rest] : {std::pair("XDG_CACHE_HOME", "vix/blobs"), {"HOME", ".cache/vix/blobs"}}) {
    if (const std::filesystem::path folder = EnvironmentVariable(variable); folder.is_absolute()) return folder / rest;
  }
  return {};
}

void AddFlags(CLI::App& app, Flags& flags, WorkerOptions& options) {
  const auto add = [&](const char* name, const char* value_name, auto& value, const char* help) {
    return app.add_option(name, value, help)->type_name(value_name);
  };
  const auto range = [](auto least, auto most) { return CLI::Range(least, most).description(""); };
  // Unlike a range, this refuses "nan".
  const CLI::Validator seconds(
      [](const std::string& text) {
        double value = 0;
        return absl::SimpleAtod(text, &value) && value >= 0 && value <= 1e9 ? "" : "give from 0 to 1e9 seconds";
      },
      "");
  add("--server", "HOST:PORT|unix:PATH", flags.server, "The server to work for")->envname("VIX_SERVER")->required();
  add("--token-file", "FILE", flags.token_file, "Holds a worker's token (default: $VIX_TOKEN or $VIX_TOKEN_FILE)");
  add("--ca", "FILE", flags.authority_file, "The server's certificate, or one that signed it (default: $VIX_CA)");
  add("--name", "NAME", options.name, "This worker's name in lists and logs (default: HOST:PID)");
  add("--host", "NAME", options.host, "Its host's name, by which a failing host is set aside (default: the system's)");
  add("--cores", "N", options.cores, "Threads for a job that names no number (default: all that it may use)")
      ->check(range(1, 1024));
  add("--memory-limit", "MIB", flags.memory_limit_mib,
      "Fail a job once it holds this much (default: 3/4 of what it may use)")
      ->check(range(1, 1 << 24));
  add("--cache", "DIR", flags.cache, "Keep inputs here; workers may share it (default: ~/.cache/vix/blobs)");
  add("--cache-size", "SIZE", options.cache_bytes, "The most that the cache holds; 0 keeps nothing (default: 10GiB)")
      ->transform(CLI::Validator(SizeInBytes(/*least=*/0), ""));
  add("--idle-exit", "SECONDS", flags.idle_exit, "Leave after this long with nothing to do (default: never)")
      ->check(seconds);
  add("--drain-timeout", "SECONDS", flags.drain_timeout, "Give the job back this long after SIGTERM (default: never)")
      ->check(seconds);
  app.add_flag("--scans-only", options.scans_only, "Run no job, and scan sources only while no other worker can");
  add("--log-format", "text|json", flags.log_format, "How to log, on standard error")
      ->check(CLI::IsMember({"text", "json"}).description(""));
  add("--parent", "PID", flags.parent, "End with this process, which started the worker");
  add("--blobs", "DIR", flags.blobs, "Read and write the server's blobs in place, in this folder of its data")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  app.set_version_flag("--version", absl::StrCat("vixworker ", Version(), ", build ", BuildId()));
  app.footer("Example:\n  vixworker --server farm.example:7700 --token-file worker.token --ca certificate.pem");
}

absl::Status Apply(const Flags& flags, WorkerOptions& options) {
  VIX_ASSIGN_OR_RETURN(options.server, Address::Parse(flags.server));
  VIX_ASSIGN_OR_RETURN(options.credentials, LoadCredentials(flags.token_file, flags.authority_file));
  if (options.name.empty()) options.name = absl::StrCat(options.host, ":", getpid());
  options.memory_limit_bytes = flags.memory_limit_mib << 20;
  options.cache = flags.cache.empty() ? DefaultCache() : std::filesystem::path(flags.cache);
  if (flags.idle_exit > 0) options.idle_exit = Departure::Seconds(flags.idle_exit);
  if (flags.drain_timeout) options.drain_timeout = Departure::Seconds(*flags.drain_timeout);
  if (flags.blobs.empty()) return absl::OkStatus();
  VIX_ASSIGN_OR_RETURN(options.store, BlobStore::Open(flags.blobs));
  return absl::OkStatus();
}

// A server's own worker has no need to drain: the server does that, and signals end it as they would any program.
absl::Status WorkUntilSignalled(const WorkerOptions& options, bool drains) {
  if (drains) {
    // Before the departure starts its thread.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  }
  Departure departure(options.idle_exit, options.drain_timeout);
  std::optional<StopSignals> signals;
  if (drains) {
    signals.emplace([&departure, first = true](int signal) mutable {
      if (signal == SIGINT) return departure.Halt("SIGINT");
      if (std::exchange(first, false)) return departure.Drain("SIGTERM");
      departure.Halt("a second SIGTERM");
    });
  }
  LogInfo("started", {{"name", options.name},
                      {"build", BuildId()},
                      {"cores", options.cores},
                      {"memory_bytes", options.memory_limit_bytes}});
  return Work(options, departure);
}

int Exit(int code, absl::string_view message) {
  std::cerr << "vixworker: " << message << '\n';
  return code;
}

int Main(int argc, char** argv) {
  const Allotment allotment = OwnAllotment();
  // The last quarter is for the worker, a scan, the job's files in memory, and any server.
  Flags flags = {.memory_limit_mib = std::max<int64_t>((allotment.memory_bytes / 4 * 3) >> 20, 1)};
  WorkerOptions options = {.host = HostName(), .cores = allotment.cores};
  CLI::App app("Takes jobs from a Vix server, and runs each in a sandboxed process of its own.", "vixworker");
  AddFlags(app, flags, options);
  if (const auto text = DescribeProgram(app, {argv + 1, argv + argc}))
    return std::cout << *text << std::flush ? 0 : kFailed;
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongCall;
  }
  if (const absl::Status applied = Apply(flags, options); !applied.ok())
    return Exit(absl::IsInvalidArgument(applied) ? kWrongCall : kFailed, applied.message());
  if (flags.parent != 0) {
    DieWithParent();
    if (getppid() != flags.parent) return Exit(kFailed, "--parent is not this worker's parent, or has ended.");
  }

  StartLog("vixworker", flags.log_format == "json" ? LogFormat::kJson : LogFormat::kText);
  const absl::Status worked = WorkUntilSignalled(options, /*drains=*/flags.parent == 0);
  if (!worked.ok()) {
    LogError("refused", {{"cause", worked.message()}});
    return kFailed;
  }
  LogInfo("left");
  return 0;
}

}  // namespace
}  // namespace vix

int main(int argc, char** argv) try { return vix::Main(argc, argv); } catch (const std::exception& error) {
  return vix::Exit(vix::kFailed, error.what());
}
