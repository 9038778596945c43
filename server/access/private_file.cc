#include "server/access/private_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "kernel/base/status_macros.h"
#include "platform/digest.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

absl::Status GiveToFolderOwner(const File& file, const fs::path& path) {
  if (geteuid() != 0) return absl::OkStatus();
  struct stat folder = {};
  if (stat(Resolved(path).parent_path().c_str(), &folder) != 0 ||
      (folder.st_uid != 0 && fchown(file.descriptor(), folder.st_uid, folder.st_gid) != 0)) {
    return SystemError("set the owner of", path.native());
  }
  return absl::OkStatus();
}

// File::Open would leave a moment in which others could open it.
int Create(const fs::path& path) { return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600); }

absl::Status Fill(const File& file, const fs::path& path, std::string_view bytes) {
  VIX_RETURN_IF_ERROR(GiveToFolderOwner(file, path));
  VIX_RETURN_IF_ERROR(file.Write(bytes));
  return file.Sync();
}

}  // namespace

absl::Status MakePrivateFolder(const fs::path& path) {
  const fs::path folder = Resolved(path);
  VIX_RETURN_IF_ERROR(MakeFolders(folder.parent_path()));
  const bool made = mkdir(folder.c_str(), 0700) == 0;
  if (!made && errno != EEXIST) return SystemError("make the folder", path.native());
  VIX_ASSIGN_OR_RETURN(const File opened, File::Open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  return made ? GiveToFolderOwner(opened, folder) : absl::OkStatus();
}

absl::Status WritePrivateFile(const fs::path& path, std::string_view bytes) {
  const fs::path draft = path.native() + "." + RandomId();
  const int descriptor = Create(draft);
  if (descriptor < 0) return SystemError("write", path.native());
  absl::Status written = Fill(File(descriptor, path), draft, bytes);
  if (written.ok()) written = Rename(draft, path);
  if (written.ok()) return SyncFolder(Resolved(path).parent_path());
  unlink(draft.c_str());
  return written;
}

absl::StatusOr<File> LockPrivateFile(const fs::path& path) {
  const int descriptor = Create(path);
  if (descriptor < 0 && errno != EEXIST) return SystemError("write", path.native());
  if (descriptor >= 0) VIX_RETURN_IF_ERROR(GiveToFolderOwner(File(descriptor, path), path));
  VIX_ASSIGN_OR_RETURN(File file, File::OpenToRead(path));
  if (TEMP_FAILURE_RETRY(flock(file.descriptor(), LOCK_EX)) != 0) return SystemError("lock", path.native());
  return file;
}

}  // namespace vix
