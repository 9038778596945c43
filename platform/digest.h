#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "platform/file.h"

struct SHA256state_st;

namespace vix {

// Names some bytes.
struct Digest {
  std::string sha256;  // In lower-case hexadecimal.
  int64_t size = 0;

  // Check this before a digest from outside goes into a path.
  bool IsWellFormed() const;
  friend bool operator==(const Digest&, const Digest&) = default;
};

// Makes the digest of bytes as they pass by.
class Hasher {
 public:
  Hasher();
  Hasher(Hasher&&) noexcept;
  Hasher& operator=(Hasher&&) noexcept;
  ~Hasher();

  void Add(std::string_view bytes);
  absl::Status Add(const File& file, Extent extent);
  int64_t size() const { return size_; }
  Digest Finish() &&;

 private:
  std::unique_ptr<SHA256state_st> state_;
  int64_t size_ = 0;
};

Digest DigestOf(std::string_view bytes);
absl::StatusOr<Digest> DigestOf(const File& file, Extent extent);
absl::StatusOr<Digest> DigestOf(const File& file);

// Sixteen hexadecimal digits that no other call will give.
std::string RandomId();

}  // namespace vix
