#include "client/cli/report.h"

#include "absl/strings/str_cat.h"

namespace vix {

ArtefactPaths PathsOf(const std::vector<OutputFile>& files) {
  ArtefactPaths paths;
  for (const OutputFile& file : files) paths[file.artefact.name()].push_back(file.path);
  return paths;
}

std::string Counted(int64_t count, const std::string& noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Tally(const v1::Batch& batch) {
  std::string text = absl::StrCat(batch.succeeded(), " of ", batch.size(), " succeeded");
  if (batch.cached() > 0) absl::StrAppend(&text, " (", batch.cached(), " from the cache)");
  for (const auto& [count, state] : {std::pair(batch.failed(), "failed"),
                                     {batch.cancelled(), "cancelled"},
                                     {batch.running(), "running"},
                                     {batch.queued(), "queued"},
                                     {AbsentFrom(batch), "not submitted"}}) {
    if (count > 0) absl::StrAppend(&text, ", ", count, " ", state);
  }
  return text;
}

std::string Described(const v1::Error& error) {
  return absl::StrCat(error.message(), " [", CodeName(error), error.retryable() ? "; a retry may help]" : "]");
}

void NoteError(Terminal& terminal, const v1::Error& error) { terminal.Note("error: " + Described(error)); }

void NoteProblems(Terminal& terminal, const v1::Job& job) {
  for (const std::string& warning : WarningsOf(job)) terminal.Note("warning: " + warning);
  if (job.outcome().has_error()) NoteError(terminal, job.outcome().error());
}

}  // namespace vix
