// The parts of the load benchmark. Each starts a server of its own, prints a table, and throws if anything fails.
#pragma once

namespace vix::load {

struct LoadOptions {
  int clients = 16;
  double seconds = 5;  // For each row.
  int workers = 4;     // That run jobs.
  int queued = 100'000;
  int connected = 200;  // Workers beside the long queue.
  double soak_minutes = 10;
};

void MeasureHits(const LoadOptions& options);
void MeasureJobs(const LoadOptions& options);
void MeasureQueue(const LoadOptions& options);
void Soak(const LoadOptions& options);

}  // namespace vix::load
