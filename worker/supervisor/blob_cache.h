#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "platform/digest.h"
#include "platform/file.h"

namespace vix {

// Keeps a remote worker's inputs on its own disk, and drops the least recently used to stay under a size.
//
// Any thread may call, and several workers may share a folder. A blob is hashed whenever it is opened, so nothing is
// synced, and the folder may be damaged or deleted at any time. No fault of its disk fails a call.
class BlobCache {
 public:
  // Sends a blob's bytes to the sink, from the start.
  using Fetch = absl::FunctionRef<absl::Status(ChunkSink)>;

  // Keeps nothing if `folder` is empty. It never removes a file that is not named as a blob.
  BlobCache(std::filesystem::path folder, int64_t limit_bytes) : folder_(std::move(folder)), limit_(limit_bytes) {}

  // The blob: the cache's own file, to read only, or else one in memory. The digest must be well formed.
  // Fails as `fetch` does, or with kDataLoss if that sends other bytes.
  absl::StatusOr<File> Get(const Digest& digest, Fetch fetch);

 private:
  std::optional<File> Find(const Digest& digest) const;
  // Nothing if the disk fails.
  absl::StatusOr<std::optional<File>> Keep(const Digest& digest, Fetch fetch);
  absl::StatusOr<File> Reserve(const std::filesystem::path& path, int64_t size) const;
  int64_t EvictDownTo(int64_t most) const;
  int64_t ChargeFor(int64_t size) const;
  std::filesystem::path PathOf(const Digest& digest) const;
  std::optional<File> Bypass(const absl::Status& cause);

  const std::filesystem::path folder_;
  const int64_t limit_;
  std::atomic<bool> bypassed_ = false;
};

}  // namespace vix
