#include "client/replacement.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/base/status_macros.h"
#include "platform/digest.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "proto/outputs/renamer.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

absl::Status AsWriteFailure(const absl::Status& status) {
  return status.ok() ? status : Failure(v1::ERROR_CODE_CANNOT_WRITE, std::string(status.message()));
}

}  // namespace

// The file is renamed back, and must then have the artefact's digest. One that still has an artefact's own name in it
// would pass that too, so it is looked for.
bool IsUpToDate(const OutputFile& file) {
  const absl::StatusOr<File> present = File::OpenToRead(file.path);
  const int64_t size = present.ok() ? present->Size().value_or(-1) : -1;
  if (size < 0 || (file.renames.empty() && size != file.artefact.digest().size())) return false;
  Renamer::Renames back;
  for (const auto& [name, renamed] : file.renames) back[renamed] = name;
  Hasher hasher;
  const auto hash = [&](std::string_view chunk) {
    hasher.Add(chunk);
    return absl::OkStatus();
  };
  const auto drop = [](std::string_view /*chunk*/) { return absl::OkStatus(); };
  Renamer restorer(back, hash);
  Renamer finder(file.renames, drop);
  const absl::Status read = present->Read({0, size}, [&](std::string_view chunk) {
    VIX_RETURN_IF_ERROR(finder.Write(chunk));
    return restorer.Write(chunk);
  });
  return read.ok() && finder.Finish().ok() && restorer.Finish().ok() && finder.changes() == 0 &&
         std::move(hasher).Finish() == FromProto(file.artefact.digest());
}

absl::Status Replacement::Add(const OutputFile& file, Source source) {
  const absl::StatusOr<File> draft = BeginDraft(file.path);
  VIX_RETURN_IF_ERROR(AsWriteFailure(draft.status()));
  const auto write = [&](std::string_view chunk) { return draft->Write(chunk); };
  Renamer renamer(file.renames, write);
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
