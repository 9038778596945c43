#include "client/cli/folder.h"

#include <set>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "platform/text.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using Clock = ChangeTracker::Clock;

constexpr std::chrono::milliseconds kLookInterval(250);
// However large the tree, looking takes no more than about a twentieth of a core.
constexpr int kRestPerLook = 20;

class Folder {
 public:
  Folder(const Invocation& invocation, Terminal& terminal, SubmitOne submit)
      : invocation_(invocation), terminal_(terminal), submit_(submit) {}

  absl::StatusOr<bool> RunOnce() const {
    const TreeListing listing = List();
    if (listing.models.empty() && listing.faults.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(top_.native(), " holds no model. With --watch, Vix waits for one."));
    }
    std::vector<std::string> failed;
    for (size_t i = 0; i < listing.models.size(); ++i) {
      const TreeModel& model = listing.models[i];
      terminal_.Note(absl::StrCat("[", i + 1, "/", listing.models.size(), "] ", model.source.native()));
      if (Footprint unused; !Run(model, unused)) failed.push_back(model.source);
    }
    for (const std::string& fault : listing.faults) terminal_.Note("error: " + fault);
    const std::string count =
        absl::StrCat(listing.models.size() - failed.size(), " of ", listing.models.size(), " succeeded.");
    terminal_.Note(failed.empty() ? count : absl::StrCat(count, " These failed:\n  ", absl::StrJoin(failed, "\n  ")));
    return failed.empty() && listing.faults.empty();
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
      const std::vector<TreeModel> due = tracker.Due(listing.models, start);
      const Clock::duration looking = Clock::now() - start;

      for (const TreeModel& model : due) {
        if (!tracker.Begin(model)) continue;
        terminal_.Note(model.source);
        Footprint footprint;
        Run(model, footprint);
        tracker.End(model, std::move(footprint), Clock::now());
      }
      std::this_thread::sleep_for(std::max<Clock::duration>(kLookInterval, looking * kRestPerLook));
    }
  }

 private:
  TreeListing List() const {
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

  bool Run(const TreeModel& model, Footprint& footprint) const {
    v1::JobRequest request = invocation_.request;
    request.mutable_source()->set_name(model.source);
    Outputs outputs;
    for (const std::string& format : request.formats())
      outputs.models.emplace_back(model.output_stem.native() + (format == kFolderFormat ? "" : "." + format));
    for (const auto& [output, name] : invocation_.outputs.extras)
      outputs.extras[output] = NamedAfter(outputs.models.front(), name);
    if (model.shares_stem) {
      request.add_warnings(
          ToUtf8(absl::StrCat(model.source.native(), " shares its name with another model, so its result is ",
                              outputs.models.front().native(), ".")));
    }
    return submit_(std::move(request), std::move(outputs), footprint);
  }

  const Invocation& invocation_;
  Terminal& terminal_;
  SubmitOne submit_;
  const fs::path& top_ = invocation_.settings.top;
};

}  // namespace

absl::StatusOr<bool> SubmitFolder(const Invocation& invocation, Terminal& terminal, SubmitOne submit) {
  VIX_RETURN_IF_ERROR(CheckTree(invocation.settings.top, invocation.output_folder));
  const Folder folder(invocation, terminal, submit);
  if (invocation.watch) folder.Watch();
  return folder.RunOnce();
}

}  // namespace vix
