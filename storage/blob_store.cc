#include "storage/blob_store.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <future>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "storage/disk.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr char kIncoming[] = "incoming";
constexpr std::chrono::hours kAbandonedAfter(24);
// The disk works on an upload in steps of this size while the rest arrives.
constexpr int64_t kSyncStep = int64_t{4} << 20;
// One job opens its input several times within moments. A small blob costs less to hash than to seal.
constexpr int64_t kSmallestSealed = int64_t{1} << 20;
constexpr int64_t kSlowToFree = int64_t{16} << 20;
constexpr time_t kSealSeconds = 60;

// Marks a blob as just checked, in a way that every process sees and that any write undoes: its modification time
// becomes 0, and the system notes when that was done.
void Seal(const File& blob, const Digest& digest) {
  constexpr std::array<timespec, 2> kTimes = {{{.tv_nsec = UTIME_OMIT}, {}}};
  if (digest.size >= kSmallestSealed) futimens(blob.descriptor(), kTimes.data());
}

bool IsSealed(const File& blob, const Digest& digest) {
  struct stat facts = {};
  return fstat(blob.descriptor(), &facts) == 0 && facts.st_size == digest.size && facts.st_mtime == 0 &&
         std::abs(time(nullptr) - facts.st_ctime) < kSealSeconds;
}

std::string NameOf(const Digest& digest) { return absl::StrCat(digest.sha256, "-", digest.size); }

// Whether `path` still leads to `file`.
bool IsAt(const File& file, const fs::path& path) {
  struct stat opened = {};
  struct stat named = {};
  return fstat(file.descriptor(), &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

// Opens a partial blob for one upload alone, unless another holds it.
std::optional<File> Claim(const fs::path& path, int flags) {
  absl::StatusOr<File> file = File::Open(path, O_RDWR | flags);
  // The upload that held the lock may have made it a blob since it was opened.
  if (!file.ok() || !file->TryLock() || !IsAt(*file, path)) return std::nullopt;
  return *std::move(file);
}

absl::Status Copy(const File& from, Extent extent, const File& to, const fs::path& to_path) {
  for (const int64_t end = extent.offset + extent.size; extent.offset < end;) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(sendfile(to.descriptor(), from.descriptor(), &extent.offset, end - extent.offset));
    if (count < 0) return SystemError("copy to", to_path.native());
    if (count == 0) return absl::DataLossError("The file is shorter than its digest says.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status MissingBlob(const Digest& digest) {
  return absl::DataLossError(absl::StrCat("The blob ", NameOf(digest), " is missing."));
}

absl::Status BlobUpload::Append(std::string_view bytes) {
  if (std::ssize(bytes) > digest_.size - received()) {
    return absl::InvalidArgumentError("The upload is longer than its digest says.");
  }
  if (absl::Status written = file_.Write(bytes); !written.ok()) {
    unlink(path_.c_str());  // On a full disk, the room is worth more than resuming.
    return written;
  }
  hasher_.Add(bytes);
  if (const int64_t steps = (received() - syncing_) / kSyncStep; steps > 0) {
    file_.BeginSync({syncing_, steps * kSyncStep});
    syncing_ += steps * kSyncStep;
  }
  return absl::OkStatus();
}

// The system copies each step, while another thread hashes the last. That reads the copy, since the file may change.
absl::Status BlobUpload::CopyFrom(const File& file, int64_t offset) {
  std::future<absl::Status> hashed;
  absl::Status status;
  for (Extent step; status.ok() && step.offset < digest_.size; step.offset += step.size) {
    step.size = std::min(kSyncStep, digest_.size - step.offset);
    status = Copy(file, {offset + step.offset, step.size}, file_, path_);
    file_.BeginSync(step);
    if (hashed.valid()) status.Update(hashed.get());
    const bool is_last = step.offset + step.size == digest_.size;
    hashed = std::async(is_last ? std::launch::deferred : std::launch::async,
                        [this, step] { return hasher_.Add(file_, step); });
  }
  if (hashed.valid()) status.Update(hashed.get());
  if (!status.ok()) unlink(path_.c_str());
  return status;
}

absl::Status BlobUpload::Commit() && {
  if (std::move(hasher_).Finish() != digest_) {
    unlink(path_.c_str());
    return absl::DataLossError("The upload does not match its digest.");
  }
  VIX_RETURN_IF_ERROR(file_.Sync());
  const fs::path shelf = destination_.parent_path();
  if (mkdir(shelf.c_str(), 0777) == 0) VIX_RETURN_IF_ERROR(SyncFolder(shelf.parent_path()));
  VIX_RETURN_IF_ERROR(Rename(path_, destination_));
  VIX_RETURN_IF_ERROR(SyncFolder(shelf));
  Seal(file_, digest_);
  return absl::OkStatus();
}

absl::StatusOr<BlobStore> BlobStore::Open(const fs::path& folder) {
  VIX_RETURN_IF_ERROR(MakeFolders(folder / kIncoming));
  BlobStore store(folder);
  store.DiscardAbandonedUploads();
  return store;
}

void BlobStore::DiscardAbandonedUploads() const {
  std::error_code ignored;  // What can't be swept only takes up room.
  for (const fs::directory_entry& partial : fs::directory_iterator(folder_ / kIncoming, ignored)) {
    if (partial.last_write_time(ignored) < fs::file_time_type::clock::now() - kAbandonedAfter)
      fs::remove(partial, ignored);
  }
}

bool BlobStore::Has(const Digest& digest) const {
  struct stat facts = {};
  return stat(PathOf(digest).c_str(), &facts) == 0 && facts.st_size == digest.size;
}

absl::StatusOr<File> BlobStore::OpenVerified(const Digest& digest) const {
  return OpenChecked(digest, /*trust_seal=*/true);
}

absl::Status BlobStore::Verify(const Digest& digest) const {
  return OpenChecked(digest, /*trust_seal=*/false).status();
}

absl::StatusOr<File> BlobStore::OpenChecked(const Digest& digest, bool trust_seal) const {
  const fs::path path = PathOf(digest);
  absl::StatusOr<File> file = File::OpenToRead(path);
  if (absl::IsNotFound(file.status())) return MissingBlob(digest);
  VIX_RETURN_IF_ERROR(file.status());
  if (trust_seal && IsSealed(*file, digest)) return file;
  if (const absl::StatusOr<Digest> actual = DigestOf(*file); actual.ok() && *actual == digest) {
    Seal(*file, digest);
    return file;
  }
  if (IsAt(*file, path)) unlink(path.c_str());  // Unless a sound copy has replaced it meanwhile.
  return absl::DataLossError(absl::StrCat("The blob ", NameOf(digest), " was damaged."));
}

int64_t BlobStore::ResumeOffset(const Digest& digest, const std::string& uploader) const {
  const std::optional<File> partial = Claim(PartialPathOf(digest, uploader), 0);
  return partial ? std::min(partial->Size().value_or(0), digest.size) : 0;
}

absl::StatusOr<BlobUpload> BlobStore::BeginUpload(const Digest& digest, int64_t offset,
                                                  const std::string& uploader) const {
  if (offset < 0 || offset > digest.size) return absl::InvalidArgumentError("The offset lies outside the blob.");
  if (const DiskSpace disk = SpaceOf(folder_); digest.size - offset > disk.free - disk.Reserve()) {
    return absl::ResourceExhaustedError(
        absl::StrCat("Can't store ", digest.size, " bytes in ", folder_.native(), ": the disk is full."));
  }
  BlobUpload upload;
  upload.digest_ = digest;
  upload.path_ = PartialPathOf(digest, uploader);
  upload.destination_ = PathOf(digest);

  std::optional<File> partial = Claim(upload.path_, O_CREAT);
  if (offset > (partial ? partial->Size().value_or(0) : 0)) {
    return absl::AbortedError("The upload can't resume from there. Ask for its offset again.");
  }
  if (partial) {
    upload.file_ = *std::move(partial);
  } else {
    // Waiting for the other upload would put this one at the mercy of a stalled client.
    upload.path_ += "." + RandomId();
    VIX_ASSIGN_OR_RETURN(upload.file_, File::Open(upload.path_, O_RDWR | O_CREAT | O_EXCL));
  }
  VIX_RETURN_IF_ERROR(upload.file_.Resize(offset));
  VIX_RETURN_IF_ERROR(upload.hasher_.Add(upload.file_, {0, offset}));
  return upload;
}

absl::Status BlobStore::Put(const Digest& digest, const File& file, int64_t offset) const {
  if (OpenVerified(digest).ok()) return absl::OkStatus();
  VIX_ASSIGN_OR_RETURN(BlobUpload upload, BeginUpload(digest, 0));
  VIX_RETURN_IF_ERROR(upload.CopyFrom(file, offset));
  return std::move(upload).Commit();
}

File BlobStore::Remove(const Digest& digest) const {
  const fs::path path = PathOf(digest);
  File held = digest.size < kSlowToFree ? File() : File::OpenToRead(path).value_or(File());
  unlink(path.c_str());
  return held;
}

std::vector<BlobStore::Entry> BlobStore::ListShelf(int shelf) const {
  std::vector<Entry> entries;
  std::error_code ignored;  // A shelf is made with its first blob.
  for (const fs::directory_entry& file : fs::directory_iterator(folder_ / absl::StrFormat("%02x", shelf), ignored)) {
    const std::string name = file.path().filename();
    Digest digest = {.sha256 = name.substr(0, name.find('-'))};
    struct stat facts = {};
    if (absl::SimpleAtoi(name.substr(name.find('-') + 1), &digest.size) && digest.IsWellFormed() &&
        file.path() == PathOf(digest) && stat(file.path().c_str(), &facts) == 0) {
      entries.push_back({std::move(digest), int64_t{facts.st_ctime} * 1000});
    }
  }
  return entries;
}

fs::path BlobStore::incoming() const { return folder_ / kIncoming; }

fs::path BlobStore::PathOf(const Digest& digest) const { return folder_ / digest.sha256.substr(0, 2) / NameOf(digest); }

fs::path BlobStore::PartialPathOf(const Digest& digest, const std::string& uploader) const {
  return folder_ / kIncoming / absl::StrCat(NameOf(digest), uploader.empty() ? "" : "+", uploader);
}

}  // namespace vix
