#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "server/access/caller.h"
#include "server/metrics.h"
#include "storage/blob_store.h"
#include "storage/index.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The blobs together with what the index knows of them: whose they are, when they were used, and when they may go.
// Any thread may call.
class Cache {
 public:
  // Eviction spares a blob for this long after its last use, so that a result can be fetched however small the limit.
  static constexpr std::chrono::seconds kGraceAfterUse{5};
  // And for this long an upload that no job has claimed yet, while the rest of its model arrives.
  static constexpr std::chrono::minutes kGraceAfterUpload{10};

  Cache(Index& index, const BlobStore& blobs, Metrics& metrics, int64_t limit_bytes)
      : index_(index), blobs_(blobs), metrics_(metrics), limit_bytes_(limit_bytes) {}

  const BlobStore& blobs() const { return blobs_; }

  // Lists a blob that the caller has uploaded whole.
  absl::Status Receive(const Digest& digest, const Caller& caller);
  // Knowing a digest is no proof of knowing the file.
  absl::StatusOr<bool> MayOpen(const Digest& digest, const Caller& caller);
  // Kept in memory until the next Evict.
  void Touch(const Digest& digest);

  // Brings the cache under its limit, as far as it may.
  absl::Status Evict();
  // The same with no grace.
  absl::StatusOr<v1::Freed> Prune(const v1::PruneCacheRequest& request);
  // Removes a job that has ended, and the blobs that no other job uses.
  absl::StatusOr<v1::Freed> DeleteJob(const std::string& id);

  // Lists the blobs on disk that the index lacks, such as those of a worker that died before it had answered.
  absl::Status Adopt(const std::stop_token& stop);
  absl::StatusOr<v1::Verification> Verify(absl::FunctionRef<bool()> wanted);
  absl::StatusOr<v1::Cache> Measure();

 private:
  struct Goal {
    int64_t keep_bytes = 0;
    int64_t used_before_ms = 0;      // Those used since then stay.
    int64_t stale_before_ms = 0;     // Those not used since then go, even below keep_bytes.
    int64_t uploaded_before_ms = 0;  // Those unclaimed and newer stay.
  };

  absl::Status SaveTouches();
  // Nothing while a backup runs.
  absl::StatusOr<std::optional<v1::Freed>> Shrink(const Goal& goal);
  // Takes one step from `cursor`, and returns whether there may be more to do.
  absl::StatusOr<bool> ShrinkStep(const Goal& goal, BlobRow& cursor, v1::Freed& freed);
  std::vector<File> RemoveFiles(const std::vector<BlobRow>& blobs, v1::Freed& freed) const;

  Index& index_;
  const BlobStore& blobs_;
  Metrics& metrics_;
  const int64_t limit_bytes_;

  std::mutex shrink_mutex_;
  std::mutex touch_mutex_;
  std::map<std::pair<std::string, int64_t>, int64_t> touched_ms_;  // By SHA-256 and size.
};

}  // namespace vix
