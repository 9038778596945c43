#include "worker/runner/result.h"

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/errors.h"
#include "proto/files.h"

namespace vix {
namespace {

// A broken file can give a warning for each of its lines, and a message can quote a line of any length. These limits
// keep a result inside one RPC.
constexpr size_t kMostWarnings = 100;
constexpr size_t kLongestMessage = 4000;
constexpr size_t kLargestResult = size_t{2} << 20;
constexpr size_t kMostReferences = 2000;
constexpr size_t kLargestScan = size_t{256} << 10;

constexpr size_t kLargeArtefact = size_t{4} << 20;

std::string Presentable(const std::string& message) {
  return ToUtf8(message.size() <= kLongestMessage ? message : message.substr(0, kLongestMessage) + "...");
}

v1::ErrorCode CodeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return v1::ERROR_CODE_BAD_INPUT;
    case absl::StatusCode::kUnimplemented:
      return v1::ERROR_CODE_UNSUPPORTED_INPUT;
    case absl::StatusCode::kNotFound:
      return v1::ERROR_CODE_MISSING_FILE;
    case absl::StatusCode::kResourceExhausted:
      return v1::ERROR_CODE_TOO_LARGE;
    case absl::StatusCode::kOutOfRange:
      return v1::ERROR_CODE_TOO_FEW_QUADS;
    case absl::StatusCode::kAborted:
      return v1::ERROR_CODE_DOES_NOT_FIT;
    case absl::StatusCode::kFailedPrecondition:
      return v1::ERROR_CODE_NO_SOUND_RESULT;
    default:
      return v1::ERROR_CODE_INTERNAL;
  }
}

// Written afresh, so that a stand-in is spelled plainly however the job escaped it.
absl::StatusOr<std::string> PlainReport(const std::string& json) {
  const auto report = nlohmann::ordered_json::parse(ToUtf8(json), nullptr, false);
  if (!report.is_object()) return absl::InternalError("The job's report is not a JSON object.");
  return report.dump();
}

absl::Status CheckArtefacts(const JobResult& result, const std::vector<std::string>& formats) {
  std::vector<std::string> needed;
  for (const std::string& format : formats) {
    needed.push_back(format == kFolderFormat ? std::string(kResultFolder) + "report.json"
                                             : std::string(kResultStem) + "." + format);
  }
  for (const Artefact& artefact : result.artefacts) {
    needed.insert(needed.end(), artefact.refers_to.begin(), artefact.refers_to.end());
    needed.insert(needed.end(), artefact.companions.begin(), artefact.companions.end());
  }
  for (const std::string& name : needed) {
    if (std::ranges::count(result.artefacts, name, &Artefact::name) != 1) {
      return absl::InternalError(absl::StrCat("The job did not make exactly one ", name, "."));
    }
  }
  return absl::OkStatus();
}

}  // namespace

v1::Error JobError(const absl::Status& status) {
  return MakeError(CodeOf(status), Presentable(std::string(status.message())));
}

absl::StatusOr<v1::Result> PackResult(const JobResult& result, const std::vector<std::string>& formats,
                                      const File& artefacts) {
  VIX_RETURN_IF_ERROR(CheckArtefacts(result, formats));
  v1::Result packed;
  for (const Artefact& artefact : result.artefacts) {
    // For a large one, hashing and writing each take long enough to be worth a thread.
    std::future<Digest> digest =
        std::async(artefact.bytes.size() >= kLargeArtefact ? std::launch::async : std::launch::deferred,
                   [&] { return DigestOf(artefact.bytes); });
    VIX_RETURN_IF_ERROR(artefacts.Write(artefact.bytes));
    v1::Artefact& entry = *packed.add_artefacts();
    entry.set_name(artefact.name);
    *entry.mutable_digest() = ToProto(digest.get());
    entry.mutable_refers_to()->Assign(artefact.refers_to.begin(), artefact.refers_to.end());
    entry.mutable_companions()->Assign(artefact.companions.begin(), artefact.companions.end());
  }
  const size_t shown = std::min(result.warnings.size(), kMostWarnings);
  for (size_t i = 0; i < shown; ++i) packed.add_warnings(Presentable(result.warnings[i]));
  if (shown < result.warnings.size()) {
    packed.add_warnings(absl::StrCat("Warnings not shown: ", result.warnings.size() - shown, "."));
  }
  packed.set_summary(Presentable(result.summary));
  VIX_ASSIGN_OR_RETURN(*packed.mutable_report_json(), PlainReport(result.report_json));
  if (packed.ByteSizeLong() > kLargestResult)
    return absl::ResourceExhaustedError("The job's report is larger than 2 MiB.");
  return packed;
}

absl::StatusOr<v1::Result> PackScan(const std::vector<std::string>& references, const std::string& source_name) {
  v1::Result packed;
  packed.mutable_references()->Assign(references.begin(), references.end());
  if (references.size() <= kMostReferences && packed.ByteSizeLong() <= kLargestScan) return packed;
  return absl::ResourceExhaustedError(absl::StrCat(source_name, " refers to ", references.size(),
                                                   " other files. The limit is ", kMostReferences,
                                                   ", with 256 KiB of names."));
}

}  // namespace vix
