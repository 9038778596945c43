#pragma once

#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"
#include "platform/digest.h"
#include "platform/file.h"

namespace vix {

// A blob on its way in. What it has received stays for a later upload to resume, even if the process is killed.
class BlobUpload {
 public:
  // Fails with kInvalidArgument past the digest's size.
  absl::Status Append(std::string_view bytes);
  int64_t received() const { return hasher_.size(); }

  // Checks the bytes against the digest, and makes them a blob, on disk. If they differ, they are discarded and this
  // fails with kDataLoss.
  absl::Status Commit() &&;

 private:
  friend class BlobStore;

  Digest digest_;
  File file_;
  std::filesystem::path path_;
  std::filesystem::path destination_;
  Hasher hasher_;
  int64_t syncing_ = 0;  // So much of the file is on its way to the disk.
};

// Files named by their contents. A blob appears whole or not at all, and is checked whenever it is opened.
// Any thread may call, and several processes may share a folder. Digests must be well formed.
class BlobStore {
 public:
  // Discards uploads that were abandoned long ago.
  static absl::StatusOr<BlobStore> Open(const std::filesystem::path& folder);

  // Quick, and blind to damage that keeps the size.
  bool Has(const Digest& digest) const;

  // Fails with kDataLoss if the blob is absent or damaged. A damaged one is removed, so it can be stored again.
  // A large one that passed within the last minute, and has not been written to since, is not hashed again.
  absl::StatusOr<File> OpenVerified(const Digest& digest) const;

  // The offset at which an upload can go on.
  int64_t ResumeOffset(const Digest& digest) const;

  // Any number of uploads of one blob may run at once. Fails with kAborted if `offset` is past ResumeOffset.
  absl::StatusOr<BlobUpload> BeginUpload(const Digest& digest, int64_t offset) const;

  // Stores the blob that starts at `offset` in `file`, unless a sound copy is here.
  absl::Status Put(const Digest& digest, const File& file, int64_t offset) const;

 private:
  explicit BlobStore(std::filesystem::path folder) : folder_(std::move(folder)) {}
  std::filesystem::path PathOf(const Digest& digest) const;
  std::filesystem::path PartialPathOf(const Digest& digest) const;

  std::filesystem::path folder_;
};

}  // namespace vix
