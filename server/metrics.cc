#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <atomic>

#include "proto/build_id.h"
#include "proto/json/names.h"
#include "proto/settings/schema.h"

namespace vix {

struct Metrics::Series {
  template <typename Type>
  using Family = prometheus::Family<Type>;

  Family<prometheus::Counter>& Counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<prometheus::Gauge>& Gauges(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  }
  prometheus::Histogram& Times(const char* name, const char* help) {
    const prometheus::Histogram::BucketBoundaries seconds = {0.001, 0.005, 0.01, 0.05, 0.1,  0.5, 1,
                                                             5,     15,    60,   300,  1800, 7200};
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, seconds);
  }

  prometheus::Registry registry;
  Family<prometheus::Counter>& accepted = Counters("vix_jobs_accepted_total", "Jobs accepted");
  Family<prometheus::Counter>& ended = Counters("vix_jobs_ended_total", "Jobs ended, with ok or their error's code");
  prometheus::Counter& refused = Counters("vix_submissions_refused_total", "Submissions to a full queue").Add({});
  prometheus::Counter& lost = Counters("vix_leases_lost_total", "Runs whose worker went away").Add({});
  prometheus::Counter& evicted = Counters("vix_evicted_bytes_total", "Bytes evicted or pruned").Add({});
  prometheus::Histogram& submit = Times("vix_submit_seconds", "Time to answer one Submit call");
  prometheus::Histogram& wait = Times("vix_wait_seconds", "Time that a run spent in the queue");
  prometheus::Histogram& run = Times("vix_run_seconds", "Time that a run spent with its worker");

  Family<prometheus::Gauge>& jobs = Gauges("vix_queue_jobs", "Jobs that have not ended");
  Family<prometheus::Gauge>& workers = Gauges("vix_workers", "Connected workers");
  prometheus::Gauge& paused = Gauges("vix_queue_paused", "1 while the queue is paused").Add({});
  prometheus::Gauge& wanted = Gauges("vix_wanted_workers", "Workers that could be kept busy").Add({});
  prometheus::Gauge& bytes = Gauges("vix_cache_bytes", "Size of all blobs").Add({});
  prometheus::Gauge& limit = Gauges("vix_cache_limit_bytes", "Size past which blobs are evicted").Add({});
  prometheus::Gauge& free = Gauges("vix_disk_free_bytes", "Room on the data folder's disk").Add({});

  std::atomic<int64_t> hits = 0;
  std::atomic<int64_t> misses = 0;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  series_->Gauges("vix_build_info", "The server's build").Add({{"version", Version()}, {"build", BuildId()}}).Set(1);
}

Metrics::~Metrics() = default;

void Metrics::Submitted(Seconds took) { series_->submit.Observe(took.count()); }
void Metrics::Refused() { series_->refused.Increment(); }
void Metrics::Started(Seconds waited) { series_->wait.Observe(waited.count()); }
void Metrics::Ran(Seconds took) { series_->run.Observe(took.count()); }
void Metrics::LostLease() { series_->lost.Increment(); }
void Metrics::Evicted(int64_t bytes) { series_->evicted.Increment(static_cast<double>(bytes)); }

void Metrics::Accepted(const std::string& kind, bool cached) {
  series_->accepted.Add({{"kind", kind}, {"cached", cached ? "true" : "false"}}).Increment();
  ++(cached ? series_->hits : series_->misses);
}

void Metrics::Ended(const std::string& kind, const v1::Outcome& outcome) {
  series_->ended.Add({{"kind", kind}, {"code", CodeName(outcome)}}).Increment();
}

int64_t Metrics::hits() const { return series_->hits; }
int64_t Metrics::misses() const { return series_->misses; }

std::string Metrics::Text(const Load& load, const v1::Cache& cache) {
  const auto set = [](prometheus::Gauge& gauge, int64_t value) { gauge.Set(static_cast<double>(value)); };
  const auto& workers = load.workers.workers();
  const pb::EnumDescriptor& states = *v1::WorkerState_descriptor();
  for (int i = 1; i < states.value_count(); ++i) {
    set(series_->workers.Add({{"state", ShortName(*states.value(i))}}),
        std::ranges::count(workers, states.value(i)->number(), &v1::Worker::state));
  }
  set(series_->jobs.Add({{"state", "queued"}}), load.queue.queued());
  set(series_->jobs.Add({{"state", "running"}}), load.queue.running());
  set(series_->paused, load.queue.paused() ? 1 : 0);
  const auto is_busy = [](const v1::Worker& worker) { return !worker.job_ids().empty(); };
  set(series_->wanted, load.waiting_runs + load.waiting_scans + std::ranges::count_if(workers, is_busy));
  set(series_->bytes, cache.bytes());
  set(series_->limit, cache.limit_bytes());
  set(series_->free, cache.disk_free_bytes());
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace vix
