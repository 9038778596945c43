#include "tests/bench/load/traffic.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"

namespace vix::load {
namespace {

void AddCpuSeconds(const Site& site, double sign, Measured& measured) {
  measured.server_cpu_seconds += sign * UsageOf(site.server_pid()).cpu_seconds;
  for (const harness::Daemon& worker : site.workers()) {
    measured.worker_cpu_seconds += sign * UsageOf(worker.pid()).cpu_seconds;
  }
  measured.client_cpu_seconds += sign * UsageOf(getpid()).cpu_seconds;
}

}  // namespace

double SecondsSince(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

Measured Drive(const Site& site, const Traffic& traffic, const Operation& operation) {
  static std::atomic<int64_t> next_number = 1;
  std::vector<std::unique_ptr<Channel>> channels;
  for (int i = 0; i < traffic.clients; ++i) channels.push_back(site.Connect(absl::StrCat("client-", i)));

  Measured measured;
  AddCpuSeconds(site, -1, measured);
  std::atomic<int64_t> left = traffic.most;
  const Clock::time_point start = Clock::now();
  const auto run_client = [&](Channel* server) {
    std::vector<double> latencies;
    while (SecondsSince(start) < traffic.seconds && left-- > 0) {
      const Clock::time_point sent = Clock::now();
      if (const absl::Status status = operation(*server, next_number++); !status.ok()) {
        left = 0;
        throw std::runtime_error(status.ToString());
      }
      latencies.push_back(SecondsSince(sent));
    }
    return latencies;
  };
  std::vector<std::future<std::vector<double>>> clients;
  for (const auto& channel : channels) clients.push_back(std::async(std::launch::async, run_client, channel.get()));
  for (auto& client : clients) std::ranges::copy(client.get(), std::back_inserter(measured.latencies));
  measured.seconds = SecondsSince(start);
  AddCpuSeconds(site, 1, measured);
  std::ranges::sort(measured.latencies);
  return measured;
}

void PrintHeading(const std::string& title) {
  std::cout << absl::StrFormat("%-52s%9s%11s%11s   %s\n", title, "A second", "Median", "99th",
                               "CPU ms each: server, workers, clients");
}

void PrintRow(const std::string& name, const Measured& measured) {
  const size_t count = measured.latencies.size();
  const auto percentile = [&](size_t percent) { return 1000 * measured.latencies.at(count * percent / 100); };
  const double each = 1000.0 / static_cast<double>(count);
  std::cout << absl::StrFormat("  %-50s%9.0f%8.1f ms%8.1f ms%22.2f%9.2f%9.2f", name, measured.rate(), percentile(50),
                               percentile(99), each * measured.server_cpu_seconds, each * measured.worker_cpu_seconds,
                               each * measured.client_cpu_seconds)
            << std::endl;
}

harness::Model TinyModel(int64_t variant, size_t padding) {
  return {absl::StrCat("# ", variant, std::string(padding, '.'),
                       "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")};
}

v1::SubmitRequest ImportRequest(const harness::Model& model, int64_t variant) {
  v1::SubmitRequest request = harness::RequestFor(model);
  v1::ImportSettings& settings = *request.mutable_request()->mutable_settings()->mutable_import();
  settings.mutable_placement()->set_height(1 + 1e-3 * static_cast<double>(variant));
  return request;
}

absl::StatusOr<v1::Job> SubmitAndWait(Channel& server, const v1::SubmitRequest& request, const harness::Model& model) {
  VIX_ASSIGN_OR_RETURN(v1::Job job, harness::SubmitModel(server, request, model));
  if (!harness::HasEnded(job)) VIX_RETURN_IF_ERROR(server.WatchJob(job.id(), [&](const v1::Job& now) { job = now; }));
  if (job.state() != v1::JOB_STATE_SUCCEEDED) return absl::InternalError(job.outcome().error().message());
  return job;
}

absl::Status FetchAll(Channel& server, const v1::Job& job) {
  for (const v1::Artefact& artefact : job.outcome().result().artefacts()) {
    VIX_ASSIGN_OR_RETURN(const std::string bytes, harness::DownloadArtefact(server, job.id(), artefact));
    if (DigestOf(bytes) != FromProto(artefact.digest())) return absl::DataLossError("An artefact arrived damaged.");
  }
  return absl::OkStatus();
}

}  // namespace vix::load
