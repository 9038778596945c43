#include "server/cache.h"

#include <fcntl.h>

#include <cmath>
#include <limits>

#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "server/ledger.h"
#include "storage/disk.h"

namespace vix {
namespace {

using enum Index::Need;

// So many blobs are dealt with under one hold of the index's lock.
constexpr int kStep = 64;
constexpr int64_t kForever = std::numeric_limits<int64_t>::max();

int64_t NowMs() { return NowUs() / 1000; }
int64_t MsAgo(std::chrono::milliseconds time) { return NowMs() - time.count(); }

}  // namespace

absl::Status Cache::Receive(const Digest& digest, const Caller& caller) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kOrdinary, [&] {
    VIX_RETURN_IF_ERROR(tables.cache().AddBlob(digest, NowMs()));
    return caller.role == Role::kClient ? tables.cache().AddUpload(digest, caller.name) : absl::OkStatus();
  });
}

absl::StatusOr<bool> Cache::MayOpen(const Digest& digest, const Caller& caller) {
  if (caller.SeesAll()) return true;
  if (caller.role != Role::kClient) return false;
  return index_.Lock().cache().IsOwnedBy(digest, caller.name);
}

void Cache::Touch(const Digest& digest) {
  const std::lock_guard lock(touch_mutex_);
  touched_ms_[{digest.sha256, digest.size}] = NowMs();
}

absl::Status Cache::Evict() {
  VIX_RETURN_IF_ERROR(SaveTouches());
  VIX_ASSIGN_OR_RETURN(const StoredTotals totals, index_.Lock().cache().Totals());
  if (totals.bytes <= limit_bytes_) return absl::OkStatus();
  return Shrink({.keep_bytes = limit_bytes_,
                 .used_before_ms = MsAgo(kGraceAfterUse),
                 .uploaded_before_ms = MsAgo(kGraceAfterUpload)})
      .status();
}

absl::StatusOr<v1::Freed> Cache::Prune(const v1::PruneCacheRequest& request) {
  if (request.keep_bytes() < 0 || !std::isfinite(request.unused_seconds()) || request.unused_seconds() < 0) {
    return absl::InvalidArgumentError("The size to keep and the time unused must be 0 or more.");
  }
  VIX_RETURN_IF_ERROR(SaveTouches());
  const int64_t now = NowMs() + 1;
  Goal goal = {.keep_bytes = request.has_keep_bytes() ? request.keep_bytes() : limit_bytes_,
               .used_before_ms = now,
               .uploaded_before_ms = kForever};
  if (request.has_unused_seconds()) {
    goal.stale_before_ms =
        static_cast<int64_t>(std::max(0.0, static_cast<double>(now) - request.unused_seconds() * 1000));
  }
  VIX_ASSIGN_OR_RETURN(const std::optional<v1::Freed> freed, Shrink(goal));
  if (!freed) return absl::FailedPreconditionError("A backup is running. Prune the cache when it has ended.");
  return *freed;
}

absl::StatusOr<v1::Freed> Cache::DeleteJob(const std::string& id) {
  v1::Freed freed;
  std::vector<File> freeing;  // Closed after the lock is released.
  const Index::Tables tables = index_.Lock();
  CacheTable& cache = tables.cache();
  std::vector<BlobRow> doomed;
  const absl::Status committed = tables.Transact(kVital, [&]() -> absl::Status {
    doomed.clear();
    VIX_ASSIGN_OR_RETURN(const std::optional<JobRow> job, tables.jobs().Find(id));
    if (!job) return NoSuchJob(id);
    if (job->ending == JobEnding::kNone) return absl::AbortedError("The job is running again. Delete it once more.");
    VIX_RETURN_IF_ERROR(tables.jobs().Delete(id));
    VIX_ASSIGN_OR_RETURN(const bool has_twin, cache.HasJob(job->key));
    if (has_twin) return absl::OkStatus();

    VIX_ASSIGN_OR_RETURN(const std::vector<BlobRow> blobs, cache.BlobsOf(job->key));
    VIX_RETURN_IF_ERROR(cache.DropResult(job->key));
    for (const BlobRow& blob : blobs) {
      VIX_ASSIGN_OR_RETURN(const bool used, cache.IsUsedByJob(blob));
      if (!used) VIX_RETURN_IF_ERROR(cache.DropBlob(doomed.emplace_back(blob)));
    }
    return absl::OkStatus();
  });
  VIX_RETURN_IF_ERROR(committed);
  freeing = RemoveFiles(doomed, freed);
  return freed;
}

absl::Status Cache::Adopt(const std::stop_token& stop) {
  blobs_.DiscardAbandonedUploads();
  for (int shelf = 0; shelf < BlobStore::kShelves && !stop.stop_requested(); ++shelf) {
    for (const BlobStore::Entry& entry : blobs_.ListShelf(shelf)) {
      const Index::Tables tables = index_.Lock();
      VIX_ASSIGN_OR_RETURN(const std::optional<BlobRow> listed, tables.cache().FindBlob(entry.digest));
      if (listed || !blobs_.Has(entry.digest)) continue;
      VIX_RETURN_IF_ERROR(
          tables.Transact(kVital, [&] { return tables.cache().AddBlob(entry.digest, entry.changed_ms); }));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Verification> Cache::Verify(absl::FunctionRef<bool()> wanted) {
  v1::Verification found;
  VIX_ASSIGN_OR_RETURN(const std::vector<std::string> faults, index_.Faults());
  found.mutable_index_faults()->Assign(faults.begin(), faults.end());
  if (!faults.empty()) return found;
  VIX_RETURN_IF_ERROR(Adopt({}));

  for (int64_t after = 0; wanted();) {
    VIX_ASSIGN_OR_RETURN(const std::vector<BlobRow> blobs, index_.Lock().cache().BlobsAfter(after, kStep));
    if (blobs.empty()) return found;
    after = blobs.back().number;
    for (const BlobRow& blob : blobs) {
      absl::Status checked = blobs_.Verify(blob.digest);
      if (checked.ok()) {
        found.set_blobs(found.blobs() + 1);
        found.set_bytes(found.bytes() + blob.digest.size);
        continue;
      }
      if (!absl::IsDataLoss(checked)) return checked;
      const Index::Tables tables = index_.Lock();
      VIX_ASSIGN_OR_RETURN(const std::optional<BlobRow> listed, tables.cache().FindBlob(blob.digest));
      if (!listed) continue;  // It was evicted meanwhile.
      LogWarning("blob lost", {{"sha256", blob.digest.sha256}});
      found.set_lost_blobs(found.lost_blobs() + 1);
      // A row that an unfinished job uses stays, to spare the copy that a client may yet send.
      VIX_ASSIGN_OR_RETURN(const bool needed, tables.cache().IsUsedByUnfinishedJob(*listed));
      if (needed || blobs_.Has(blob.digest)) continue;
      VIX_RETURN_IF_ERROR(tables.Transact(kVital, [&] { return tables.cache().DropBlob(*listed); }));
    }
  }
  return absl::UnavailableError("The call was cut off.");
}

absl::StatusOr<v1::Cache> Cache::Measure() {
  VIX_ASSIGN_OR_RETURN(const StoredTotals totals, index_.Lock().cache().Totals());
  v1::Cache cache;
  cache.set_blobs(totals.blobs);
  cache.set_bytes(totals.bytes);
  cache.set_results(totals.results);
  cache.set_jobs(totals.jobs);
  cache.set_limit_bytes(limit_bytes_);
  cache.set_disk_free_bytes(SpaceOf(blobs_.folder()).free);
  cache.set_hits(metrics_.hits());
  cache.set_misses(metrics_.misses());
  return cache;
}

absl::Status Cache::SaveTouches() {
  std::unique_lock lock(touch_mutex_);
  const auto touched = std::exchange(touched_ms_, {});
  lock.unlock();
  for (auto next = touched.begin(); next != touched.end();) {
    const auto first = next;
    const Index::Tables tables = index_.Lock();
    const absl::Status committed = tables.Transact(kVital, [&] {
      next = first;
      for (int count = 0; count < kStep && next != touched.end(); ++count, ++next) {
        VIX_RETURN_IF_ERROR(tables.cache().Touch({next->first.first, next->first.second}, next->second));
      }
      return absl::OkStatus();
    });
    VIX_RETURN_IF_ERROR(committed);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::Freed>> Cache::Shrink(const Goal& goal) {
  const std::lock_guard lock(shrink_mutex_);
  VIX_ASSIGN_OR_RETURN(const File turn, File::Open(blobs_.folder().parent_path() / "evict.lock", O_RDWR | O_CREAT));
  if (!turn.TryLock()) return std::nullopt;

  v1::Freed freed;
  BlobRow cursor;
  for (bool more = true; more;) {
    VIX_ASSIGN_OR_RETURN(more, ShrinkStep(goal, cursor, freed));
  }
  metrics_.Evicted(freed.bytes());
  if (freed.blobs() > 0) LogInfo("blobs evicted", {{"blobs", freed.blobs()}, {"bytes", freed.bytes()}});
  return freed;
}

absl::StatusOr<bool> Cache::ShrinkStep(const Goal& goal, BlobRow& cursor, v1::Freed& freed) {
  std::vector<File> freeing;  // Closed after the lock is released.
  const Index::Tables tables = index_.Lock();
  CacheTable& cache = tables.cache();
  VIX_ASSIGN_OR_RETURN(const StoredTotals totals, cache.Totals());
  VIX_ASSIGN_OR_RETURN(const std::vector<BlobRow> oldest, cache.LeastRecentlyUsed(cursor, kStep));

  std::vector<BlobRow> doomed;
  std::vector<BlobRow> needed;
  int64_t bytes = totals.bytes;
  bool more = !oldest.empty();
  for (const BlobRow& blob : oldest) {
    more = blob.used_ms < goal.used_before_ms && (bytes > goal.keep_bytes || blob.used_ms < goal.stale_before_ms);
    if (!more) break;
    cursor = blob;
    VIX_ASSIGN_OR_RETURN(const bool claimed, cache.IsClaimed(blob));
    if (!claimed && blob.used_ms >= goal.uploaded_before_ms) continue;
    VIX_ASSIGN_OR_RETURN(const bool is_needed, cache.IsUsedByUnfinishedJob(blob));
    (is_needed ? needed : doomed).push_back(blob);
    if (!is_needed) bytes -= blob.digest.size;
  }
  if (doomed.empty() && needed.empty()) return more;

  const absl::Status committed = tables.Transact(kVital, [&] {
    // Being needed is a use, and the next pass need not look at these again.
    for (const BlobRow& blob : needed)
      VIX_RETURN_IF_ERROR(cache.Touch(blob.digest, std::max(NowMs(), goal.used_before_ms)));
    for (const BlobRow& blob : doomed) VIX_RETURN_IF_ERROR(cache.DropBlob(blob));
    return absl::OkStatus();
  });
  VIX_RETURN_IF_ERROR(committed);
  freeing = RemoveFiles(doomed, freed);
  return more;
}

std::vector<File> Cache::RemoveFiles(const std::vector<BlobRow>& blobs, v1::Freed& freed) const {
  std::vector<File> freeing;
  for (const BlobRow& blob : blobs) {
    freeing.push_back(blobs_.Remove(blob.digest));
    freed.set_blobs(freed.blobs() + 1);
    freed.set_bytes(freed.bytes() + blob.digest.size);
  }
  return freeing;
}

}  // namespace vix
