#include "worker/supervisor/blob_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"
#include "platform/log.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// Holds the sum of the blobs' charges, and is locked while that changes. It errs only upwards, which brings on an
// eviction, which counts afresh.
constexpr char kLedger[] = "vix-cache-size";
// A worker that was stopped while it held the lock must not stop the others.
constexpr int kLockTries = 50;
constexpr std::chrono::milliseconds kLockPause(1);

constexpr int64_t kDiskBlock = 4096;
// An eviction lists the folder, so this bounds its time.
constexpr int64_t kMostBlobs = 100'000;

// A blob is named SHA256-SIZE, and SHA256-SIZE-RANDOM while it arrives. One that never arrived grows old and goes.
std::optional<int64_t> SizeInName(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, '-');
  Digest digest = {.sha256 = parts[0]};
  if (parts.size() < 2 || !absl::SimpleAtoi(parts[1], &digest.size) || !digest.IsWellFormed()) return std::nullopt;
  return digest.size;
}

// By the precise clock: the one that stamps files would tie uses that are milliseconds apart.
void MarkUsed(const File& blob) {
  std::array<timespec, 2> times = {{{.tv_nsec = UTIME_OMIT}, {}}};
  clock_gettime(CLOCK_REALTIME, &times[1]);
  futimens(blob.descriptor(), times.data());
}

absl::StatusOr<File> LockLedger(const fs::path& folder) {
  absl::StatusOr<File> ledger = File::Open(folder / kLedger, O_RDWR | O_CREAT);
  if (absl::IsNotFound(ledger.status())) {
    VIX_RETURN_IF_ERROR(MakeFolders(folder));
    chmod(folder.c_str(), S_IRWXU);  // It will hold users' files.
    ledger = File::Open(folder / kLedger, O_RDWR | O_CREAT);
  }
  for (int tries = 1; ledger.ok() && !ledger->TryLock(); ++tries) {
    if (tries == kLockTries) return absl::AbortedError("Another worker holds the cache's lock.");
    std::this_thread::sleep_for(kLockPause);
  }
  return ledger;
}

absl::Status FetchVerified(const Digest& digest, BlobCache::Fetch fetch, ChunkSink sink) {
  const auto mismatch = [] { return absl::DataLossError("The download does not match its digest."); };
  Hasher hasher;
  VIX_RETURN_IF_ERROR(fetch([&](std::string_view chunk) {
    hasher.Add(chunk);
    return hasher.size() > digest.size ? mismatch() : sink(chunk);
  }));
  return std::move(hasher).Finish() == digest ? absl::OkStatus() : mismatch();
}

}  // namespace

absl::StatusOr<File> BlobCache::Get(const Digest& digest, Fetch fetch) {
  if (!folder_.empty() && ChargeFor(digest.size) <= limit_) {
    if (std::optional<File> found = Find(digest)) return *std::move(found);
    VIX_ASSIGN_OR_RETURN(std::optional<File> kept, Keep(digest, fetch));
    if (kept) return *std::move(kept);
  }
  VIX_ASSIGN_OR_RETURN(File blob, File::InMemory("an input"));
  VIX_RETURN_IF_ERROR(FetchVerified(digest, fetch, [&](std::string_view chunk) { return blob.Write(chunk); }));
  return blob;
}

std::optional<File> BlobCache::Find(const Digest& digest) const {
  absl::StatusOr<File> blob = File::OpenToRead(PathOf(digest));
  if (!blob.ok()) return std::nullopt;
  if (const absl::StatusOr<Digest> actual = DigestOf(*blob); !actual.ok() || *actual != digest) {
    LogWarning("cached blob damaged", {{"sha256", digest.sha256}});
    unlink(PathOf(digest).c_str());
    return std::nullopt;
  }
  MarkUsed(*blob);
  return *std::move(blob);
}

absl::StatusOr<std::optional<File>> BlobCache::Keep(const Digest& digest, Fetch fetch) {
  const fs::path arriving = absl::StrCat(PathOf(digest).native(), "-", RandomId());
  const absl::StatusOr<File> file = Reserve(arriving, digest.size);
  if (!file.ok()) return Bypass(file.status());

  // A runner is handed this one, and must not be able to write.
  absl::StatusOr<File> to_read = File::OpenToRead(arriving);
  absl::Status disk = to_read.status();
  absl::Status fetched;
  if (disk.ok())
    fetched = FetchVerified(digest, fetch, [&](std::string_view chunk) { return disk = file->Write(chunk); });
  if (disk.ok() && fetched.ok()) {
    MarkUsed(*file);
    // This fails if another worker has evicted the file meanwhile, which leaves it sound for this job.
    if (!Rename(arriving, PathOf(digest)).ok()) unlink(arriving.c_str());
    bypassed_ = false;
    return std::optional(*std::move(to_read));
  }
  unlink(arriving.c_str());
  if (!disk.ok()) return Bypass(disk);
  return fetched;
}

absl::StatusOr<File> BlobCache::Reserve(const fs::path& path, int64_t size) const {
  VIX_ASSIGN_OR_RETURN(const File ledger, LockLedger(folder_));
  const int64_t charge = ChargeFor(size);
  int64_t total = 0;
  const bool known = pread(ledger.descriptor(), &total, sizeof total, 0) == sizeof total && total >= 0;
  // A tenth more goes than must, so that evictions are rare.
  if (!known || total > limit_ - charge) total = EvictDownTo(limit_ - std::max(charge, limit_ / 10));
  total += charge;
  if (pwrite(ledger.descriptor(), &total, sizeof total, 0) != sizeof total) return SystemError("write in", folder_);
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return SystemError("write in", folder_);
  return File(descriptor, path);
}

// Returns the sum of the charges that are left. A job that has an evicted blob open keeps it.
int64_t BlobCache::EvictDownTo(int64_t most) const {
  struct Entry {
    fs::file_time_type used;
    fs::path path;
    int64_t charge;
  };
  std::vector<Entry> entries;
  int64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error); !error && file != fs::directory_iterator(); file.increment(error)) {
    const std::optional<int64_t> size = SizeInName(file->path().filename());
    if (!size) continue;
    std::error_code gone;
    entries.push_back({file->last_write_time(gone), file->path(), ChargeFor(*size)});
    total += entries.back().charge;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= most) break;
    unlink(entry.path.c_str());
    total -= entry.charge;
  }
  return total;
}

int64_t BlobCache::ChargeFor(int64_t size) const {
  return std::max({(size + kDiskBlock - 1) / kDiskBlock * kDiskBlock, kDiskBlock, limit_ / kMostBlobs});
}

fs::path BlobCache::PathOf(const Digest& digest) const {
  return folder_ / absl::StrCat(digest.sha256, "-", digest.size);
}

std::optional<File> BlobCache::Bypass(const absl::Status& cause) {
  if (!bypassed_.exchange(true)) LogWarning("cache bypassed", {{"cause", cause.message()}});
  return std::nullopt;
}

}  // namespace vix
