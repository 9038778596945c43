#include "server/api/admin.h"

#include <unistd.h>

#include <thread>

#include "kernel/base/status_macros.h"
#include "proto/build_id.h"
#include "server/access/gate.h"

namespace vix::api {
namespace {

constexpr std::chrono::seconds kWorkersJoinWithin(2);

}  // namespace

v1::Server GetServer() {
  v1::Server server;
  server.set_version(Version());
  server.set_build_id(BuildId());
  server.set_pid(getpid());
  return server;
}

absl::StatusOr<v1::ListWorkersResponse> ListWorkers(const ApiCall& call) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kMonitor));
  const Backend& backend = call.backend;
  // A client that has just started the server would otherwise be told that it has no workers.
  while (true) {
    v1::ListWorkersResponse list = backend.scheduler.Measure(call.caller).workers;
    if (list.workers_size() >= backend.own_workers) return list;
    if (std::chrono::steady_clock::now() > backend.start + kWorkersJoinWithin) return list;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

absl::StatusOr<v1::Queue> GetQueue(const ApiCall& call) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kMonitor));
  return call.backend.scheduler.Measure(call.caller).queue;
}

absl::StatusOr<v1::Cache> GetCache(const ApiCall& call) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kMonitor));
  return call.backend.cache.Measure();
}

absl::StatusOr<std::string> GetMetrics(const ApiCall& call) {
  VIX_ASSIGN_OR_RETURN(const v1::Cache cache, GetCache(call));
  return call.backend.metrics.Text(call.backend.scheduler.Measure(), cache);
}

absl::StatusOr<v1::Queue> PauseQueue(const ApiCall& call, bool paused) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kAdmin));
  VIX_RETURN_IF_ERROR(call.backend.scheduler.Pause(paused));
  VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  return GetQueue(call);
}

absl::StatusOr<v1::ListWorkersResponse> DrainWorkers(const ApiCall& call, const v1::DrainWorkersRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kAdmin));
  VIX_RETURN_IF_ERROR(call.backend.scheduler.DrainWorkers(request.name(), !request.resume()));
  VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  const Load load = call.backend.scheduler.Measure();
  v1::ListWorkersResponse named;
  for (const v1::Worker& worker : load.workers.workers()) {
    if (worker.name() == request.name() || worker.host() == request.name()) *named.add_workers() = worker;
  }
  return named;
}

absl::StatusOr<v1::Verification> VerifyCache(const ApiCall& call) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kAdmin));
  return call.backend.cache.Verify(call.waits);
}

absl::StatusOr<v1::Freed> PruneCache(const ApiCall& call, const v1::PruneCacheRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kAdmin));
  VIX_RETURN_IF_ERROR(call.backend.cache.Adopt({}));
  return call.backend.cache.Prune(request);
}

absl::Status Shutdown(const ApiCall& call, bool drain) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kAdmin));
  drain ? call.backend.scheduler.Drain() : call.backend.stop();
  return absl::OkStatus();
}

}  // namespace vix::api
