#include "client/cli/folder.h"

#include <set>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/change_tracker.h"
#include "client/cli/batch_commands.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "platform/text.h"
#include "proto/errors.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using Clock = ChangeTracker::Clock;

constexpr std::chrono::milliseconds kLookInterval(250);
// However large the tree, looking takes no more than about a twentieth of a core.
constexpr int kRestPerLook = 20;

// Reports each job as `submit` would. A single run keeps the models' order; a watcher tells of each as it ends.
class EachModel final : public BatchDisplay {
 public:
  EachModel(Session& session, const BatchWork& work) : BatchDisplay(session, work) {
    for (const PlannedJob& job : work.jobs) footprints_.push_back({.files = job.outputs.inputs, .may_pass = true});
  }

  const std::vector<std::string>& failed() const { return failed_; }
  const Footprint& footprint(size_t index) const { return footprints_[index]; }

  // For a batch that broke off: the jobs that were held back for earlier ones.
  void Flush() {
    for (const auto& [index, end] : std::exchange(held_, {})) Tell(index, end);
  }

 private:
  void Take(size_t index, JobEnd end) override {
    const v1::Error& error = end.job.outcome().error();
    footprints_[index].references = std::move(end.references);
    footprints_[index].may_pass = error.retryable() || error.code() == v1::ERROR_CODE_CANNOT_WRITE;
    if (session_.invocation.watch) return Tell(index, end);
    held_[index] = std::move(end);
    while (const auto next = held_.extract(told_)) Tell(told_++, next.mapped());
  }

  void Tell(size_t index, const JobEnd& end) {
    const std::string& source = work_.jobs[index].request.source().name();
    session_.terminal.Note(
        session_.invocation.watch ? source : absl::StrCat("[", index + 1, "/", work_.jobs.size(), "] ", source));
    session_.report.Ended(end.job, end.files);
    if (end.job.outcome().has_error()) failed_.push_back(source);
  }

  std::vector<Footprint> footprints_;
  std::map<size_t, JobEnd> held_;
  size_t told_ = 0;
  std::vector<std::string> failed_;
};

class Models {
 public:
  explicit Models(Session& session) : session_(session) {}

  absl::StatusOr<ExitCode> RunOnce() const {
    const TreeListing listing = List();
    if (listing.models.empty() && listing.faults.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(top_.native(), " holds no model. With --watch, Vix waits for one."));
    }
    const BatchWork work = Plan(listing.models);
    if (top_.empty()) {
      Mistakes mistakes;
      CheckClashes(work.jobs, mistakes);
      VIX_RETURN_IF_ERROR(mistakes.ToStatus());
    }
    for (const std::string& fault : listing.faults) terminal_.Note("error: " + fault);
    VIX_ASSIGN_OR_RETURN(const ExitCode verdict, invocation_.detach ? Detach(work) : Run(work));
    return listing.faults.empty() ? verdict : kFailed;
  }

  [[noreturn]] void Watch() const {
    terminal_.Note(absl::StrCat("Watching ", top_.native(), ". Ctrl-C stops."));
    ChangeTracker tracker(invocation_.settings, invocation_.roots);
    std::set<std::string> told;
    while (true) {
      const Clock::time_point start = Clock::now();
      const TreeListing listing = List();
      for (const std::string& fault : listing.faults) {
        if (!told.contains(fault)) terminal_.Note("warning: " + fault);
      }
      told = {listing.faults.begin(), listing.faults.end()};
      std::vector<TreeModel> due = tracker.Due(listing.models, start);
      const Clock::duration looking = Clock::now() - start;

      std::erase_if(due, [&](const TreeModel& model) { return !tracker.Begin(model); });
      if (!due.empty()) RunDue(due, tracker);
      std::this_thread::sleep_for(std::max<Clock::duration>(kLookInterval, looking * kRestPerLook));
    }
  }

 private:
  absl::StatusOr<ExitCode> Run(const BatchWork& work) const {
    EachModel each(session_, work);
    const absl::Status ran = LaunchBatch(session_, work, invocation_.output_folder, each);
    each.Flush();
    VIX_RETURN_IF_ERROR(ran);
    const std::vector<std::string>& failed = each.failed();
    const std::string count = absl::StrCat(work.jobs.size() - failed.size(), " of ", work.jobs.size(), " succeeded.");
    terminal_.Note(failed.empty() ? count : absl::StrCat(count, " These failed:\n  ", absl::StrJoin(failed, "\n  ")));
    return each.Verdict();
  }

  absl::StatusOr<ExitCode> Detach(const BatchWork& work) const {
    BatchSummary summary(session_, work);
    VIX_RETURN_IF_ERROR(LaunchBatch(session_, work, invocation_.output_folder, summary));
    summary.Print();
    return summary.Verdict();
  }

  void RunDue(const std::vector<TreeModel>& due, ChangeTracker& tracker) const {
    session_.connection.HangUp();  // The server may have gone idle and left since the last change.
    const BatchWork work = Plan(due);
    EachModel each(session_, work);
    const absl::Status ran = LaunchBatch(session_, work, invocation_.output_folder, each);
    if (!ran.ok()) session_.report.Failed(ToError(ran), {});
    for (size_t i = 0; i < due.size(); ++i) tracker.End(due[i], each.footprint(i), Clock::now());
  }

  TreeListing List() const {
    if (top_.empty())
      return {.models = ListModels({invocation_.words.begin(), invocation_.words.end()}, invocation_.output_folder)};
    TreeListing listing = ListTree(top_, invocation_.output_folder);
    const fs::path top = Resolved(top_);
    if (!IsInside(top, Resolved(invocation_.output_folder))) return listing;
    // With `in -o .`, the result of in/in/a.obj would land among the models.
    std::erase_if(listing.models, [&](const TreeModel& model) {
      if (!IsInside(Resolved(model.output_stem.parent_path()), top)) return false;
      listing.faults.push_back(
          absl::StrCat(model.source.native(), " was passed over, as its result would be in ", top_.native(), "."));
      return true;
    });
    return listing;
  }

  BatchWork Plan(const std::vector<TreeModel>& models) const {
    std::vector<PlannedJob> jobs;
    jobs.reserve(models.size());
    for (const TreeModel& model : models) jobs.push_back(JobFor(model));
    return WorkOf(invocation_, std::move(jobs));
  }

  PlannedJob JobFor(const TreeModel& model) const {
    PlannedJob job = {
        .request = invocation_.request, .priority = invocation_.priority.value_or(0), .place = model.source};
    Outputs& outputs = job.outputs;
    job.request.mutable_source()->set_name(model.source);
    for (const std::string& format : job.request.formats())
      outputs.models.emplace_back(model.output_stem.native() + (format == kFolderFormat ? "" : "." + format));
    for (const auto& [output, name] : invocation_.outputs.extras)
      outputs.extras[output] = NamedAfter(outputs.models.front(), name);
    if (model.shares_stem) {
      job.request.add_warnings(
          ToUtf8(absl::StrCat(model.source.native(), " shares its name with another model, so its result is ",
                              outputs.models.front().native(), ".")));
    }
    AddAssetSettings(invocation_.settings, invocation_.roots, job);
    return job;
  }

  Session& session_;
  const Invocation& invocation_ = session_.invocation;
  Terminal& terminal_ = session_.terminal;
  const fs::path& top_ = invocation_.settings.top;  // Empty if the models were named one by one.
};

}  // namespace

absl::StatusOr<ExitCode> SubmitMany(Session& session) {
  const Invocation& invocation = session.invocation;
  if (!invocation.settings.top.empty())
    VIX_RETURN_IF_ERROR(CheckTree(invocation.settings.top, invocation.output_folder));
  const Models models(session);
  if (invocation.watch) models.Watch();
  return models.RunOnce();
}

}  // namespace vix
