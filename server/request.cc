#include "server/request.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "proto/settings/complete.h"

namespace vix {
namespace {

// A job's snapshot holds its request and its outcome, and must fit in one message of 4 MiB.
constexpr size_t kLargestRequest = size_t{1} << 20;
constexpr size_t kLongestName = 1024;

absl::Status CompleteFormats(const JobKind& kind, v1::JobRequest& request) {
  const auto& allowed = kind.options().formats();
  const std::set<std::string> formats(request.formats().begin(), request.formats().end());
  const auto is_allowed = [&](const std::string& format) { return std::ranges::count(allowed, format) > 0; };
  if (formats.empty() || !std::ranges::all_of(formats, is_allowed)) {
    return absl::InvalidArgumentError(
        absl::StrCat("Ask ", kind.name(), " for one or more of these formats: ", absl::StrJoin(allowed, ", "), "."));
  }
  request.mutable_formats()->Assign(formats.begin(), formats.end());
  return absl::OkStatus();
}

absl::Status CompleteFiles(v1::JobRequest& request) {
  for (const v1::File* file : NamedFiles(request)) {
    if (file->name().empty() || file->name().size() > kLongestName) {
      return absl::InvalidArgumentError(absl::StrCat("Each file needs a name of 1 to ", kLongestName, " bytes."));
    }
  }
  if (!std::ranges::all_of(InputsOf(request), &Digest::IsWellFormed)) {
    return absl::InvalidArgumentError("Each file needs a digest: its size, and its SHA-256 in lower-case hexadecimal.");
  }
  auto& dependencies = *request.mutable_dependencies();
  const auto key = [](const v1::Dependency& each) {
    return std::pair<int, const std::string&>(each.model(), each.name());
  };
  std::sort(dependencies.pointer_begin(), dependencies.pointer_end(),
            [&](const v1::Dependency* a, const v1::Dependency* b) { return key(*a) < key(*b); });
  if (std::ranges::adjacent_find(dependencies, {}, key) != dependencies.end()) {
    return absl::InvalidArgumentError("Two dependencies have the same name.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::JobRequest> CompleteRequest(v1::JobRequest request) {
  if (request.ByteSizeLong() > kLargestRequest) return absl::InvalidArgumentError("The request is larger than 1 MiB.");
  const std::optional<JobKind> kind = KindOf(request.settings());
  if (!kind) {
    const auto add_name = [](std::string* out, const JobKind& each) { *out += each.name(); };
    return absl::InvalidArgumentError(absl::StrCat(
        "The settings name no kind of job that this server knows: ", absl::StrJoin(JobKinds(), ", ", add_name), "."));
  }
  VIX_RETURN_IF_ERROR(CompleteSettings(kind->Select(*request.mutable_settings())));
  VIX_RETURN_IF_ERROR(CompleteSettings(*request.mutable_run()));
  VIX_RETURN_IF_ERROR(CompleteFormats(*kind, request));
  VIX_RETURN_IF_ERROR(CompleteFiles(request));
  return request;
}

}  // namespace vix
