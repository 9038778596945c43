#pragma once

#include <memory>
#include <vector>

#include "client/cli/terminal.h"
#include "client/outputs.h"
#include "vix/v1/service.pb.h"

namespace vix {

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
  virtual void Workers(const v1::ListWorkersResponse& list) = 0;
  virtual void Stopped(bool was_running) = 0;
  // The command itself failed. `job` is what is known of its job, which may be nothing.
  virtual void Failed(const v1::Error& error, const v1::Job& job) = 0;
};

std::unique_ptr<Report> TextReport(Terminal& terminal);
// With `on_one_line`, a script can read each of many objects as it comes.
std::unique_ptr<Report> JsonReport(Terminal& terminal, bool on_one_line);

// The client's warnings, and then the job's.
std::vector<std::string> WarningsOf(const v1::Job& job);
std::string KindName(const v1::Job& job);
std::string StateName(const v1::Job& job);
std::string CodeName(const v1::Error& error);

void NoteError(Terminal& terminal, const v1::Error& error);
// Its warnings, and its error if it has one.
void NoteProblems(Terminal& terminal, const v1::Job& job);

}  // namespace vix
