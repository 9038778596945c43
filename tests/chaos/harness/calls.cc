#include "tests/chaos/harness/calls.h"

#include <chrono>
#include <thread>

#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "tests/chaos/harness/daemon.h"

namespace vix::harness {
namespace {

constexpr int kWorkerWaitMs = 10;

absl::Status UploadBytes(Channel& server, const std::string& bytes) {
  VIX_ASSIGN_OR_RETURN(const File file, File::InMemory("an input"));
  VIX_RETURN_IF_ERROR(file.Write(bytes));
  return server.Upload(DigestOf(bytes), file, 0);
}

absl::Status UploadWanted(Channel& server, const Digest& wanted, const Model& model) {
  if (wanted == DigestOf(model.source)) return UploadBytes(server, model.source);
  for (const auto& [name, bytes] : model.dependencies) {
    if (wanted == DigestOf(bytes)) return UploadBytes(server, bytes);
  }
  return absl::InternalError("The server wants a blob that the request does not name.");
}

}  // namespace

v1::SubmitRequest RequestFor(const Model& model) {
  v1::SubmitRequest submit;
  v1::JobRequest& request = *submit.mutable_request();
  request.mutable_source()->set_name("model.obj");
  *request.mutable_source()->mutable_digest() = ToProto(DigestOf(model.source));
  request.add_formats("glb");
  return submit;
}

absl::StatusOr<v1::Job> SubmitModel(Channel& server, v1::SubmitRequest request, const Model& model) {
  while (true) {
    VIX_ASSIGN_OR_RETURN(v1::SubmitResponse response, server.Submit(request));
    if (response.has_job()) return std::move(*response.mutable_job());
    const v1::SubmitResponse::Needs& needs = response.needs();
    for (const v1::Digest& blob : needs.blobs()) VIX_RETURN_IF_ERROR(UploadWanted(server, FromProto(blob), model));
    for (const std::string& name : needs.dependencies()) {
      const auto found = model.dependencies.find(name);
      if (found == model.dependencies.end()) return absl::InternalError("The source does not name " + name + ".");
      v1::Dependency& dependency = *request.mutable_request()->add_dependencies();
      dependency.set_name(name);
      *dependency.mutable_digest() = ToProto(DigestOf(found->second));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(needs.worker() ? kWorkerWaitMs : needs.retry_after_ms()));
  }
}

absl::StatusOr<std::string> DownloadArtefact(Channel& server, const std::string& job_id, const v1::Artefact& artefact) {
  v1::DownloadRequest request;
  *request.mutable_digest() = artefact.digest();
  request.set_job_id(job_id);
  std::string bytes;
  VIX_RETURN_IF_ERROR(server.Download(request, [&](std::string_view chunk) {
    bytes += chunk;
    return absl::OkStatus();
  }));
  return bytes;
}

std::unique_ptr<Channel> Connect(const Address& address, const std::string& client) {
  absl::StatusOr<std::unique_ptr<Channel>> channel;
  Await("a server at " + address.ToString(), [&] {
    channel = Channel::Open(address, {.client = client});
    return channel.ok() && (*channel)->GetServer().ok();
  });
  return *std::move(channel);
}

}  // namespace vix::harness
