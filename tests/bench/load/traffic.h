// Clients that each make one call after another, and the jobs that they send.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/bench/load/site.h"

namespace vix::load {

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start);

struct Traffic {
  int clients = 0;  // Each has a thread, a connection and a name.
  double seconds = 1e6;
  int64_t most = INT64_MAX;  // Operations, in all.
};

struct Measured {
  double seconds = 0;
  std::vector<double> latencies;  // Of each operation, sorted.
  double server_cpu_seconds = 0;
  double worker_cpu_seconds = 0;  // Without their runners', which are forked from a process that lives on.
  double client_cpu_seconds = 0;  // All of this process's.

  double rate() const { return static_cast<double>(latencies.size()) / seconds; }
};

// No two operations of a process get the same number.
using Operation = std::function<absl::Status(Channel& server, int64_t number)>;

// Throws if an operation fails: a rate that counted failures would mean nothing.
Measured Drive(const Site& site, const Traffic& traffic, const Operation& operation);

void PrintHeading(const std::string& title);
void PrintRow(const std::string& name, const Measured& measured);

// A tetrahedron as OBJ, whose bytes differ with `variant`, after a comment of `padding` bytes.
harness::Model TinyModel(int64_t variant, size_t padding = 0);
// An import whose key and result differ with `variant`.
v1::SubmitRequest ImportRequest(const harness::Model& model, int64_t variant);

// Fails unless the job succeeds.
absl::StatusOr<v1::Job> SubmitAndWait(Channel& server, const v1::SubmitRequest& request, const harness::Model& model);
// Downloads each artefact, and checks it against its digest.
absl::Status FetchAll(Channel& server, const v1::Job& job);

}  // namespace vix::load
