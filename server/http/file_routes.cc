#include "server/http/file_routes.h"

#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/artefact_names.h"
#include "proto/errors.h"
#include "proto/outputs/plan.h"
#include "proto/outputs/renamer.h"
#include "server/api/blobs.h"
#include "server/api/jobs.h"
#include "server/http/archive.h"
#include "server/http/bundle.h"
#include "server/http/job_routes.h"

namespace vix::http {
namespace {

// Damage that comes back this often is a failing disk.
constexpr int kMostTries = 3;
constexpr size_t kLongestStem = 200;

absl::StatusOr<File> Open(const ApiCall& call, const v1::Job& job, const v1::Digest& digest) {
  v1::DownloadRequest request;
  request.set_job_id(job.id());
  *request.mutable_digest() = digest;
  return api::OpenBlob(call, request);
}

absl::StatusOr<Answer> FromResult(const Request& request,
                                  absl::FunctionRef<absl::StatusOr<Answer>(const v1::Job&)> answer) {
  for (int tries = 1;; ++tries) {
    VIX_ASSIGN_OR_RETURN(const v1::Job job,
                         AwaitJob(request.call, request.path.at("id"), tries == 1 ? request.Query("wait") : "true"));
    if (job.outcome().has_error()) return ErrorAnswer(job.outcome().error(), StatusOfJob(job));
    if (!job.has_outcome())
      return ErrorAnswer(MakeError(v1::ERROR_CODE_BAD_REQUEST, "The job has not ended. Add ?wait=true to wait for it."),
                         409);
    absl::StatusOr<Answer> made = answer(job);
    if (!absl::IsDataLoss(made.status()) || tries == kMostTries) return made;
  }
}

// One harmless part of a path, wherever the zip is unpacked.
std::string StemFor(const Request& request, const v1::Job& job) {
  std::string stem = request.Query("name");
  if (stem.empty()) stem = std::filesystem::path(LastPart(job.request().source().name())).stem();
  stem = ToUtf8(stem.substr(0, kLongestStem));
  std::ranges::replace_if(
      stem, [](char c) { return absl::ascii_iscntrl(c) || c == '/' || c == '\\' || c == ':'; }, '_');
  return stem.find_first_not_of('.') == std::string::npos ? "result" : stem;
}

absl::StatusOr<std::string> FormatFor(const Request& request, const v1::Job& job) {
  const auto& formats = job.request().formats();
  std::string asked = request.Query("format");
  if (asked.empty()) return std::ranges::count(formats, "glb") > 0 ? "glb" : formats[0];
  if (std::ranges::count(formats, asked) > 0) return asked;
  return absl::InvalidArgumentError(
      absl::StrCat("The job was submitted for ", absl::StrJoin(formats, " and "), " only."));
}

absl::StatusOr<File> ZipOf(const ApiCall& call, const v1::Job& job, const std::vector<OutputFile>& plan) {
  const std::filesystem::path folder = call.backend.cache.blobs().incoming();
  VIX_ASSIGN_OR_RETURN(Spool spool, Spool::In(folder, std::numeric_limits<int64_t>::max()));
  const auto append = [&](std::string_view chunk) { return spool.Append(chunk); };
  std::vector<PostedFile> files;
  for (const OutputFile& file : plan) {
    VIX_ASSIGN_OR_RETURN(const File blob, Open(call, job, file.artefact.digest()));
    Renamer renamer(file.renames, append);
    VIX_RETURN_IF_ERROR(
        blob.Read({0, file.artefact.digest().size()}, [&](std::string_view chunk) { return renamer.Write(chunk); }));
    VIX_RETURN_IF_ERROR(renamer.Finish());
    files.push_back({.name = file.path.lexically_normal(), .piece = spool.Cut()});
  }
  return Zip(files, spool, folder);
}

}  // namespace

absl::StatusOr<Answer> GetResult(const Request& request) {
  return FromResult(request, [&](const v1::Job& job) -> absl::StatusOr<Answer> {
    VIX_ASSIGN_OR_RETURN(const std::string format, FormatFor(request, job));
    const std::string stem = StemFor(request, job);
    const std::string name = format == kFolderFormat ? "." : absl::StrCat(stem, ".", format);
    VIX_ASSIGN_OR_RETURN(const std::vector<OutputFile> plan, PlanFiles({name}, {}, job.outcome().result()));
    const auto model = std::ranges::find(plan, std::filesystem::path(name), &OutputFile::path);
    if (model != plan.end() && model->renames.empty() && request.Query("zip") != "true") {
      VIX_ASSIGN_OR_RETURN(File blob, Open(request.call, job, model->artefact.digest()));
      return FileAnswer(std::move(blob), name);
    }
    VIX_ASSIGN_OR_RETURN(File zip, ZipOf(request.call, job, plan));
    return FileAnswer(std::move(zip), stem + ".zip");
  });
}

absl::StatusOr<Answer> GetArtefact(const Request& request) {
  return FromResult(request, [&](const v1::Job& job) -> absl::StatusOr<Answer> {
    const auto& artefacts = job.outcome().result().artefacts();
    const auto artefact = std::ranges::find(artefacts, request.path.at("name"), &v1::Artefact::name);
    if (artefact == artefacts.end())
      return absl::NotFoundError(absl::StrCat("The job has no artefact '", request.path.at("name"), "'."));
    VIX_ASSIGN_OR_RETURN(File blob, Open(request.call, job, artefact->digest()));
    return FileAnswer(std::move(blob), LastPart(artefact->name()));
  });
}

absl::StatusOr<Answer> GetSource(const Request& request) {
  VIX_ASSIGN_OR_RETURN(const v1::Job job, api::GetJob(request.call, request.path.at("id")));
  VIX_ASSIGN_OR_RETURN(File blob, Open(request.call, job, job.request().source().digest()));
  return FileAnswer(std::move(blob), LastPart(job.request().source().name()));
}

}  // namespace vix::http
