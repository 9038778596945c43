#include "client/cli/batch_display.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMostRunningShown = 8;

// "orc/mage" of "/art/out/orc/mage": the end of a label tells jobs apart, and fits on a line.
std::string ShortLabel(const v1::Job& job) {
  const std::filesystem::path label = job.label();
  return label.parent_path().filename() / label.filename();
}

}  // namespace

void ShowBatchProgress(Terminal& terminal, const v1::Batch& batch, const v1::BatchNews& news) {
  const int64_t ended = batch.succeeded() + batch.failed() + batch.cancelled();
  const double done = static_cast<double>(ended) / static_cast<double>(std::max<int64_t>(1, batch.size()));
  std::vector<std::string> block = {absl::StrCat(Bar(done), " ", ended, "/", batch.size()), Tally(batch)};
  for (int i = 0; i < std::min(news.running_size(), kMostRunningShown); ++i) {
    const v1::Job& job = news.running(i);
    block.push_back(absl::StrFormat("  %3.0f%% %s  %s, on %s", job.progress().done() * 100, ShortLabel(job),
                                    job.progress().stage(), job.worker()));
  }
  if (!news.waiting().empty()) block.push_back("  " + news.waiting());
  terminal.ShowProgress(block,
                        absl::StrCat("So far ", Tally(batch), news.waiting().empty() ? "." : ". ", news.waiting()));
}

void BatchDisplay::Begin(const v1::Batch& batch) {
  batch_.set_id(batch.id());
  batch_.set_name(batch.name());
  batch_.set_client(batch.client());
  *batch_.mutable_create_time() = batch.create_time();
  batch_.set_size(std::ssize(work_.jobs));
}

void BatchDisplay::Ended(size_t index, JobEnd end) {
  const v1::JobState state = end.job.state();
  if (state == v1::JOB_STATE_QUEUED) batch_.set_queued(batch_.queued() + 1);
  if (state == v1::JOB_STATE_RUNNING) batch_.set_running(batch_.running() + 1);
  if (state == v1::JOB_STATE_SUCCEEDED) batch_.set_succeeded(batch_.succeeded() + 1);
  if (state == v1::JOB_STATE_SUCCEEDED && end.job.cached()) batch_.set_cached(batch_.cached() + 1);
  if (state == v1::JOB_STATE_FAILED) batch_.set_failed(batch_.failed() + 1);
  if (state == v1::JOB_STATE_CANCELLED) batch_.set_cancelled(batch_.cancelled() + 1);
  Take(index, std::move(end));
}

void BatchDisplay::Advanced(const v1::BatchNews& news, size_t unsent) {
  v1::Batch shown = batch_;
  if (work_.mode != BatchMode::kDetach) {
    // A job that has ended counts as running until its result is written.
    const int64_t under_way = std::max<int64_t>(0, AbsentFrom(batch_) - static_cast<int64_t>(unsent));
    shown.set_queued(std::min(under_way, news.batch().queued()));
    shown.set_running(under_way - shown.queued());
  }
  ShowBatchProgress(session_.terminal, shown, news);
}

void BatchSummary::Take(size_t index, JobEnd end) {
  const v1::Job& job = end.job;
  const PlannedJob& planned = work_.jobs[index];
  const std::string name =
      absl::StrCat(planned.request.source().name(), " -> ", planned.outputs.models.front().native());
  const int64_t kept = std::ranges::count_if(end.files, &OutputFile::kept);
  kept_ += kept;
  written_ += std::ssize(end.files) - kept;

  // Those of a result that was there already have been seen.
  const bool is_news = !job.cached() || kept < std::ssize(end.files);
  for (const std::string& warning : is_news ? WarningsOf(job) : std::vector<std::string>()) {
    if (warned_.insert(warning).second) session_.terminal.Note(absl::StrCat("warning: ", name, ": ", warning));
  }
  if (job.state() == v1::JOB_STATE_FAILED) {
    failures_[index] = absl::StrCat(name, ": ", Described(job.outcome().error()));
    session_.terminal.Note("error: " + failures_[index]);
  }
  if (session_.invocation.explain && !job.cache_miss().empty())
    misses_[index] = absl::StrCat(name, ": ", job.cache_miss());
  if (!session_.invocation.json) return;
  Json json = ToJson(job, PathsOf(end.files));
  json["outputs"] = std::vector<std::string>(planned.outputs.models.begin(), planned.outputs.models.end());
  json["files_written"] = std::ssize(end.files) - kept;
  json_[index] = JsonText(json);
}

void BatchSummary::Print() {
  Terminal& terminal = session_.terminal;
  const bool json = session_.invocation.json;
  for (const auto& [index, miss] : misses_) json ? terminal.Note(miss) : terminal.Print(miss);
  if (json) {
    PrintJson();
  } else if (work_.mode == BatchMode::kDetach) {
    terminal.Print(batch_.id());
  } else {
    terminal.Print(absl::StrCat(Tally(batch_), ". Wrote ", Counted(written_, "file"),
                                kept_ > 0 ? absl::StrCat("; ", kept_, " up to date.") : "."));
  }
  if (!failures_.empty()) terminal.Note("These failed:");
  for (const auto& [index, failure] : failures_) terminal.Note("  " + failure);
}

// One object, with a job on each line. The jobs are kept as text, which takes a tenth of the memory.
void BatchSummary::PrintJson() {
  Json heading = ToJson(batch_);
  heading["files_written"] = written_;
  heading["files_kept"] = kept_;
  std::string opening = JsonText(heading);
  opening.pop_back();
  session_.terminal.Print(opening + R"(,"jobs":[)");
  size_t left = json_.size();
  for (const auto& [index, job] : json_) session_.terminal.Print(--left > 0 ? job + "," : job);
  session_.terminal.Print("]}");
}

}  // namespace vix
