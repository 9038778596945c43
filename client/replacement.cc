#include "client/replacement.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "kernel/base/status_macros.h"
#include "platform/digest.h"
#include "proto/artefact_names.h"
#include "proto/errors.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

absl::Status AsWriteFailure(const absl::Status& status) {
  return status.ok() ? status : Failure(v1::ERROR_CODE_CANNOT_WRITE, std::string(status.message()));
}

// Replaces artefacts' names in bytes on their way to a file, wherever the chunks happen to split them.
class Renamer {
 public:
  Renamer(const std::map<std::string, std::string>& renames, const File& output) : renames_(renames), output_(output) {
    for (const auto& [name, renamed] : renames) longest_ = std::max(longest_, name.size());
  }

  absl::Status Write(std::string_view chunk) {
    if (renames_.empty()) return output_.Write(chunk);
    pending_ += chunk;
    return Flush(pending_.size() - std::min(pending_.size(), longest_));
  }

  absl::Status Finish() { return Flush(pending_.size()); }

 private:
  // Writes the first `end` pending bytes, and the rest of a name that starts among them.
  absl::Status Flush(size_t end) {
    const std::string_view text = pending_;
    size_t done = 0;
    for (size_t at = FindStem(0); at < end; at = FindStem(std::max(at + 1, done))) {
      const auto rename = LongestAt(text.substr(at));
      if (rename == renames_.end()) continue;
      VIX_RETURN_IF_ERROR(output_.Write(text.substr(done, at - done)));
      VIX_RETURN_IF_ERROR(output_.Write(rename->second));
      done = at + rename->first.size();
    }
    if (done < end) VIX_RETURN_IF_ERROR(output_.Write(text.substr(done, end - done)));
    pending_.erase(0, std::max(done, end));
    return absl::OkStatus();
  }

  // std::string::find would stop at each line of an OBJ, as the stem starts with a 'v' too.
  size_t FindStem(size_t from) const {
    const void* found = memmem(pending_.data() + from, pending_.size() - from, kResultStem.data(), kResultStem.size());
    return found == nullptr ? std::string::npos : static_cast<const char*>(found) - pending_.data();
  }

  std::map<std::string, std::string>::const_iterator LongestAt(std::string_view text) const {
    for (std::string name(text.substr(0, longest_)); name.size() >= kResultStem.size(); name.pop_back()) {
      if (const auto rename = renames_.find(name); rename != renames_.end()) return rename;
    }
    return renames_.end();
  }

  const std::map<std::string, std::string>& renames_;
  const File& output_;
  size_t longest_ = 0;
  std::string pending_;
};

}  // namespace

absl::Status Replacement::Add(const OutputFile& file, Source source) {
  const absl::StatusOr<File> draft = BeginDraft(file.path);
  VIX_RETURN_IF_ERROR(AsWriteFailure(draft.status()));
  Renamer renamer(file.renames, *draft);
  VIX_RETURN_IF_ERROR(source([&](std::string_view chunk) { return AsWriteFailure(renamer.Write(chunk)); }));
  return AsWriteFailure(renamer.Finish());
}

absl::Status Replacement::Commit() {
  const std::lock_guard lock(mutex_);
  absl::Status status;
  size_t placed = 0;
  while (placed < drafts_.size() && (status = drafts_[placed].Place()).ok()) ++placed;
  while (!status.ok() && placed > 0) drafts_[--placed].TakeBack();
  RemoveDrafts();
  return AsWriteFailure(status);
}

void Replacement::Discard() { Abandon().unlock(); }

std::unique_lock<std::mutex> Replacement::Abandon() {
  std::unique_lock lock(mutex_);
  RemoveDrafts();
  return lock;
}

absl::StatusOr<File> Replacement::BeginDraft(const fs::path& output) {
  const std::lock_guard lock(mutex_);
  VIX_RETURN_IF_ERROR(CheckReplaceable(output));
  if (output.has_parent_path()) VIX_RETURN_IF_ERROR(MakeFolders(output.parent_path()));
  const fs::path destination = Destination(output);
  const fs::path path = destination.parent_path() / (".vix-" + RandomId());
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return SystemError("write", output.native());
  struct stat old = {};
  const bool replaces = stat(destination.c_str(), &old) == 0;
  if (replaces) fchmod(descriptor, old.st_mode & ACCESSPERMS);
  drafts_.push_back({.path = path, .destination = destination, .replaces = replaces});
  return File(descriptor, output);  // Errors name the user's file, not the draft.
}

void Replacement::RemoveDrafts() {
  for (const Draft& draft : drafts_) {
    unlink(draft.path.c_str());
    unlink(draft.Backup().c_str());
  }
  drafts_.clear();
}

absl::Status Replacement::Draft::Place() const {
  std::error_code ignored;  // A file system without hard links can't give the old file back.
  if (replaces) fs::create_hard_link(destination, Backup(), ignored);
  return Rename(path, destination);
}

void Replacement::Draft::TakeBack() const {
  if (replaces) {
    Rename(Backup(), destination).IgnoreError();
  } else {
    unlink(destination.c_str());
  }
}

}  // namespace vix
