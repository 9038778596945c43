#include "storage/backup.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/digest.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr char kIndex[] = "index.sqlite";
constexpr char kBlobs[] = "blobs";
// Marks a backup, holds the path of its source, and is locked while it is written.
constexpr char kMark[] = "backup.source";
// Holds all that is new until all of it is on disk.
constexpr char kStaging[] = "backup.partial";
constexpr int kBusyTimeoutMs = 30'000;

template <typename... Words>
absl::Status Refuse(const fs::path& path, const Words&... why) {
  return absl::FailedPreconditionError(absl::StrCat(path.native(), why...));
}

bool Exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

// In order. A folder that is missing has none.
absl::StatusOr<std::set<std::string>> NamesIn(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  if (!error || error == std::errc::no_such_file_or_directory) return names;
  return absl::InternalError(absl::StrCat("Can't list ", folder.native(), ": ", error.message(), "."));
}

std::optional<Digest> DigestNamed(const std::string& name) {
  const size_t dash = name.find('-');
  Digest digest = {.sha256 = name.substr(0, dash)};
  const bool is_blob =
      dash != std::string::npos && absl::SimpleAtoi(name.substr(dash + 1), &digest.size) && digest.IsWellFormed();
  return is_blob ? std::optional(digest) : std::nullopt;
}

// Visits each blob of a data folder, by its path within that folder. It holds one shelf's names at a time.
absl::Status ForEachBlob(const fs::path& data, absl::FunctionRef<absl::Status(const fs::path&, const Digest&)> visit) {
  VIX_ASSIGN_OR_RETURN(const std::set<std::string> shelves, NamesIn(data / kBlobs));
  for (const std::string& shelf : shelves) {
    if (shelf.size() != 2) continue;  // Uploads in progress.
    VIX_ASSIGN_OR_RETURN(const std::set<std::string> names, NamesIn(data / kBlobs / shelf));
    for (const std::string& name : names) {
      if (const std::optional<Digest> digest = DigestNamed(name)) {
        VIX_RETURN_IF_ERROR(visit(fs::path(kBlobs) / shelf / name, *digest));
      }
    }
  }
  return absl::OkStatus();
}

absl::Status CheckDestination(const fs::path& data, const fs::path& destination, const std::vector<fs::path>& files) {
  if (IsInside(destination, data)) return Refuse(destination, " is within the data folder. Choose one outside it.");
  VIX_ASSIGN_OR_RETURN(const std::set<std::string> names, NamesIn(destination));
  if (names.contains("server.lock")) {
    return Refuse(destination, " is a server's data folder, whose jobs a backup would replace. Choose another.");
  }
  std::set<std::string> expected = {"lost+found"};
  if (names.contains(kMark)) {
    expected.insert({kMark, kStaging, kIndex, kBlobs, "tokens.lock"});
    for (const fs::path& file : files) expected.insert(*file.begin());
  }
  const auto other = std::ranges::find_if(names, [&](const std::string& name) { return !expected.contains(name); });
  if (other == names.end()) return absl::OkStatus();
  return Refuse(destination, " holds other files, such as ", *other, ". Choose a new or empty folder.");
}

absl::StatusOr<File> ClaimDestination(const fs::path& data, const fs::path& destination) {
  VIX_RETURN_IF_ERROR(MakeFolders(destination));
  VIX_ASSIGN_OR_RETURN(File mark, File::Open(destination / kMark, O_RDWR | O_CREAT));
  if (!mark.TryLock()) return Refuse(destination, " is being written by another backup.");
  VIX_ASSIGN_OR_RETURN(const std::string source, mark.ReadTail(PATH_MAX));
  if (source == data.native()) return mark;
  if (Exists(destination / kIndex)) {
    return Refuse(destination, " is a backup of another data folder, ", source, ". Choose another, or delete it.");
  }
  VIX_RETURN_IF_ERROR(mark.Resize(0));
  VIX_RETURN_IF_ERROR(mark.Write(data.native()));
  return mark;
}

// The server removes blobs only while it holds this lock alone.
absl::StatusOr<File> HoldOffEviction(const fs::path& data) {
  const fs::path path = data / "evict.lock";
  // If root makes the file, the server must still be able to open it.
  if (const absl::StatusOr<File> made = File::Open(path, O_RDWR | O_CREAT | O_EXCL); made.ok() && geteuid() == 0) {
    struct stat folder = {};
    if (stat(data.c_str(), &folder) != 0 || fchown(made->descriptor(), folder.st_uid, folder.st_gid) != 0) {
      return SystemError("set the owner of", path.native());
    }
  }
  VIX_ASSIGN_OR_RETURN(File lock, File::OpenToRead(path));
  if (TEMP_FAILURE_RETRY(flock(lock.descriptor(), LOCK_SH)) != 0) return SystemError("lock", path.native());
  return lock;
}

using SqliteHandle = std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)>;

SqliteHandle OpenSqlite(const fs::path& path, int flags) {
  sqlite3* connection = nullptr;
  sqlite3_open_v2(path.c_str(), &connection, flags, nullptr);  // A failure shows at its first use.
  return {connection, sqlite3_close_v2};
}

// One step of the backup API is one read transaction, which holds up no writer of a database in WAL mode.
absl::Status Snapshot(const fs::path& from, const fs::path& to) {
  const SqliteHandle source = OpenSqlite(from, SQLITE_OPEN_READWRITE);
  const SqliteHandle copy = OpenSqlite(to, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  sqlite3_busy_timeout(source.get(), kBusyTimeoutMs);
  // Held by one connection, the copy needs no shared memory, and so may lie on a network's file system.
  int code = sqlite3_exec(copy.get(), "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr);
  if (code == SQLITE_OK) {
    sqlite3_backup* backup = sqlite3_backup_init(copy.get(), "main", source.get(), "main");
    code = backup == nullptr ? sqlite3_errcode(copy.get()) : sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
  }
  std::string verdict;
  const auto keep = [](void* text, int /*columns*/, char** values, char** /*names*/) {
    *static_cast<std::string*>(text) = values[0];
    return 0;
  };
  if (code == SQLITE_DONE) code = sqlite3_exec(copy.get(), "PRAGMA quick_check(1)", keep, &verdict, nullptr);
  if (code != SQLITE_OK) {
    return absl::InternalError(
        absl::StrCat("Can't copy ", from.native(), " to ", to.native(), ": ", sqlite3_errstr(code), "."));
  }
  return verdict == "ok" ? absl::OkStatus() : Refuse(from, " is damaged, and so is not backed up: ", verdict);
}

// The copy shares blocks where the file system can, but never an inode, so damage to one spares the other.
absl::StatusOr<File> Copy(const fs::path& from, const fs::path& to) {
  VIX_ASSIGN_OR_RETURN(const File source, File::OpenToRead(from));
  VIX_RETURN_IF_ERROR(MakeFolders(to.parent_path()));
  VIX_ASSIGN_OR_RETURN(File copy, File::Open(to, O_RDWR | O_CREAT | O_EXCL));
  if (ioctl(copy.descriptor(), FICLONE, source.descriptor()) == 0) return copy;
  VIX_ASSIGN_OR_RETURN(const int64_t size, source.Size());
  VIX_RETURN_IF_ERROR(source.Read({0, size}, [&](std::string_view chunk) { return copy.Write(chunk); }));
  return copy;
}

absl::Status Move(const fs::path& from, const fs::path& to) {
  VIX_RETURN_IF_ERROR(MakeFolders(to.parent_path()));
  return Rename(from, to);
}

absl::Status Remove(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("Can't remove ", path.native(), ": ", error.message(), "."));
}

class BackupWriter {
 public:
  BackupWriter(fs::path data, fs::path destination, const std::vector<fs::path>& files, const File& mark)
      : data_(std::move(data)), destination_(std::move(destination)), files_(files), mark_(mark) {}

  absl::StatusOr<BackupSummary> Write() {
    VIX_ASSIGN_OR_RETURN(const File no_eviction, HoldOffEviction(data_));
    VIX_RETURN_IF_ERROR(Stage());
    VIX_RETURN_IF_ERROR(Publish());
    // What the server has dropped, such as a deleted job's files, does not live on here.
    VIX_RETURN_IF_ERROR(ForEachBlob(destination_, [&](const fs::path& blob, const Digest&) {
      return Exists(data_ / blob) ? absl::OkStatus() : Remove(destination_ / blob);
    }));
    return summary_;
  }

 private:
  // A blob is on disk before any row names it, so the blobs that follow the snapshot include all of its own.
  absl::Status Stage() {
    VIX_RETURN_IF_ERROR(Remove(staging_));
    VIX_RETURN_IF_ERROR(MakeFolders(staging_));
    VIX_RETURN_IF_ERROR(Snapshot(data_ / kIndex, staging_ / kIndex));
    VIX_RETURN_IF_ERROR(
        ForEachBlob(data_, [&](const fs::path& blob, const Digest& digest) { return StageBlob(blob, digest); }));
    for (const fs::path& file : files_) {
      const absl::Status copied = Copy(data_ / file, staging_ / file).status();
      if (!absl::IsNotFound(copied)) VIX_RETURN_IF_ERROR(copied);
    }
    return Flush();
  }

  absl::Status StageBlob(const fs::path& blob, const Digest& digest) {
    std::error_code absent;
    if (fs::file_size(destination_ / blob, absent) != static_cast<uintmax_t>(digest.size)) {
      const absl::StatusOr<File> copy = Copy(data_ / blob, staging_ / blob);
      if (!copy.ok()) return Exists(data_ / blob) ? copy.status() : absl::OkStatus();
      VIX_ASSIGN_OR_RETURN(const Digest actual, DigestOf(*copy));
      if (actual != digest) {
        ++summary_.damaged_blobs;
        return Remove(staging_ / blob);
      }
      ++summary_.copied_blobs;
      summary_.copied_bytes += digest.size;
    }
    ++summary_.blobs;
    summary_.bytes += digest.size;
    return absl::OkStatus();
  }

  // More blobs do the earlier index no harm, so the backup changes in the one step that replaces it.
  absl::Status Publish() const {
    VIX_RETURN_IF_ERROR(ForEachBlob(
        staging_, [&](const fs::path& blob, const Digest&) { return Move(staging_ / blob, destination_ / blob); }));
    for (const fs::path& file : files_) {
      VIX_RETURN_IF_ERROR(Exists(staging_ / file) ? Move(staging_ / file, destination_ / file)
                                                  : Remove(destination_ / file));
    }
    VIX_RETURN_IF_ERROR(Flush());
    VIX_RETURN_IF_ERROR(Rename(staging_ / kIndex, destination_ / kIndex));
    return SyncFolder(destination_);
  }

  // One wait for the whole file system costs far less than one for each blob.
  absl::Status Flush() const {
    return syncfs(mark_.descriptor()) == 0 ? absl::OkStatus() : SystemError("write", destination_.native());
  }

  fs::path data_;
  fs::path destination_;
  fs::path staging_ = destination_ / kStaging;
  const std::vector<fs::path>& files_;
  const File& mark_;
  BackupSummary summary_;
};

}  // namespace

absl::StatusOr<BackupSummary> BackUp(const fs::path& data, const fs::path& destination,
                                     const std::vector<fs::path>& files) {
  const fs::path from = Resolved(data);
  const fs::path to = Resolved(destination);
  // Not opened: closing it would drop the locks of any connection in this process.
  if (access((from / kIndex).c_str(), R_OK) != 0) return SystemError("back up", (from / kIndex).native());
  VIX_RETURN_IF_ERROR(CheckDestination(from, to, files));
  VIX_ASSIGN_OR_RETURN(const File mark, ClaimDestination(from, to));
  absl::StatusOr<BackupSummary> summary = BackupWriter(from, to, files, mark).Write();
  Remove(to / kStaging).IgnoreError();  // The next backup tries again.
  return summary;
}

absl::Status CheckNoBackupUnderWay(const fs::path& folder) {
  const absl::StatusOr<File> mark = File::OpenToRead(folder / kMark);
  if (!mark.ok()) return absl::OkStatus();
  if (flock(mark->descriptor(), LOCK_SH | LOCK_NB) != 0) return Refuse(folder, " is being written by a backup.");
  if (Exists(folder / kIndex) || Exists(folder / "server.lock")) return absl::OkStatus();
  return Refuse(folder, " is a backup that was never finished, and can't be restored.");
}

}  // namespace vix
