#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "platform/address.h"
#include "platform/digest.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The RPCs of service.proto as plain calls, which keeps gRPC's headers out of the client and the worker.
//
// Any thread may call. A call fails with kUnavailable if the server is not there or goes away; open a new Channel to
// try again. A call that takes a stop token ends with kCancelled soon after it is told to stop.
class Channel {
 public:
  static absl::StatusOr<std::unique_ptr<Channel>> Open(const Address& address);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  absl::StatusOr<v1::SubmitResponse> Submit(const v1::SubmitRequest& request);
  absl::StatusOr<v1::Job> GetJob(const std::string& id);
  absl::Status WatchJob(const std::string& id, absl::FunctionRef<void(const v1::Job&)> see);
  absl::StatusOr<v1::ListJobsResponse> ListJobs(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::Job> CancelJob(const std::string& id);

  // Sends what the server lacks of the blob that starts at `offset` in `file`.
  absl::Status Upload(const Digest& digest, const File& file, int64_t offset, const std::stop_token& stop = {});
  absl::Status Download(const v1::DownloadRequest& request, ChunkSink sink, const std::stop_token& stop = {});

  absl::StatusOr<v1::Server> GetServer();
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::Status Shutdown(bool drain);

  absl::Status Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> obey,
                      const std::stop_token& stop);
  absl::Status Report(const v1::ReportRequest& request, const std::stop_token& stop);
  absl::Status Complete(const v1::CompleteRequest& request, const std::stop_token& stop);

 private:
  struct Stubs;

  Channel(Address address, Route route);
  absl::Status UploadFrom(int64_t start, const Digest& digest, const File& file, int64_t offset,
                          const std::stop_token& stop);

  Address address_;
  Route route_;
  std::unique_ptr<Stubs> stubs_;
};

}  // namespace vix
