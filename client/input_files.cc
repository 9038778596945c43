#include "client/input_files.h"

#include <sys/stat.h>

#include "absl/strings/str_cat.h"
#include "client/in_place.h"
#include "kernel/base/status_macros.h"

namespace vix {

absl::StatusOr<Digest> InputFiles::DigestAt(const std::filesystem::path& path) {
  VIX_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  struct stat facts = {};
  if (fstat(file.descriptor(), &facts) != 0) return SystemError("read", path.native());
  Hashing& hashing =
      EntryOf(hashings_, {facts.st_dev, facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec});
  const std::lock_guard turn(hashing.turn);
  if (!hashing.digest) {
    VIX_ASSIGN_OR_RETURN(hashing.digest, DigestOf(file));
  }
  return *hashing.digest;
}

absl::Status InputFiles::Upload(Connection& connection, const Digest& digest, const std::filesystem::path& path) {
  // Whoever comes second learns from the server that there is nothing left to send.
  const std::lock_guard turn(EntryOf(uploads_, digest.sha256));
  const absl::StatusOr<File> file = File::OpenToRead(path);
  if (file.ok()) {
    if (StoreInPlace(connection, digest, *file)) return absl::OkStatus();
    absl::Status sent = connection.Call([&](Channel& channel) { return channel.Upload(digest, *file, 0); });
    if (!absl::IsDataLoss(sent)) return sent;
  }
  return absl::DataLossError(absl::StrCat(path.native(), " changed while it was being sent."));
}

}  // namespace vix
