#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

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

  // The whole blob, from `offset` in `file`.
  absl::Status CopyFrom(const File& file, int64_t offset);

  Digest digest_;
  File file_;
  std::filesystem::path path_;
  std::filesystem::path destination_;
  Hasher hasher_;
  int64_t syncing_ = 0;  // So much of the file is on its way to the disk.
};

// What opening a blob that is not there fails with.
absl::Status MissingBlob(const Digest& digest);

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

  // The same, and always hashes it.
  absl::Status Verify(const Digest& digest) const;

  // The offset at which an upload can go on. One uploader, a plain name, can't go on with another's: it would come to
  // own a blob of which it knew only the end.
  int64_t ResumeOffset(const Digest& digest, const std::string& uploader = "") const;

  // Any number of uploads of one blob may run at once. Fails with kAborted if `offset` is past ResumeOffset, and
  // with kResourceExhausted if the blob would leave less than the disk's reserve free.
  absl::StatusOr<BlobUpload> BeginUpload(const Digest& digest, int64_t offset, const std::string& uploader = "") const;

  // Stores the blob that starts at `offset` in `file`, unless a sound copy is here.
  absl::Status Put(const Digest& digest, const File& file, int64_t offset) const;

  // Takes the blob's name away. Freeing a large file is slow, so that waits until the file returned is closed.
  File Remove(const Digest& digest) const;
  void DiscardAbandonedUploads() const;

  struct Entry {
    Digest digest;
    int64_t changed_ms = 0;  // Since 1970.
  };
  static constexpr int kShelves = 256;
  // The blobs whose SHA-256 starts with that byte.
  std::vector<Entry> ListShelf(int shelf) const;

  const std::filesystem::path& folder() const { return folder_; }
  // For files on their way in or out. Those that are left there are discarded after a day.
  std::filesystem::path incoming() const;

 private:
  explicit BlobStore(std::filesystem::path folder) : folder_(std::move(folder)) {}
  std::filesystem::path PathOf(const Digest& digest) const;
  std::filesystem::path PartialPathOf(const Digest& digest, const std::string& uploader) const;
  absl::StatusOr<File> OpenChecked(const Digest& digest, bool trust_seal) const;

  std::filesystem::path folder_;
};

}  // namespace vix
