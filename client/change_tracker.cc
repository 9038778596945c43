#include "client/change_tracker.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>

#include "platform/file.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

int64_t Nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

bool HasWriter(const fs::path& path) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  return file.ok() && file->HasWriter();
}

}  // namespace

std::vector<TreeModel> ChangeTracker::Due(const std::vector<TreeModel>& models, Clock::time_point now) {
  std::map<std::string, Record> earlier = std::exchange(records_, {});
  Spellings spellings;
  std::vector<TreeModel> due;
  for (const TreeModel& model : models) {
    Record& record = records_[model.source] = std::move(earlier[model.source]);
    if (Stamps stamps = Look(model, record.footprint, spellings); stamps != record.seen) {
      record.seen = std::move(stamps);
      record.seen_since = now;
    }
    const bool retry = record.footprint.may_pass && now - record.done_at >= kRetryTime;
    if ((record.seen == record.done && !retry) || now - record.seen_since < kSettleTime) continue;
    const auto is_open = [](const auto& part) { return part.second.inode != 0 && HasWriter(part.second.path); };
    if (now - record.seen_since >= kLongestWaitForWriter || std::ranges::none_of(record.seen, is_open))
      due.push_back(model);
  }
  return due;
}

bool ChangeTracker::Begin(const TreeModel& model) {
  timespec now = {};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);  // The clock that stamps files.
  begun_ns_ = Nanoseconds(now);
  const Record& record = records_.at(model.source);
  Spellings spellings;
  return Look(model, record.footprint, spellings) == record.seen;
}

void ChangeTracker::End(const TreeModel& model, Footprint footprint, Clock::time_point now) {
  Record& record = records_.at(model.source);
  record.footprint = std::move(footprint);
  Spellings spellings;
  Stamps stamps = Look(model, record.footprint, spellings);
  // A file that changed during the run may have been read before it did, so it must not count as done.
  for (auto& [part, stamp] : stamps) {
    if (const auto before = record.seen.find(part); before != record.seen.end()) {
      stamp = before->second;
    } else if (stamp.changed_ns >= begun_ns_) {
      stamp = {};
    }
  }
  record.done = record.seen = std::move(stamps);
  record.done_at = now;
}

ChangeTracker::Stamp ChangeTracker::StampOf(const fs::path& path) {
  struct stat facts = {};
  if (stat(path.c_str(), &facts) != 0) return {};
  return {path, facts.st_ino, facts.st_size, Nanoseconds(facts.st_ctim)};
}

ChangeTracker::Stamps ChangeTracker::Look(const TreeModel& model, const Footprint& footprint,
                                          Spellings& spellings) const {
  Stamps stamps = {{"source", StampOf(model.source)}, {"output", {.path = model.output_stem}}};
  for (const fs::path& file : SettingsFilesFor(model.source, settings_))
    stamps["file " + file.native()] = StampOf(file);
  for (const fs::path& file : footprint.files) stamps["file " + file.native()] = StampOf(file);
  if (footprint.references.empty()) return stamps;
  const ReferenceFinder finder(model.source, roots_, spellings);
  for (const std::string& name : footprint.references) stamps["reference " + name] = StampOf(finder.Find(name).file);
  return stamps;
}

}  // namespace vix
