#include <google/protobuf/util/time_util.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/report.h"

namespace vix {
namespace {

using google::protobuf::util::TimeUtil;
using Row = std::vector<std::string>;

std::string Table(const std::vector<Row>& rows) {
  std::vector<int> widths(rows[0].size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
  }
  return absl::StrJoin(rows, "\n", [&](std::string* out, const Row& row) {
    for (size_t i = 0; i < row.size(); ++i) absl::StrAppendFormat(out, "%-*s  ", widths[i], row[i]);
    absl::StripTrailingAsciiWhitespace(out);
  });
}

// "running (40%, field)", "failed (bad_input)".
std::string Standing(const v1::Job& job) {
  std::string detail;
  if (job.cached()) detail = "from the cache";
  if (job.state() == v1::JOB_STATE_FAILED) detail = CodeName(job.outcome().error());
  if (!job.progress().stage().empty())
    detail = absl::StrFormat("%.0f%%, %s", job.progress().done() * 100, job.progress().stage());
  return detail.empty() ? StateName(job) : absl::StrCat(StateName(job), " (", detail, ")");
}

std::string Submitted(const v1::Job& job) {
  return TimeUtil::ToString(TimeUtil::SecondsToTimestamp(job.create_time().seconds()));
}

std::string Cost(const v1::Job& job) {
  if (job.cached()) return "from the cache";
  double seconds = 0;
  for (const v1::StageTime& stage : job.outcome().stages()) seconds += stage.seconds();
  return absl::StrFormat("%.1f s, %d MiB", seconds, job.outcome().peak_memory_bytes() >> 20);
}

class Text final : public Report {
 public:
  explicit Text(Terminal& terminal) : terminal_(terminal) {}

  void Ended(const v1::Job& job, const std::vector<OutputFile>& written) override {
    NoteProblems(terminal_, job);
    PrintSummary(job);
    if (written.empty()) return;
    const auto add_path = [](std::string* out, const OutputFile& file) { *out += file.path.native(); };
    terminal_.Print(absl::StrCat("Wrote ", absl::StrJoin(written, ", ", add_path), " (", Cost(job), ")"));
  }

  void Detached(const v1::Job& job) override {
    NoteProblems(terminal_, job);
    terminal_.Print(job.id());
  }

  void Status(const v1::Job& job) override {
    terminal_.Print(Table({{"job", job.id()},
                           {"kind", KindName(job)},
                           {"input", job.request().source().name()},
                           {"formats", absl::StrJoin(job.request().formats(), ", ")},
                           {"submitted", Submitted(job)},
                           {"state", Standing(job)}}));
    PrintSummary(job);
    if (job.state() != v1::JOB_STATE_CANCELLED) NoteProblems(terminal_, job);
  }

  void Jobs(const std::vector<v1::Job>& jobs) override {
    std::vector<Row> rows = {{"ID", "KIND", "SUBMITTED", "STATE", "INPUT"}};
    for (const v1::Job& job : jobs) {
      rows.push_back({job.id(), KindName(job), Submitted(job), Standing(job), job.request().source().name()});
    }
    terminal_.Print(Table(rows));
  }

  void Workers(const v1::ListWorkersResponse& list) override {
    std::vector<Row> rows = {{"HOST", "PID", "BUILD", "JOB"}};
    for (const v1::Worker& worker : list.workers()) {
      rows.push_back({worker.host(), absl::StrCat(worker.pid()), worker.build_id(),
                      worker.job_ids().empty() ? "idle" : absl::StrJoin(worker.job_ids(), ",")});
    }
    terminal_.Print(Table(rows));
  }

  void Stopped(bool was_running) override {
    terminal_.Note(was_running ? "The server has stopped." : "No server was running.");
  }

  void Failed(const v1::Error& error, const v1::Job& /*job*/) override { NoteError(terminal_, error); }

 private:
  void PrintSummary(const v1::Job& job) {
    if (const std::string& summary = job.outcome().result().summary(); !summary.empty()) terminal_.Print(summary);
  }

  Terminal& terminal_;
};

}  // namespace

std::unique_ptr<Report> TextReport(Terminal& terminal) { return std::make_unique<Text>(terminal); }

}  // namespace vix
