#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace vix {

// "Can't `action` `subject`: cause." from errno. An absent file is kNotFound, a full disk kResourceExhausted, and all
// else kInternal.
absl::Status SystemError(const char* action, const std::string& subject);

// Makes `path` and the folders above it, if they are missing.
absl::Status MakeFolders(const std::filesystem::path& path);

// Replaces `to` in one step.
absl::Status Rename(const std::filesystem::path& from, const std::filesystem::path& to);

// Puts a folder's list of names on disk, which syncing a file in it does not.
absl::Status SyncFolder(const std::filesystem::path& path);

// Whether `path` is `folder` or lies under it, by their spelling alone.
bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder);

// Absolute and free of links, as far as it exists, and with no last slash.
std::filesystem::path Resolved(const std::filesystem::path& path);

struct Extent {
  int64_t offset = 0;
  int64_t size = 0;
};

using ChunkSink = absl::FunctionRef<absl::Status(std::string_view chunk)>;

// Owns a file descriptor, which no child inherits unasked.
class File {
 public:
  // `flags` are those of open(2).
  static absl::StatusOr<File> Open(const std::filesystem::path& path, int flags);
  // Refuses all but regular files, so reading can't block or go on for ever.
  static absl::StatusOr<File> OpenToRead(const std::filesystem::path& path);
  // An empty file in no folder: it goes with the last process that holds it, however that ends.
  static absl::StatusOr<File> InMemory(const std::string& name);

  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }

  absl::StatusOr<int64_t> Size() const;
  // Hands `extent` to `sink` in chunks that suit an RPC. Fails with kDataLoss if the file ends first.
  absl::Status Read(Extent extent, ChunkSink sink) const;
  // The last `most` bytes, or all of a shorter file.
  absl::StatusOr<std::string> ReadTail(int64_t most) const;

  absl::Status Write(std::string_view bytes) const;
  // Sets the size, and goes on writing from there.
  absl::Status Resize(int64_t size) const;
  // Starts putting `extent` on disk without waiting, which leaves less for Sync to wait for.
  void BeginSync(Extent extent) const;
  absl::Status Sync() const;

  // Takes an exclusive lock, which lasts until the file is closed or the process ends.
  bool TryLock() const;
  // Whether the file has lost its last name.
  bool IsDeleted() const;
  // Whether some process has it open for writing; false where the system will not say. It must be open to read only.
  bool HasWriter() const;

 private:
  int descriptor_ = -1;
  std::string name_;
};

}  // namespace vix
