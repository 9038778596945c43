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

std::string Time(const google::protobuf::Timestamp& time) {
  return TimeUtil::ToString(TimeUtil::SecondsToTimestamp(time.seconds()));
}

std::string Size(int64_t bytes) {
  if (bytes < 1024) return Counted(bytes, "byte");
  double size = static_cast<double>(bytes) / 1024;
  const char* unit = "KMGTPE";
  for (; size >= 1024; size /= 1024) ++unit;
  return absl::StrFormat("%.1f %ciB", size, *unit);
}

std::string Files(int64_t blobs, int64_t bytes) { return absl::StrCat(Size(bytes), " in ", Counted(blobs, "file")); }

// A name and a value on each line, but for those with no value.
std::string Facts(std::vector<Row> rows) {
  std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
  return Table(rows);
}

std::string Joined(const std::vector<OutputFile>& files, bool kept) {
  std::vector<std::string> paths;
  for (const OutputFile& file : files) {
    if (file.kept == kept) paths.push_back(file.path);
  }
  return absl::StrJoin(paths, ", ");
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
    if (const std::string made = Joined(written, false); !made.empty())
      terminal_.Print(absl::StrCat("Wrote ", made, " (", Cost(job), ")"));
    if (const std::string kept = Joined(written, true); !kept.empty())
      terminal_.Print(absl::StrCat("Up to date: ", kept, " (", Cost(job), ")"));
  }

  void Detached(const v1::Job& job) override {
    NoteProblems(terminal_, job);
    terminal_.Print(job.id());
  }

  void Status(const v1::Job& job) override {
    terminal_.Print(Facts({{"job", job.id()},
                           {"kind", KindName(job)},
                           {"input", job.request().source().name()},
                           {"formats", absl::StrJoin(job.request().formats(), ", ")},
                           {"client", job.client()},
                           {"batch", job.batch_id()},
                           {"priority", job.priority() == 0 ? "" : absl::StrCat(job.priority())},
                           {"submitted", Time(job.create_time())},
                           {"ended", job.has_end_time() ? Time(job.end_time()) : ""},
                           {"state", Standing(job)},
                           {"waiting", job.waiting()},
                           {"worker", job.worker()},
                           {"cache miss", job.cache_miss()}}));
    PrintSummary(job);
    if (job.state() != v1::JOB_STATE_CANCELLED) NoteProblems(terminal_, job);
  }

  void Jobs(const std::vector<v1::Job>& jobs) override {
    std::vector<Row> rows = {{"ID", "KIND", "SUBMITTED", "STATE", "INPUT"}};
    for (const v1::Job& job : jobs) {
      rows.push_back({job.id(), KindName(job), Time(job.create_time()), Standing(job), job.request().source().name()});
    }
    terminal_.Print(Table(rows));
  }

  void Log(const v1::Log& log) override {
    for (const v1::Log::Entry& entry : log.entries())
      terminal_.Print(absl::StrCat(Time(entry.time()), "  ", entry.text()));
  }

  void Deleted(const Deletion& deletion) override {
    for (const auto& [id, error] : deletion.failures) NoteError(terminal_, error);
    if (deletion.ids.empty()) return;
    terminal_.Print(absl::StrCat("Deleted ", Counted(std::ssize(deletion.ids), "job"), ", which freed ",
                                 Files(deletion.freed.blobs(), deletion.freed.bytes()), "."));
  }

  void Batches(const v1::ListBatchesResponse& list) override {
    std::vector<Row> rows = {{"ID", "SUBMITTED", "STATE", "JOBS", "SUCCEEDED", "FAILED", "NAME"}};
    for (const v1::Batch& batch : list.batches()) {
      rows.push_back({batch.id(), Time(batch.create_time()), StateName(batch), absl::StrCat(batch.size()),
                      absl::StrCat(batch.succeeded()), absl::StrCat(batch.failed()), batch.name()});
    }
    terminal_.Print(Table(rows));
  }

  void Batch(const v1::Batch& batch, const std::vector<v1::Job>& jobs) override {
    const auto waiting = std::ranges::find_if(jobs, [](const v1::Job& job) { return !job.waiting().empty(); });
    terminal_.Print(Facts({{"batch", batch.id()},
                           {"name", batch.name()},
                           {"client", batch.client()},
                           {"submitted", Time(batch.create_time())},
                           {"state", StateName(batch)},
                           {"jobs", Tally(batch)},
                           {"waiting", batch.running() == 0 && waiting != jobs.end() ? waiting->waiting() : ""}}));
    for (const v1::Job& job : jobs) {
      if (job.state() == v1::JOB_STATE_FAILED)
        terminal_.Print(
            absl::StrCat("Job ", job.id(), ", for ", job.label(), ", failed: ", Described(job.outcome().error())));
    }
  }

  void Workers(const v1::ListWorkersResponse& list, const v1::Queue& queue) override {
    std::vector<Row> rows = {{"NAME", "HOST", "CORES", "MEMORY", "STATE", "DONE", "JOB"}};
    for (const v1::Worker& worker : list.workers()) {
      const std::string jobs = absl::StrJoin(worker.job_ids(), ",");
      rows.push_back({worker.name(), worker.host(), absl::StrCat(worker.cores()), Size(worker.memory_bytes()),
                      StateName(worker), absl::StrCat(worker.jobs_done()),
                      absl::StrCat(jobs, jobs.empty() || worker.reason().empty() ? "" : "  ", worker.reason())});
    }
    terminal_.Print(Table(rows));
    if (queue.paused()) terminal_.Print("The queue is paused, so no job starts. `vixclient resume` resumes it.");
  }

  void Queue(const v1::Queue& queue) override {
    terminal_.Print(Facts({{"state", queue.paused() ? "paused" : "active"},
                           {"queued", absl::StrCat(queue.queued())},
                           {"running", absl::StrCat(queue.running())},
                           {"limit", absl::StrCat(queue.limit())}}));
  }

  void Cache(const v1::Cache& cache) override {
    terminal_.Print(Facts({{"size", Files(cache.blobs(), cache.bytes())},
                           {"limit", Size(cache.limit_bytes())},
                           {"disk free", Size(cache.disk_free_bytes())},
                           {"results", absl::StrCat(cache.results())},
                           {"jobs", absl::StrCat(cache.jobs())},
                           {"hits", absl::StrCat(cache.hits(), " of ", Counted(cache.hits() + cache.misses(), "job"),
                                                 " since the server started")}}));
  }

  void Verified(const v1::Verification& verification) override {
    const int64_t lost = verification.lost_blobs();
    terminal_.Print(absl::StrCat(
        "Checked ", Files(verification.blobs(), verification.bytes()), ". ",
        lost == 0 ? "None is damaged."
                  : absl::StrCat("Removed ", lost, " damaged or missing, to be sent or made again when needed.")));
    for (const std::string& fault : verification.index_faults()) terminal_.Print("The index is damaged: " + fault);
  }

  void Pruned(const v1::Freed& freed) override {
    terminal_.Print("Freed " + Files(freed.blobs(), freed.bytes()) + ".");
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
