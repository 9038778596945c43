#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "platform/address.h"
#include "platform/digest.h"
#include "proto/rpc/credentials.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The RPCs of service.proto as plain calls, which keeps gRPC's headers out of the client and the worker.
//
// Any thread may call. A call fails with kUnavailable if the server is not there or goes away; open a new Channel to
// try again. A call that takes a stop token ends with kCancelled soon after it is told to stop.
class Channel {
 public:
  // Speaks TLS if `credentials` have an authority, and to any address that is not local.
  static absl::StatusOr<std::unique_ptr<Channel>> Open(const Address& address, const Credentials& credentials = {});
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  absl::StatusOr<v1::SubmitResponse> Submit(const v1::SubmitRequest& request);
  absl::StatusOr<v1::Job> GetJob(const std::string& id);
  absl::Status WatchJob(const std::string& id, absl::FunctionRef<void(const v1::Job&)> see);
  absl::StatusOr<v1::ListJobsResponse> ListJobs(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::Job> CancelJob(const std::string& id);
  absl::StatusOr<v1::Freed> DeleteJob(const std::string& id);
  absl::StatusOr<v1::Log> GetLog(const std::string& id);

  absl::StatusOr<v1::Batch> CreateBatch(const v1::CreateBatchRequest& request);
  absl::StatusOr<v1::Batch> GetBatch(const std::string& id);
  // Ends well once `see` returns false.
  absl::Status WatchBatch(const v1::WatchBatchRequest& request, absl::FunctionRef<bool(const v1::BatchNews&)> see,
                          const std::stop_token& stop = {});
  absl::StatusOr<v1::ListBatchesResponse> ListBatches(const v1::ListBatchesRequest& request);
  absl::StatusOr<v1::Batch> CancelBatch(const std::string& id);
  absl::StatusOr<v1::Batch> RetryBatch(const std::string& id);

  // Sends what the server lacks of the blob that starts at `offset` in `file`.
  absl::Status Upload(const Digest& digest, const File& file, int64_t offset, const std::stop_token& stop = {});
  // Sends it from its byte `start` on, without asking.
  absl::Status UploadFrom(int64_t start, const Digest& digest, const File& file, int64_t offset,
                          const std::stop_token& stop);
  absl::Status Download(const v1::DownloadRequest& request, ChunkSink sink, const std::stop_token& stop = {});

  absl::StatusOr<v1::Server> GetServer();
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::StatusOr<v1::Queue> GetQueue();
  absl::StatusOr<v1::Cache> GetCache();
  absl::StatusOr<v1::Queue> PauseQueue(bool paused);
  absl::StatusOr<v1::ListWorkersResponse> DrainWorkers(const v1::DrainWorkersRequest& request);
  absl::StatusOr<v1::Verification> VerifyCache();
  absl::StatusOr<v1::Freed> PruneCache(const v1::PruneCacheRequest& request);
  absl::Status Shutdown(bool drain);

  absl::Status Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> obey,
                      const std::stop_token& stop);
  absl::Status Heartbeat(const v1::HeartbeatRequest& request, const std::stop_token& stop);
  absl::Status Report(const v1::ReportRequest& request, const std::stop_token& stop);
  absl::Status Complete(const v1::CompleteRequest& request, const std::stop_token& stop);

 private:
  class Call;
  struct Stubs;

  Channel(Address address, Route route, Credentials credentials);

  Address address_;
  Route route_;
  Credentials credentials_;
  std::unique_ptr<Stubs> stubs_;
};

}  // namespace vix
