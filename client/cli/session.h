#pragma once

#include <array>
#include <mutex>
#include <string>

#include "client/batch/engine.h"
#include "client/cli/arguments.h"
#include "client/cli/report.h"
#include "platform/signals.h"

namespace vix {

enum ExitCode : uint8_t { kDone = 0, kFailed = 1, kWrongCall = 2 };

struct Session;

// Decides what becomes of a command's work when a signal ends it. Make it before any other thread.
class Interruption {
 public:
  explicit Interruption(Session& session) : session_(session) {}

  // Makes Ctrl-C cancel that job, or that batch. An empty id undoes it.
  void OwnJob(const std::string& id);
  void OwnBatch(const std::string& id);

 private:
  void OnSignal(int signal);
  std::string CancelOwn() const;

  Session& session_;
  std::mutex mutex_;  // Guards these two.
  std::string own_job_;
  std::string own_batch_;
  StopSignals signals_{[this](int signal) { OnSignal(signal); }};
};

// What a command works with. A command returns an exit code once it has reported, and a failure if it has not.
struct Session {
  // Returns channel.method(arguments...), through the server's restarts.
  template <typename Method, typename... Arguments>
  auto Ask(Method method, const Arguments&... arguments) {
    return connection.Call([&](Channel& channel) { return (channel.*method)(arguments...); });
  }

  const Invocation& invocation;
  Connection& connection;
  Terminal& terminal;
  Report& report;
  v1::Job& job;  // What is known of the command's one job, for the report of a failure.
  std::array<Replacement, kBatchSenders + kBatchWriters> replacements;
  Interruption interruption{*this};
};

}  // namespace vix
