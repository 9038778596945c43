#include "server/listener.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/build_id.h"
#include "proto/files.h"
#include "proto/rpc/keepalive.h"
#include "vix/v1/service.grpc.pb.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;
using Context = grpc::ServerContext;

// How long calls in flight get to finish when the server stops.
constexpr std::chrono::milliseconds kGrace(100);
constexpr std::chrono::seconds kWorkersJoinWithin(2);

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

template <typename Response>
grpc::Status Reply(absl::StatusOr<Response> answer, Response* response) {
  if (!answer.ok()) return ToGrpc(answer.status());
  *response = *std::move(answer);
  return grpc::Status::OK;
}

auto CallerWaits(const Context* context) {
  return [context] { return !context->IsCancelled(); };
}

absl::StatusOr<Digest> CheckedDigest(const v1::Digest& message) {
  if (Digest digest = FromProto(message); digest.IsWellFormed()) return digest;
  return absl::InvalidArgumentError("A digest is a size, and a SHA-256 in lower-case hexadecimal.");
}

class JobsService final : public v1::Jobs::Service {
 public:
  explicit JobsService(const Backend& backend) : intake_(backend.intake), scheduler_(backend.scheduler) {}

  grpc::Status Submit(Context* context, const v1::SubmitRequest* request, v1::SubmitResponse* response) override {
    return Reply(intake_.Submit(*request, CallerWaits(context)), response);
  }

  grpc::Status GetJob(Context* /*context*/, const v1::GetJobRequest* request, v1::Job* job) override {
    return Reply(scheduler_.Get(request->id()), job);
  }

  grpc::Status WatchJob(Context* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::Job>* stream) override {
    return ToGrpc(
        scheduler_.Watch(request->id(), [&](const v1::Job& job) { stream->Write(job); }, CallerWaits(context)));
  }

  grpc::Status ListJobs(Context* /*context*/, const v1::ListJobsRequest* request, v1::ListJobsResponse* page) override {
    return Reply(scheduler_.List(*request), page);
  }

  grpc::Status CancelJob(Context* /*context*/, const v1::CancelJobRequest* request, v1::Job* job) override {
    return Reply(scheduler_.Cancel(request->id()), job);
  }

 private:
  Intake& intake_;
  Scheduler& scheduler_;
};

class BlobsService final : public v1::Blobs::Service {
 public:
  explicit BlobsService(const Backend& backend) : blobs_(backend.blobs), scheduler_(backend.scheduler) {}

  grpc::Status QueryUpload(Context* /*context*/, const v1::QueryUploadRequest* request,
                           v1::UploadState* state) override {
    return Reply(Query(*request), state);
  }

  grpc::Status Upload(Context* /*context*/, grpc::ServerReader<v1::UploadRequest>* stream,
                      v1::UploadState* state) override {
    return Reply(Receive(*stream), state);
  }

  grpc::Status Download(Context* /*context*/, const v1::DownloadRequest* request,
                        grpc::ServerWriter<v1::DownloadResponse>* stream) override {
    return ToGrpc(Send(*request, *stream));
  }

 private:
  absl::StatusOr<v1::UploadState> Query(const v1::QueryUploadRequest& request) const {
    VIX_ASSIGN_OR_RETURN(const Digest digest, CheckedDigest(request.digest()));
    v1::UploadState state;
    // Verified, because the caller holds a sound copy that could replace a damaged one.
    state.set_complete(blobs_.OpenVerified(digest).ok());
    if (!state.complete()) state.set_offset(blobs_.ResumeOffset(digest));
    return state;
  }

  absl::StatusOr<v1::UploadState> Receive(grpc::ServerReader<v1::UploadRequest>& stream) const {
    v1::UploadRequest message;
    stream.Read(&message);
    VIX_ASSIGN_OR_RETURN(const Digest digest, CheckedDigest(message.digest()));
    VIX_ASSIGN_OR_RETURN(BlobUpload upload, blobs_.BeginUpload(digest, message.offset()));
    for (bool more = true; more; more = stream.Read(&message)) VIX_RETURN_IF_ERROR(upload.Append(message.data()));

    v1::UploadState state;
    if (upload.received() < digest.size) {
      state.set_offset(upload.received());
    } else {
      VIX_RETURN_IF_ERROR(std::move(upload).Commit());
      state.set_complete(true);
    }
    return state;
  }

  absl::Status Send(const v1::DownloadRequest& request, grpc::ServerWriter<v1::DownloadResponse>& stream) const {
    VIX_ASSIGN_OR_RETURN(const Digest digest, CheckedDigest(request.digest()));
    if (request.offset() < 0 || request.offset() > digest.size) {
      return absl::InvalidArgumentError("The offset lies outside the blob.");
    }
    const absl::StatusOr<File> blob = blobs_.OpenVerified(digest);
    if (absl::IsDataLoss(blob.status()) && !request.job_id().empty()) {
      VIX_RETURN_IF_ERROR(scheduler_.Remake(request.job_id(), request.digest()));
    }
    VIX_RETURN_IF_ERROR(blob.status());
    v1::DownloadResponse message;
    return blob->Read({request.offset(), digest.size - request.offset()}, [&](std::string_view chunk) {
      message.set_data(chunk.data(), chunk.size());
      return stream.Write(message) ? absl::OkStatus() : absl::UnavailableError("The call was cut off.");
    });
  }

  const BlobStore& blobs_;
  Scheduler& scheduler_;
};

class AdminService final : public v1::Admin::Service {
 public:
  explicit AdminService(const Backend& backend)
      : scheduler_(backend.scheduler), own_workers_(backend.own_workers), stop_(backend.stop) {}

  grpc::Status GetServer(Context* /*context*/, const v1::GetServerRequest* /*request*/, v1::Server* server) override {
    server->set_version(Version());
    server->set_build_id(BuildId());
    server->set_pid(getpid());
    return grpc::Status::OK;
  }

  grpc::Status ListWorkers(Context* /*context*/, const v1::ListWorkersRequest* /*request*/,
                           v1::ListWorkersResponse* list) override {
    // A client that has just started the server would otherwise be told that it has no workers.
    while ((*list = scheduler_.Workers()).workers_size() < own_workers_ && Clock::now() < start_ + kWorkersJoinWithin) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return grpc::Status::OK;
  }

  grpc::Status Shutdown(Context* /*context*/, const v1::ShutdownRequest* request,
                        v1::ShutdownResponse* /*response*/) override {
    request->drain() ? scheduler_.Drain() : stop_();
    return grpc::Status::OK;
  }

 private:
  Scheduler& scheduler_;
  int own_workers_;
  std::function<void()> stop_;
  Clock::time_point start_ = Clock::now();
};

class DispatchService final : public v1::Dispatch::Service {
 public:
  explicit DispatchService(const Backend& backend) : blobs_(backend.blobs), scheduler_(backend.scheduler) {}

  grpc::Status Attend(Context* context, const v1::Worker* worker, grpc::ServerWriter<v1::Order>* stream) override {
    if (worker->build_id() != BuildId()) {
      return {grpc::FAILED_PRECONDITION,
              absl::StrCat("The server is of build ", BuildId(), ", and takes no other's workers.")};
    }
    scheduler_.Attend(*worker, [&](const v1::Order& order) { stream->Write(order); }, CallerWaits(context));
    return grpc::Status::CANCELLED;
  }

  grpc::Status Report(Context* /*context*/, const v1::ReportRequest* request,
                      v1::ReportResponse* /*response*/) override {
    scheduler_.Report(request->lease(), request->progress());
    return grpc::Status::OK;
  }

  grpc::Status Complete(Context* /*context*/, const v1::CompleteRequest* request,
                        v1::CompleteResponse* /*response*/) override {
    if (request->outcome().end_case() == v1::Outcome::END_NOT_SET)
      return {grpc::INVALID_ARGUMENT, "The outcome is empty."};
    // No row may name a blob that is not on disk.
    for (const v1::Artefact& artefact : request->outcome().result().artefacts()) {
      const Digest digest = FromProto(artefact.digest());
      if (!digest.IsWellFormed() || !blobs_.Has(digest))
        return {grpc::FAILED_PRECONDITION, "An artefact was not uploaded."};
    }
    scheduler_.Complete(request->lease(), request->outcome());
    return grpc::Status::OK;
  }

 private:
  const BlobStore& blobs_;
  Scheduler& scheduler_;
};

class GrpcListener final : public Listener {
 public:
  GrpcListener(Route route, const Backend& backend)
      : route_(std::move(route)), jobs_(backend), blobs_(backend), admin_(backend), dispatch_(backend) {}

  ~GrpcListener() override {
    if (server_) server_->Shutdown(std::chrono::system_clock::now() + kGrace);
  }

  bool Listen(const Address& address) {
    // gRPC would take over a live socket, and share a port.
    if (route_.IsLiveSocket()) return false;
    grpc::ServerBuilder builder;
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
    int port = 0;
    builder.AddListeningPort(route_.target(), grpc::InsecureServerCredentials(), &port);
    builder.RegisterService(&jobs_).RegisterService(&blobs_).RegisterService(&admin_).RegisterService(&dispatch_);
    server_ = builder.BuildAndStart();
    address_ = address.WithPort(port);
    return server_ != nullptr;
  }

  const Address& address() const override { return address_; }

 private:
  Route route_;
  Address address_;
  JobsService jobs_;
  BlobsService blobs_;
  AdminService admin_;
  DispatchService dispatch_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Start(const Address& address, const Backend& backend) {
  gpr_set_log_function([](gpr_log_func_args* entry) { spdlog::warn("gRPC: {}", entry->message); });
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  VIX_ASSIGN_OR_RETURN(Route route, Route::To(address));
  auto listener = std::make_unique<GrpcListener>(std::move(route), backend);
  if (listener->Listen(address)) return listener;
  return absl::FailedPreconditionError(
      absl::StrCat("Can't listen on ", address.ToString(), ": it is in use, or not open to this user."));
}

}  // namespace vix
