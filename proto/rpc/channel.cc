#include "proto/rpc/channel.h"

#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>

#include <chrono>
#include <functional>
#include <mutex>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "proto/rpc/deadlock_check.h"
#include "proto/rpc/keepalive.h"
#include "vix/v1/service.grpc.pb.h"

namespace vix {
namespace {

// GetServer does no work, so a server that takes this long over it is not going to answer.
constexpr std::chrono::seconds kGreetingDeadline(10);

// A resumed upload may find that another took its place, or that the part which the server kept was damaged.
constexpr int kUploadTries = 3;
// A blob this small is cheaper to send than to ask about.
constexpr int64_t kCheaperToSend = int64_t{64} << 10;

// Otherwise gRPC stops its threads with the last channel, which takes a tenth of the time of a small job.
void KeepGrpcRunning() {
  static std::once_flag started;
  std::call_once(started, grpc_init);
}

template <typename Request>
Request About(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

}  // namespace

// One RPC.
class Channel::Call {
 public:
  explicit Call(const Channel& channel, const std::stop_token& stop = {})
      : address_(channel.address_), stop_(stop), cancel_(stop, [this] { context_.TryCancel(); }) {
    const Credentials& credentials = channel.credentials_;
    if (!credentials.token.empty()) context_.AddMetadata(kTokenHeader, kTokenScheme + credentials.token);
    if (!credentials.client.empty()) context_.AddMetadata(kClientHeader, credentials.client);
  }

  grpc::ClientContext* context() { return &context_; }

  absl::Status Finish(const grpc::Status& status) const {
    // A server that shuts down cancels its calls.
    const bool lost = status.error_code() == grpc::UNAVAILABLE || status.error_code() == grpc::DEADLINE_EXCEEDED ||
                      (status.error_code() == grpc::CANCELLED && !stop_.stop_requested());
    if (lost && absl::StrContains(status.error_message(), "Ssl handshake failed")) {
      return absl::UnavailableError(absl::StrCat("TLS failed with ", address_.ToString(),
                                                 ". Give --ca the certificate that the server shows for that name."));
    }
    if (lost) return absl::UnavailableError("No server answers at " + address_.ToString() + ".");
    return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(Stub& stub,
                                 grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                                 const Request& request) {
    Response response;
    VIX_RETURN_IF_ERROR(Finish((stub.*method)(&context_, request, &response)));
    return response;
  }

  template <typename Response>
  absl::Status ReadAll(std::unique_ptr<grpc::ClientReader<Response>> stream,
                       std::type_identity_t<absl::FunctionRef<absl::Status(const Response&)>> take) {
    Response response;
    absl::Status taken;
    while (taken.ok() && stream->Read(&response)) taken = take(response);
    if (!taken.ok()) context_.TryCancel();
    taken.Update(Finish(stream->Finish()));
    return taken;
  }

 private:
  const Address& address_;
  std::stop_token stop_;
  grpc::ClientContext context_;
  std::stop_callback<std::function<void()>> cancel_;
};

struct Channel::Stubs {
  explicit Stubs(const std::shared_ptr<grpc::Channel>& channel)
      : jobs(channel), batches(channel), blobs(channel), admin(channel), dispatch(channel) {}

  v1::Jobs::Stub jobs;
  v1::Batches::Stub batches;
  v1::Blobs::Stub blobs;
  v1::Admin::Stub admin;
  v1::Dispatch::Stub dispatch;
};

absl::StatusOr<std::unique_ptr<Channel>> Channel::Open(const Address& address, const Credentials& credentials) {
  absl::StatusOr<Route> route = Route::To(address);
  if (!route.ok()) return absl::UnavailableError("No server answers at " + address.ToString() + ".");
  return std::unique_ptr<Channel>(new Channel(address, *std::move(route), credentials));
}

Channel::Channel(Address address, Route route, Credentials credentials)
    : address_(std::move(address)), route_(std::move(route)), credentials_(std::move(credentials)) {
  KeepGrpcRunning();
  SkipDeadlockCheck();
  grpc::ChannelArguments arguments;
  // Otherwise a new channel would inherit an old one's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  const bool plain = address_.is_socket() || (address_.IsLocal() && credentials_.authority.empty());
  // A failed handshake is told by the call's status, once.
  if (!plain) gpr_set_log_function([](gpr_log_func_args* /*entry*/) {});
  const auto security =
      plain ? grpc::InsecureChannelCredentials() : grpc::SslCredentials({.pem_root_certs = credentials_.authority});
  stubs_ = std::make_unique<Stubs>(grpc::CreateCustomChannel(route_.target(), security, arguments));
}

Channel::~Channel() = default;

absl::StatusOr<v1::SubmitResponse> Channel::Submit(const v1::SubmitRequest& request) {
  return Call(*this).Unary(stubs_->jobs, &v1::Jobs::Stub::Submit, request);
}

absl::StatusOr<v1::Job> Channel::GetJob(const std::string& id) {
  return Call(*this).Unary(stubs_->jobs, &v1::Jobs::Stub::GetJob, About<v1::GetJobRequest>(id));
}

absl::Status Channel::WatchJob(const std::string& id, absl::FunctionRef<void(const v1::Job&)> see) {
  Call call(*this);
  return call.ReadAll(stubs_->jobs.WatchJob(call.context(), About<v1::WatchJobRequest>(id)), [&](const v1::Job& job) {
    see(job);
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::ListJobsResponse> Channel::ListJobs(const v1::ListJobsRequest& request) {
  return Call(*this).Unary(stubs_->jobs, &v1::Jobs::Stub::ListJobs, request);
}

absl::StatusOr<v1::Job> Channel::CancelJob(const std::string& id) {
  return Call(*this).Unary(stubs_->jobs, &v1::Jobs::Stub::CancelJob, About<v1::CancelJobRequest>(id));
}

absl::StatusOr<v1::Freed> Channel::DeleteJob(const std::string& id) {
  return Call(*this).Unary(stubs_->jobs, &v1::Jobs::Stub::DeleteJob, About<v1::DeleteJobRequest>(id));
}

absl::StatusOr<v1::Log> Channel::GetLog(const std::string& id) {
  return Call(*this).Unary(stubs_->jobs, &v1::Jobs::Stub::GetLog, About<v1::GetLogRequest>(id));
}

absl::StatusOr<v1::Batch> Channel::CreateBatch(const v1::CreateBatchRequest& request) {
  return Call(*this).Unary(stubs_->batches, &v1::Batches::Stub::CreateBatch, request);
}

absl::StatusOr<v1::Batch> Channel::GetBatch(const std::string& id) {
  return Call(*this).Unary(stubs_->batches, &v1::Batches::Stub::GetBatch, About<v1::BatchRequest>(id));
}

absl::Status Channel::WatchBatch(const v1::WatchBatchRequest& request,
                                 absl::FunctionRef<bool(const v1::BatchNews&)> see, const std::stop_token& stop) {
  Call call(*this, stop);
  bool wanted = true;
  absl::Status ended =
      call.ReadAll(stubs_->batches.WatchBatch(call.context(), request), [&](const v1::BatchNews& news) {
        wanted = see(news);
        return wanted ? absl::OkStatus() : absl::CancelledError("The caller has seen enough.");
      });
  return wanted ? ended : absl::OkStatus();
}

absl::StatusOr<v1::ListBatchesResponse> Channel::ListBatches(const v1::ListBatchesRequest& request) {
  return Call(*this).Unary(stubs_->batches, &v1::Batches::Stub::ListBatches, request);
}

absl::StatusOr<v1::Batch> Channel::CancelBatch(const std::string& id) {
  return Call(*this).Unary(stubs_->batches, &v1::Batches::Stub::CancelBatch, About<v1::BatchRequest>(id));
}

absl::StatusOr<v1::Batch> Channel::RetryBatch(const std::string& id) {
  return Call(*this).Unary(stubs_->batches, &v1::Batches::Stub::RetryBatch, About<v1::BatchRequest>(id));
}

absl::Status Channel::Upload(const Digest& digest, const File& file, int64_t offset, const std::stop_token& stop) {
  if (digest.size <= kCheaperToSend) return UploadFrom(0, digest, file, offset, stop);
  v1::QueryUploadRequest query;
  *query.mutable_digest() = ToProto(digest);
  for (int tries = 1;; ++tries) {
    VIX_ASSIGN_OR_RETURN(const v1::UploadState state,
                         Call(*this, stop).Unary(stubs_->blobs, &v1::Blobs::Stub::QueryUpload, query));
    if (state.complete()) return absl::OkStatus();
    absl::Status sent = UploadFrom(state.offset(), digest, file, offset, stop);
    const bool may_pass = state.offset() > 0 && (absl::IsAborted(sent) || absl::IsDataLoss(sent));
    if (!may_pass || tries == kUploadTries) return sent;
  }
}

absl::Status Channel::UploadFrom(int64_t start, const Digest& digest, const File& file, int64_t offset,
                                 const std::stop_token& stop) {
  Call call(*this, stop);
  call.context()->set_initial_metadata_corked(true);
  v1::UploadState state;
  const auto stream = stubs_->blobs.Upload(call.context(), &state);
  v1::UploadRequest message;
  *message.mutable_digest() = ToProto(digest);
  message.set_offset(start);
  // Each message waits for the next chunk, so that the last can end the stream, and a small blob takes just one.
  absl::Status read = file.Read({offset + start, digest.size - start}, [&](std::string_view chunk) {
    if (!message.data().empty()) {
      if (!stream->Write(message)) return absl::AbortedError("The server closed the upload.");
      message.Clear();
    }
    message.mutable_data()->assign(chunk);
    return absl::OkStatus();
  });
  stream->WriteLast(message, {});
  VIX_RETURN_IF_ERROR(call.Finish(stream->Finish()));
  // A server that has the blob already closes the upload early.
  return state.complete() ? absl::OkStatus() : read;
}

absl::Status Channel::Download(const v1::DownloadRequest& request, ChunkSink sink, const std::stop_token& stop) {
  Call call(*this, stop);
  return call.ReadAll(stubs_->blobs.Download(call.context(), request),
                      [&](const v1::DownloadResponse& chunk) { return sink(chunk.data()); });
}

absl::StatusOr<v1::Server> Channel::GetServer() {
  Call call(*this);
  call.context()->set_deadline(std::chrono::system_clock::now() + kGreetingDeadline);
  return call.Unary(stubs_->admin, &v1::Admin::Stub::GetServer, v1::GetServerRequest());
}

absl::StatusOr<v1::ListWorkersResponse> Channel::ListWorkers() {
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::ListWorkers, v1::ListWorkersRequest());
}

absl::StatusOr<v1::Queue> Channel::GetQueue() {
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::GetQueue, v1::GetQueueRequest());
}

absl::StatusOr<v1::Cache> Channel::GetCache() {
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::GetCache, v1::GetCacheRequest());
}

absl::StatusOr<v1::Queue> Channel::PauseQueue(bool paused) {
  v1::PauseQueueRequest request;
  request.set_paused(paused);
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::PauseQueue, request);
}

absl::StatusOr<v1::ListWorkersResponse> Channel::DrainWorkers(const v1::DrainWorkersRequest& request) {
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::DrainWorkers, request);
}

absl::StatusOr<v1::Verification> Channel::VerifyCache() {
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::VerifyCache, v1::VerifyCacheRequest());
}

absl::StatusOr<v1::Freed> Channel::PruneCache(const v1::PruneCacheRequest& request) {
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::PruneCache, request);
}

absl::Status Channel::Shutdown(bool drain) {
  v1::ShutdownRequest request;
  request.set_drain(drain);
  return Call(*this).Unary(stubs_->admin, &v1::Admin::Stub::Shutdown, request).status();
}

absl::Status Channel::Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> obey,
                             const std::stop_token& stop) {
  Call call(*this, stop);
  return call.ReadAll(stubs_->dispatch.Attend(call.context(), worker), [&](const v1::Order& order) {
    obey(order);
    return absl::OkStatus();
  });
}

absl::Status Channel::Heartbeat(const v1::HeartbeatRequest& request, const std::stop_token& stop) {
  return Call(*this, stop).Unary(stubs_->dispatch, &v1::Dispatch::Stub::Heartbeat, request).status();
}

absl::Status Channel::Report(const v1::ReportRequest& request, const std::stop_token& stop) {
  return Call(*this, stop).Unary(stubs_->dispatch, &v1::Dispatch::Stub::Report, request).status();
}

absl::Status Channel::Complete(const v1::CompleteRequest& request, const std::stop_token& stop) {
  return Call(*this, stop).Unary(stubs_->dispatch, &v1::Dispatch::Stub::Complete, request).status();
}

}  // namespace vix
