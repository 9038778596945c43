#include "tests/chaos/disk.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"

namespace vix::chaos {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSha256Digits = 64;

absl::Status Tell(const fs::path& control, const std::string& text) {
  VIX_ASSIGN_OR_RETURN(const File file, File::Open(control, O_WRONLY));
  return file.Write(text);
}

}  // namespace

absl::Status MountSmallDisk(const fs::path& folder, int64_t bytes) {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return SystemError("make", "a user and a mount namespace");
  VIX_RETURN_IF_ERROR(Tell("/proc/self/setgroups", "deny"));
  VIX_RETURN_IF_ERROR(Tell("/proc/self/uid_map", absl::StrCat(user, " ", user, " 1")));
  VIX_RETURN_IF_ERROR(Tell("/proc/self/gid_map", absl::StrCat(group, " ", group, " 1")));
  const std::string options = absl::StrCat("mode=700,size=", bytes);
  if (mount("vix", folder.c_str(), "tmpfs", 0, options.c_str()) != 0) return SystemError("mount a tmpfs at", folder);
  return absl::OkStatus();
}

void UnmountSmallDisk(const fs::path& folder) { umount2(folder.c_str(), MNT_DETACH); }

void FillDisk(const fs::path& ballast, int64_t spare) {
  const File file = File::Open(ballast, O_WRONLY | O_CREAT).value();
  while (true) {
    const int64_t excess = static_cast<int64_t>(fs::space(ballast).available) - spare;
    if (excess <= 0) return;
    // By halves, since others write too and an allocation that does not fit is undone.
    if (fallocate(file.descriptor(), 0, file.Size().value(), (excess + 1) / 2) != 0 && errno != ENOSPC) {
      throw std::runtime_error(SystemError("grow", ballast).ToString());
    }
  }
}

std::vector<fs::path> ListBlobs(const fs::path& folder) {
  std::vector<fs::path> blobs;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    const fs::path& path = entry->path();
    if (path.filename().native().size() > kSha256Digits && path.parent_path().filename() != "incoming") {
      blobs.push_back(path);
    }
  }
  std::ranges::sort(blobs);
  return blobs;
}

bool DamageFile(const fs::path& path, Dice& dice) {
  const absl::StatusOr<File> file = File::Open(path, O_RDWR);
  const int64_t size = file.ok() ? file->Size().value() : 0;
  if (size == 0) return false;
  const int64_t offset = dice.Below(size);
  if (dice.Percent(25)) return file->Resize(offset).ok();
  const char never_in_text = '\xFF';
  return pwrite(file->descriptor(), &never_in_text, 1, offset) == 1;
}

}  // namespace vix::chaos
