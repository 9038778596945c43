#include "storage/index.h"

#include <fcntl.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "storage/disk.h"
#include "storage/schema.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

fs::path ReserveOf(const fs::path& index) { return index.parent_path() / "reserve"; }

bool MakeReserve(const fs::path& index) {
  const fs::path path = ReserveOf(index);
  const DiskSpace disk = SpaceOf(index);
  if (disk.free < 2 * disk.Reserve()) return false;
  const absl::StatusOr<File> file = File::Open(path, O_WRONLY | O_CREAT);
  const bool made = file.ok() && (disk.Reserve() == 0 || posix_fallocate(file->descriptor(), 0, disk.Reserve()) == 0);
  if (!made) unlink(path.c_str());
  return made;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Index::Tables::Holds() const {
  return index_.database_.Collect("SELECT name FROM holds", {}, Database::FirstColumn);
}

absl::Status Index::Tables::SetHold(const std::string& name, bool held) const {
  return index_.database_.Execute(held ? "INSERT OR IGNORE INTO holds VALUES (?)" : "DELETE FROM holds WHERE name = ?",
                                  {name});
}

absl::Status Index::Tables::Transact(Need need, absl::FunctionRef<absl::Status()> body) const {
  if (need == Need::kOrdinary && !index_.has_reserve_) index_.has_reserve_ = MakeReserve(index_.path_);
  if (need == Need::kOrdinary && !index_.has_reserve_) {
    return absl::ResourceExhaustedError(absl::StrCat("Can't write ", index_.path_.native(), ": the disk is full."));
  }
  absl::Status status = index_.database_.Transact(body);
  if (absl::IsResourceExhausted(status) && need == Need::kVital) {
    unlink(ReserveOf(index_.path_).c_str());
    index_.has_reserve_ = false;
    // The log then starts again from its top, on blocks that it already has.
    index_.database_.Checkpoint().IgnoreError();
    status = index_.database_.Transact(body);
  }
  VIX_RETURN_IF_ERROR(status);
  ++index_.commits_;
  index_.checkpointer_.Count();
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Index>> Index::Open(const fs::path& path) {
  absl::StatusOr<Database> database = Database::Open(path, Migrations());
  if (absl::IsResourceExhausted(database.status()) && unlink(ReserveOf(path).c_str()) == 0) {
    database = Database::Open(path, Migrations());
  }
  VIX_RETURN_IF_ERROR(database.status());
  VIX_ASSIGN_OR_RETURN(Database second_connection, Database::Open(path, Migrations()));
  // SQLite keeps this file while it has the database open, and takes no lock on it that closing it here could undo.
  VIX_ASSIGN_OR_RETURN(File log, File::Open(Resolved(path).native() + "-wal", O_RDONLY));
  VIX_RETURN_IF_ERROR(SyncFolder(Resolved(path).parent_path()));
  std::unique_ptr<Index> index(new Index(path, *std::move(database), std::move(second_connection), std::move(log)));
  std::error_code ignored;
  index->has_reserve_ = fs::exists(ReserveOf(path), ignored);
  index->RenewReserve();
  return index;
}

absl::Status Index::Sync() {
  const int64_t wanted = commits_;
  std::unique_lock lock(sync_mutex_);
  sync_ended_.wait(lock, [&] { return !syncing_ || synced_commits_ >= wanted; });
  if (synced_commits_ >= wanted) return absl::OkStatus();

  syncing_ = true;
  lock.unlock();
  const int64_t covered = commits_;
  absl::Status status = fdatasync(log_.descriptor()) == 0 ? absl::OkStatus() : SystemError("sync", path_);
  lock.lock();
  syncing_ = false;
  if (status.ok()) synced_commits_ = covered;
  lock.unlock();
  sync_ended_.notify_all();
  return status;
}

void Index::RenewReserve() {
  if (has_reserve_) return;
  const std::lock_guard lock(mutex_);
  if (!has_reserve_) has_reserve_ = MakeReserve(path_);
}

absl::StatusOr<std::vector<std::string>> Index::Faults() const {
  VIX_ASSIGN_OR_RETURN(Database reader, Database::Open(path_, Migrations()));
  VIX_ASSIGN_OR_RETURN(std::vector<std::string> faults,
                       reader.Collect("PRAGMA integrity_check", {}, Database::FirstColumn));
  std::erase(faults, "ok");
  return faults;
}

}  // namespace vix
