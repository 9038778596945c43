#include "server/intake.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "server/request.h"
#include "server/task.h"

namespace vix {
namespace {

using Needs = v1::SubmitResponse::Needs;

constexpr size_t kLongestId = 64;
// A model names a library, which names images. A scene of scenes goes a few steps further.
constexpr int kMostScans = 8;

absl::StatusOr<std::string> ChooseId(const std::string& wanted) {
  if (wanted.empty()) return RandomId();
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (wanted.size() <= kLongestId && std::ranges::all_of(wanted, is_plain)) return wanted;
  return absl::InvalidArgumentError("A job's id is up to 64 letters, digits, dashes and underscores.");
}

// Images and buffers name no other file, so a scan has no need of them.
bool MayReferToOthers(const v1::Dependency& dependency) {
  static constexpr auto kLeaves =
      std::to_array<std::string_view>({"avif", "basis", "bin",  "bmp", "dds", "exr", "gif", "glbin", "hdr",  "jpeg",
                                       "jpg",  "ktx",   "ktx2", "pcx", "png", "psd", "tga", "tif",   "tiff", "webp"});
  return dependency.has_digest() && std::ranges::count(kLeaves, ExtensionOf(dependency.name())) == 0;
}

template <typename Predicate>
v1::JobRequest WithDependencies(v1::JobRequest request, const Predicate& keep) {
  auto& dependencies = *request.mutable_dependencies();
  dependencies.erase(std::remove_if(dependencies.begin(), dependencies.end(), std::not_fn(keep)), dependencies.end());
  return request;
}

// The request as if that model were its source, and had no other.
v1::JobRequest ForModel(const v1::JobRequest& request, int model) {
  v1::JobRequest own = WithDependencies(request, [&](const v1::Dependency& each) { return each.model() == model; });
  *own.mutable_source() = *ModelsOf(request)[model];
  for (v1::Dependency& dependency : *own.mutable_dependencies()) dependency.clear_model();
  return own;
}

Needs UnansweredNames(std::set<std::string> names, const v1::JobRequest& request) {
  for (const v1::Dependency& dependency : request.dependencies()) names.erase(dependency.name());
  Needs needs;
  needs.mutable_dependencies()->Assign(names.begin(), names.end());
  return needs;
}

v1::SubmitResponse Ask(Needs needs) {
  v1::SubmitResponse response;
  *response.mutable_needs() = std::move(needs);
  return response;
}

absl::StatusOr<v1::SubmitResponse> Answer(absl::StatusOr<v1::Job> job) {
  v1::SubmitResponse response;
  VIX_ASSIGN_OR_RETURN(*response.mutable_job(), std::move(job));
  return response;
}

}  // namespace

absl::StatusOr<v1::SubmitResponse> Intake::Submit(const v1::SubmitRequest& submission, Scheduler::CallerWaits waits) {
  VIX_ASSIGN_OR_RETURN(const std::string id, ChooseId(submission.job_id()));
  VIX_ASSIGN_OR_RETURN(v1::JobRequest request, CompleteRequest(submission.request()));
  if (Needs needs = MissingInputs(request, /*verify=*/false); !needs.blobs().empty()) return Ask(needs);

  std::set<std::pair<int, std::string>> named;
  for (int model = 0; model < std::ssize(ModelsOf(request)); ++model) {
    VIX_ASSIGN_OR_RETURN(References references, FollowReferences(ForModel(request, model), waits));
    if (references.needs) {
      references.needs->set_model(model);
      return Ask(*references.needs);
    }
    if (references.failure) {
      if (Needs needs = MissingInputs(request, /*verify=*/true); !needs.blobs().empty()) return Ask(needs);
      return Answer(scheduler_.Accept(id, request, references.failure));
    }
    for (const std::string& name : references.names) named.emplace(model, name);
  }
  // A file that nothing refers to would only spoil the key.
  request = WithDependencies(request,
                             [&](const v1::Dependency& each) { return named.contains({each.model(), each.name()}); });

  VIX_ASSIGN_OR_RETURN(const bool hit, HasSoundResult(request));
  if (Needs needs = MissingInputs(request, /*verify=*/!hit); !needs.blobs().empty()) return Ask(needs);
  return Answer(scheduler_.Accept(id, request));
}

absl::StatusOr<Intake::References> Intake::FollowReferences(const v1::JobRequest& request,
                                                            Scheduler::CallerWaits waits) {
  References found;
  const auto is_read = [&](const v1::Dependency& each) {
    return found.names.contains(each.name()) && MayReferToOthers(each);
  };
  for (int round = 0; round < kMostScans; ++round) {
    const v1::JobRequest known = WithDependencies(request, is_read);
    VIX_ASSIGN_OR_RETURN(const std::optional<v1::Outcome> scan, scheduler_.Scan(known, waits));
    if (!scan) {
      found.needs.emplace().set_worker(true);
      return found;
    }
    if (scan->has_error()) return References{.failure = scan};
    found.names.insert(scan->result().references().begin(), scan->result().references().end());
    if (Needs needs = UnansweredNames(found.names, request); !needs.dependencies().empty())
      return References{.needs = needs};
    if (std::ranges::count_if(request.dependencies(), is_read) == known.dependencies_size()) return found;
  }
  return References{.failure = FailedOutcome(MakeError(
                        v1::ERROR_CODE_TOO_LARGE,
                        absl::StrCat(request.source().name(), " refers to files that refer to others, more than ",
                                     kMostScans, " deep.")))};
}

absl::StatusOr<bool> Intake::HasSoundResult(const v1::JobRequest& request) {
  if (request.run().no_cache()) return false;
  const std::string key = KeyOf(JobTask(request));
  VIX_ASSIGN_OR_RETURN(const std::optional<v1::Outcome> cached, ledger_.FindResult(key));
  if (!cached) return false;
  const auto is_sound = [&](const v1::Artefact& artefact) {
    return blobs_.OpenVerified(FromProto(artefact.digest())).ok();
  };
  if (std::ranges::all_of(cached->result().artefacts(), is_sound)) return true;
  VIX_RETURN_IF_ERROR(ledger_.DropResult(key));
  return false;
}

Needs Intake::MissingInputs(const v1::JobRequest& request, bool verify) const {
  Needs needs;
  for (const Digest& input : InputsOf(request)) {
    if (!(verify ? blobs_.OpenVerified(input).ok() : blobs_.Has(input))) *needs.add_blobs() = ToProto(input);
  }
  return needs;
}

}  // namespace vix
