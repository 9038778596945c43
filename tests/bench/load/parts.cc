#include "tests/bench/load/parts.h"

#include <iostream>
#include <list>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "tests/bench/load/stand_in.h"

namespace vix::load {
namespace {

using absl::StrCat;
using absl::StrFormat;

constexpr double kMegabyte = 1e6;
constexpr int kCachedKeys = 100;
constexpr int kSoakSamples = 10;

// Runs one import to its end, and fails unless the cache answered it or not as `hit` says.
absl::Status Import(Channel& server, const harness::Model& model, int64_t variant, bool hit, bool download) {
  VIX_ASSIGN_OR_RETURN(const v1::Job job, SubmitAndWait(server, ImportRequest(model, variant), model));
  if (job.cached() != hit) return absl::InternalError(hit ? "A repeated job missed the cache." : "A new job hit it.");
  return download ? FetchAll(server, job) : absl::OkStatus();
}

void FillCache(const Site& site, const harness::Model& model, int keys) {
  std::atomic<int> key = 0;
  Drive(site, {.clients = 4, .most = keys},
        [&](Channel& server, int64_t) { return Import(server, model, -key++, /*hit=*/false, /*download=*/true); });
}

absl::Status Enqueue(Channel& server, int64_t number) {
  static const harness::Model model = TinyModel(0);
  VIX_ASSIGN_OR_RETURN(const v1::SubmitResponse response, server.Submit(ImportRequest(model, number)));
  if (response.has_job() && !response.job().cached()) return absl::OkStatus();
  return absl::InternalError("A job was not queued: " + response.ShortDebugString());
}

void PrintServer(const Site& site) {
  const Usage usage = UsageOf(site.server_pid());
  std::cout << StrFormat("    %d jobs queued; the server has %.0f MB resident and %d threads\n",
                         site.Connect()->GetQueue().value().queued(), usage.resident_bytes / kMegabyte, usage.threads);
}

void MeasureDispatch(const Site& site, const LoadOptions& options) {
  const std::unique_ptr<Channel> admin = site.Connect();
  StandInWork work = {.build_id = admin->GetServer().value().build_id(), .job_ms = 1000};
  std::list<StandIn> stand_ins;
  for (int i = 0; i < options.connected; ++i) stand_ins.emplace_back(site.Connect(), StrCat("stand-in-", i), work);
  site.AwaitWorkers(options.connected);
  admin->PauseQueue(false).value();
  for (const int job_ms : {1000, 0}) {
    work.job_ms = job_ms;
    const int64_t before = work.completed;
    const Measured measured = Drive(site, {options.clients, options.seconds}, Enqueue);
    PrintRow(StrFormat("With %d stand-ins whose jobs take %d ms", options.connected, job_ms), measured);
    std::cout << StrFormat("    They completed %.0f jobs a second\n", (work.completed - before) / measured.seconds);
    site.AwaitWorkers(options.connected);
    PrintServer(site);
  }
}

// New sources, new settings and repeats. So small a cache may drop an artefact before it is fetched.
absl::Status MixedJob(Channel& server, int64_t number) {
  const harness::Model model = TinyModel(number / 4, 32 << 10);
  v1::SubmitRequest request = ImportRequest(model, number / 2);
  request.set_job_id(StrCat("soak-", number));
  while (true) {
    VIX_ASSIGN_OR_RETURN(const v1::Job job, SubmitAndWait(server, request, model));
    if (absl::Status fetched = FetchAll(server, job); !absl::IsDataLoss(fetched)) return fetched;
  }
}

}  // namespace

void MeasureHits(const LoadOptions& options) {
  Site site;
  site.SetWorkers(options.workers);
  const harness::Model model = TinyModel(0);
  FillCache(site, model, kCachedKeys);
  PrintHeading(StrFormat("Cache hits on %d keys, %d clients", kCachedKeys, options.clients));
  for (const bool download : {false, true}) {
    const auto hit = [&](Channel& server, int64_t number) {
      return Import(server, model, -(number % kCachedKeys), /*hit=*/true, download);
    };
    PrintRow(download ? "With the artefact downloaded" : "Until the job is answered",
             Drive(site, {options.clients, options.seconds}, hit));
  }
}

void MeasureJobs(const LoadOptions& options) {
  Site site;
  site.SetWorkers(options.workers);
  FillCache(site, TinyModel(0), 1);
  PrintHeading(StrFormat("Tiny imports, downloaded: %d clients, %d workers", options.clients, options.workers));
  for (const bool new_source : {false, true}) {
    const auto job = [&](Channel& server, int64_t number) {
      return Import(server, TinyModel(new_source ? number : 0), number, /*hit=*/false, /*download=*/true);
    };
    PrintRow(new_source ? "Each with a new source, uploaded and scanned" : "Each with a new setting",
             Drive(site, {options.clients, options.seconds}, job));
  }
}

void MeasureQueue(const LoadOptions& options) {
  Site site({"--queue-limit", "10000000"});
  site.SetWorkers(1);
  FillCache(site, TinyModel(0), 1);
  site.SetWorkers(0);
  site.Connect()->PauseQueue(true).value();

  PrintHeading(StrFormat("Submit to a long queue, %d clients", options.clients));
  PrintRow("While it fills", Drive(site, {.clients = options.clients, .most = options.queued}, Enqueue));
  PrintServer(site);

  const Clock::time_point killed = Clock::now();
  site.Restart();
  if (site.Connect()->GetQueue().value().queued() != options.queued) throw std::runtime_error("A restart lost jobs.");
  std::cout << StrFormat("  From kill -9 until the next server answers: %.2f s\n", SecondsSince(killed));
  PrintServer(site);

  site.SetWorkers(options.connected);
  PrintRow(StrFormat("Paused, with %d real workers", options.connected),
           Drive(site, {options.clients, options.seconds}, Enqueue));
  PrintServer(site);
  site.SetWorkers(0);
  MeasureDispatch(site, options);
}

void Soak(const LoadOptions& options) {
  // Jobs expire within one sample's time.
  const double sample_seconds = 60 * options.soak_minutes / kSoakSamples;
  Site site({"--cache-size", "16MiB", "--keep-jobs", StrFormat("%.9f", std::max(sample_seconds, 10.0) / 86400)});
  site.SetWorkers(options.workers, {"--cache-size", "4MiB"});
  std::cout << StrFormat("%-20s%10s%10s%12s%8s%12s%8s%12s\n", StrCat("Soak of ", options.soak_minutes, " min"), "Jobs",
                         "Kept", "Server", "Files", "A worker", "Files", "Data");
  size_t jobs = 0;
  for (int sample = 1; sample <= kSoakSamples; ++sample) {
    jobs += Drive(site, {options.clients, sample_seconds}, MixedJob).latencies.size();
    const Usage server = UsageOf(site.server_pid());
    const Usage worker = UsageOf(site.workers().front().pid());
    std::cout << StrFormat("  %-18s%10d%10d%9.1f MB%8d%9.1f MB%8d%9.1f MB",
                           StrFormat("After %.0f s", sample * sample_seconds), jobs,
                           site.Connect()->GetCache().value().jobs(), server.resident_bytes / kMegabyte,
                           server.descriptors, worker.resident_bytes / kMegabyte, worker.descriptors,
                           site.DataBytes() / kMegabyte)
              << std::endl;
  }
}

}  // namespace vix::load
