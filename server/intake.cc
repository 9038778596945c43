#include "server/intake.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "server/request.h"
#include "server/task.h"

namespace vix {
namespace {

using Needs = v1::SubmitResponse::Needs;

constexpr size_t kLongestId = 64;

absl::StatusOr<std::string> ChooseId(const std::string& wanted) {
  if (wanted.empty()) return RandomId();
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (wanted.size() <= kLongestId && std::ranges::all_of(wanted, is_plain)) return wanted;
  return absl::InvalidArgumentError("A job's id is up to 64 letters, digits, dashes and underscores.");
}

// Drops the dependencies that the source does not refer to, which would only spoil the key, and asks for the rest.
Needs MatchDependencies(const v1::Result& scan, v1::JobRequest& request) {
  std::set<std::string> unmatched(scan.references().begin(), scan.references().end());
  google::protobuf::RepeatedPtrField<v1::Dependency> matched;
  for (const v1::Dependency& dependency : request.dependencies()) {
    if (unmatched.erase(dependency.name()) > 0) *matched.Add() = dependency;
  }
  *request.mutable_dependencies() = std::move(matched);
  Needs needs;
  needs.mutable_dependencies()->Assign(unmatched.begin(), unmatched.end());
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

  VIX_ASSIGN_OR_RETURN(const std::optional<v1::Outcome> scan, scheduler_.Scan(request, waits));
  if (!scan) {
    Needs needs;
    needs.set_worker(true);
    return Ask(needs);
  }
  if (scan->has_error()) {
    if (Needs needs = MissingInputs(request, /*verify=*/true); !needs.blobs().empty()) return Ask(needs);
    return Answer(scheduler_.Accept(id, request, scan));
  }
  if (Needs needs = MatchDependencies(scan->result(), request); !needs.dependencies().empty()) return Ask(needs);

  VIX_ASSIGN_OR_RETURN(const bool hit, HasSoundResult(request));
  if (Needs needs = MissingInputs(request, /*verify=*/!hit); !needs.blobs().empty()) return Ask(needs);
  return Answer(scheduler_.Accept(id, request));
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
