#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "platform/digest.h"
#include "platform/file.h"

namespace vix::http {

// Some bytes in a spool.
struct Piece {
  Digest digest;
  int64_t offset = 0;
};

// The files of one request, end to end in a file that has no name, and so goes with the request however that ends.
class Spool {
 public:
  static absl::StatusOr<Spool> In(const std::filesystem::path& folder, int64_t limit);

  // Fails with too_large past the limit, and with kResourceExhausted before it would take the disk's reserve.
  absl::Status Append(std::string_view bytes);
  // All that was appended since the last cut.
  Piece Cut();

  const File& file() const { return file_; }
  // For libraries that open files themselves.
  std::string path() const;

 private:
  File file_;
  Hasher hasher_;
  int64_t size_ = 0;
  int64_t limit_ = 0;
  int64_t room_ = 0;  // On the disk, when it was last asked.
};

absl::Status PastUploadLimit(int64_t limit);

}  // namespace vix::http
