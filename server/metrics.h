#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "server/load.h"

namespace vix {

// What Prometheus scrapes; docs/operations.md lists it. No label holds a user's text. Any thread may call.
class Metrics {
 public:
  using Seconds = std::chrono::duration<double>;

  Metrics();
  ~Metrics();

  void Submitted(Seconds took);
  void Refused();
  void Accepted(const std::string& kind, bool cached);
  void Started(Seconds waited);
  void Ran(Seconds took);
  void Ended(const std::string& kind, const v1::Outcome& outcome);
  void LostLease();
  void Evicted(int64_t bytes);

  int64_t hits() const;
  int64_t misses() const;

  // In Prometheus's text format, with the gauges as given.
  std::string Text(const Load& load, const v1::Cache& cache);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace vix
