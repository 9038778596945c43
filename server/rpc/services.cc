#include "server/rpc/services.h"

#include "kernel/base/status_macros.h"
#include "proto/rpc/credentials.h"
#include "server/api/admin.h"
#include "server/api/batches.h"
#include "server/api/blobs.h"
#include "server/api/dispatch.h"
#include "server/api/jobs.h"
#include "vix/v1/service.grpc.pb.h"

namespace vix {
namespace {

using Context = grpc::ServerContext;

std::string_view Header(const Context& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  return found == context.client_metadata().end() ? "" : std::string_view(found->second.data(), found->second.size());
}

template <typename Message>
auto WriterOf(grpc::ServerWriter<Message>* stream) {
  return [stream](const Message& message) { stream->Write(message); };
}

// The last message of a stream goes in one write with its status.
grpc::WriteOptions LastIf(bool last) { return last ? grpc::WriteOptions().set_last_message() : grpc::WriteOptions(); }

class Desk {
 public:
  Desk(const Gate& gate, const Backend& backend) : gate_(gate), backend_(backend) {}

 protected:
  grpc::Status Do(const Context* context, absl::FunctionRef<absl::Status(const ApiCall&)> act) const {
    const auto admit = [&] { return gate_.Admit(Header(*context, kTokenHeader), Header(*context, kClientHeader)); };
    // A call that waits ends when its token is revoked.
    const auto waits = [&] { return !context->IsCancelled() && admit().ok(); };
    const absl::StatusOr<Caller> caller = admit();
    absl::Status status = caller.ok() ? act({backend_, *caller, waits}) : caller.status();
    if (absl::IsUnavailable(status) && !admit().ok()) status = admit().status();
    return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
  }

  template <typename Response, typename Answer>
  grpc::Status Reply(const Context* context, Response* response, const Answer& answer) const {
    return Do(context, [&](const ApiCall& call) {
      VIX_ASSIGN_OR_RETURN(*response, answer(call));
      return absl::OkStatus();
    });
  }

 private:
  Gate gate_;
  const Backend& backend_;
};

class JobsService final : public v1::Jobs::Service, Desk {
 public:
  using Desk::Desk;

  grpc::Status Submit(Context* context, const v1::SubmitRequest* request, v1::SubmitResponse* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::Submit(call, *request); });
  }

  grpc::Status GetJob(Context* context, const v1::GetJobRequest* request, v1::Job* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::GetJob(call, request->id()); });
  }

  grpc::Status WatchJob(Context* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::Job>* stream) override {
    const auto send = [&](const v1::Job& job) { stream->Write(job, LastIf(job.has_outcome())); };
    return Do(context, [&](const ApiCall& call) { return api::WatchJob(call, request->id(), send); });
  }

  grpc::Status ListJobs(Context* context, const v1::ListJobsRequest* request, v1::ListJobsResponse* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::ListJobs(call, *request); });
  }

  grpc::Status CancelJob(Context* context, const v1::CancelJobRequest* request, v1::Job* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::CancelJob(call, request->id()); });
  }

  grpc::Status DeleteJob(Context* context, const v1::DeleteJobRequest* request, v1::Freed* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::DeleteJob(call, request->id()); });
  }

  grpc::Status GetLog(Context* context, const v1::GetLogRequest* request, v1::Log* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::GetLog(call, request->id()); });
  }
};

class BatchesService final : public v1::Batches::Service, Desk {
 public:
  using Desk::Desk;

  grpc::Status CreateBatch(Context* context, const v1::CreateBatchRequest* request, v1::Batch* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::CreateBatch(call, *request); });
  }

  grpc::Status GetBatch(Context* context, const v1::BatchRequest* request, v1::Batch* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::GetBatch(call, request->id()); });
  }

  grpc::Status WatchBatch(Context* context, const v1::WatchBatchRequest* request,
                          grpc::ServerWriter<v1::BatchNews>* stream) override {
    return Do(context, [&](const ApiCall& call) { return api::WatchBatch(call, *request, WriterOf(stream)); });
  }

  grpc::Status ListBatches(Context* context, const v1::ListBatchesRequest* request,
                           v1::ListBatchesResponse* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::ListBatches(call, *request); });
  }

  grpc::Status CancelBatch(Context* context, const v1::BatchRequest* request, v1::Batch* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::CancelBatch(call, request->id()); });
  }

  grpc::Status RetryBatch(Context* context, const v1::BatchRequest* request, v1::Batch* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::RetryBatch(call, request->id()); });
  }
};

class BlobsService final : public v1::Blobs::Service, Desk {
 public:
  using Desk::Desk;

  grpc::Status QueryUpload(Context* context, const v1::QueryUploadRequest* request,
                           v1::UploadState* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::QueryUpload(call, request->digest()); });
  }

  grpc::Status Upload(Context* context, grpc::ServerReader<v1::UploadRequest>* stream,
                      v1::UploadState* response) override {
    return Reply(context, response, [&](const ApiCall& call) {
      v1::UploadRequest message;
      stream->Read(&message);
      return api::Upload(call, v1::Digest(message.digest()), message.offset(), [&](ChunkSink sink) {
        for (bool more = true; more; more = stream->Read(&message)) VIX_RETURN_IF_ERROR(sink(message.data()));
        return absl::OkStatus();
      });
    });
  }

  grpc::Status Download(Context* context, const v1::DownloadRequest* request,
                        grpc::ServerWriter<v1::DownloadResponse>* stream) override {
    return Do(context, [&](const ApiCall& call) {
      VIX_ASSIGN_OR_RETURN(const File blob, api::OpenBlob(call, *request));
      v1::DownloadResponse message;
      int64_t left = request->digest().size() - request->offset();
      return blob.Read({request->offset(), left}, [&](std::string_view chunk) {
        message.mutable_data()->assign(chunk);
        left -= std::ssize(chunk);
        return stream->Write(message, LastIf(left == 0)) ? absl::OkStatus()
                                                         : absl::UnavailableError("The call was cut off.");
      });
    });
  }
};

class AdminService final : public v1::Admin::Service, Desk {
 public:
  using Desk::Desk;

  grpc::Status GetServer(Context* context, const v1::GetServerRequest* /*request*/, v1::Server* response) override {
    return Reply(context, response,
                 [](const ApiCall& /*call*/) { return absl::StatusOr<v1::Server>(api::GetServer()); });
  }

  grpc::Status ListWorkers(Context* context, const v1::ListWorkersRequest* /*request*/,
                           v1::ListWorkersResponse* response) override {
    return Reply(context, response, api::ListWorkers);
  }

  grpc::Status GetQueue(Context* context, const v1::GetQueueRequest* /*request*/, v1::Queue* response) override {
    return Reply(context, response, api::GetQueue);
  }

  grpc::Status GetCache(Context* context, const v1::GetCacheRequest* /*request*/, v1::Cache* response) override {
    return Reply(context, response, api::GetCache);
  }

  grpc::Status PauseQueue(Context* context, const v1::PauseQueueRequest* request, v1::Queue* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::PauseQueue(call, request->paused()); });
  }

  grpc::Status DrainWorkers(Context* context, const v1::DrainWorkersRequest* request,
                            v1::ListWorkersResponse* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::DrainWorkers(call, *request); });
  }

  grpc::Status VerifyCache(Context* context, const v1::VerifyCacheRequest* /*request*/,
                           v1::Verification* response) override {
    return Reply(context, response, api::VerifyCache);
  }

  grpc::Status PruneCache(Context* context, const v1::PruneCacheRequest* request, v1::Freed* response) override {
    return Reply(context, response, [&](const ApiCall& call) { return api::PruneCache(call, *request); });
  }

  grpc::Status Shutdown(Context* context, const v1::ShutdownRequest* request,
                        v1::ShutdownResponse* /*response*/) override {
    return Do(context, [&](const ApiCall& call) { return api::Shutdown(call, request->drain()); });
  }
};

class DispatchService final : public v1::Dispatch::Service, Desk {
 public:
  using Desk::Desk;

  grpc::Status Attend(Context* context, const v1::Worker* request, grpc::ServerWriter<v1::Order>* stream) override {
    return Do(context, [&](const ApiCall& call) { return api::Attend(call, *request, WriterOf(stream)); });
  }

  grpc::Status Heartbeat(Context* context, const v1::HeartbeatRequest* request,
                         v1::HeartbeatResponse* /*response*/) override {
    return Do(context, [&](const ApiCall& call) { return api::Heartbeat(call, *request); });
  }

  grpc::Status Report(Context* context, const v1::ReportRequest* request, v1::ReportResponse* /*response*/) override {
    return Do(context, [&](const ApiCall& call) { return api::Report(call, *request); });
  }

  grpc::Status Complete(Context* context, const v1::CompleteRequest* request,
                        v1::CompleteResponse* /*response*/) override {
    return Do(context, [&](const ApiCall& call) { return api::Complete(call, *request); });
  }
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeServices(const Gate& gate, const Backend& backend) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::make_unique<JobsService>(gate, backend));
  services.push_back(std::make_unique<BatchesService>(gate, backend));
  services.push_back(std::make_unique<BlobsService>(gate, backend));
  services.push_back(std::make_unique<AdminService>(gate, backend));
  services.push_back(std::make_unique<DispatchService>(gate, backend));
  return services;
}

}  // namespace vix
