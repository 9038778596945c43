#pragma once

#include <memory>
#include <vector>

#include "client/cli/terminal.h"
#include "client/outputs.h"
#include "proto/json/messages.h"
#include "proto/json/names.h"

namespace vix {

struct Deletion {
  std::vector<std::string> ids;  // Of the jobs that were deleted.
  v1::Freed freed;
  std::vector<std::pair<std::string, v1::Error>> failures;
};

// Tells the user how a command ended, for people or as JSON. A command makes one of these calls, or for a folder one a
// model. In either form, the warnings and errors that decide its exit code also go to standard error.
class Report {
 public:
  virtual ~Report() = default;

  // A job that was waited for, with the files that were written for it.
  virtual void Ended(const v1::Job& job, const std::vector<OutputFile>& written) = 0;
  virtual void Detached(const v1::Job& job) = 0;
  virtual void Status(const v1::Job& job) = 0;
  virtual void Jobs(const std::vector<v1::Job>& jobs) = 0;
  virtual void Log(const v1::Log& log) = 0;
  virtual void Deleted(const Deletion& deletion) = 0;
  virtual void Batches(const v1::ListBatchesResponse& list) = 0;
  virtual void Batch(const v1::Batch& batch, const std::vector<v1::Job>& jobs) = 0;
  virtual void Workers(const v1::ListWorkersResponse& list, const v1::Queue& queue) = 0;
  virtual void Queue(const v1::Queue& queue) = 0;
  virtual void Cache(const v1::Cache& cache) = 0;
  virtual void Verified(const v1::Verification& verification) = 0;
  virtual void Pruned(const v1::Freed& freed) = 0;
  virtual void Stopped(bool was_running) = 0;
  // The command itself failed. `job` is what is known of its job, which may be nothing.
  virtual void Failed(const v1::Error& error, const v1::Job& job) = 0;
};

std::unique_ptr<Report> TextReport(Terminal& terminal);
// With `on_one_line`, a script can read each of many objects as it comes.
std::unique_ptr<Report> JsonReport(Terminal& terminal, bool on_one_line);

ArtefactPaths PathsOf(const std::vector<OutputFile>& files);

// "1 job", "2 jobs".
std::string Counted(int64_t count, const std::string& noun);
// "40 of 48 succeeded (12 from the cache), 1 failed, 2 running, 5 queued".
std::string Tally(const v1::Batch& batch);
// The message and its code.
std::string Described(const v1::Error& error);

void NoteError(Terminal& terminal, const v1::Error& error);
// Its warnings, and its error if it has one.
void NoteProblems(Terminal& terminal, const v1::Job& job);

}  // namespace vix
