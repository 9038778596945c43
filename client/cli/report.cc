#include "client/cli/report.h"

#include "absl/strings/str_cat.h"
#include "proto/settings/schema.h"

namespace vix {
namespace {

// A newer server may send a value that this build lacks.
std::string NameOf(const pb::EnumDescriptor& type, int number) {
  const pb::EnumValueDescriptor* value = type.FindValueByNumber(number);
  return value == nullptr ? "unknown" : ShortName(*value);
}

}  // namespace

std::vector<std::string> WarningsOf(const v1::Job& job) {
  std::vector<std::string> warnings(job.request().warnings().begin(), job.request().warnings().end());
  const auto& own = job.outcome().result().warnings();
  warnings.insert(warnings.end(), own.begin(), own.end());
  return warnings;
}

std::string KindName(const v1::Job& job) {
  const std::optional<JobKind> kind = KindOf(job.request().settings());
  return kind ? kind->name() : "unknown";
}

std::string StateName(const v1::Job& job) { return NameOf(*v1::JobState_descriptor(), job.state()); }

std::string CodeName(const v1::Error& error) { return NameOf(*v1::ErrorCode_descriptor(), error.code()); }

void NoteError(Terminal& terminal, const v1::Error& error) {
  terminal.Note(
      absl::StrCat("error: ", error.message(), " [", CodeName(error), error.retryable() ? "; a retry may help]" : "]"));
}

void NoteProblems(Terminal& terminal, const v1::Job& job) {
  for (const std::string& warning : WarningsOf(job)) terminal.Note("warning: " + warning);
  if (job.outcome().has_error()) NoteError(terminal, job.outcome().error());
}

}  // namespace vix
