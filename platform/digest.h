#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace vix {

// Names some bytes.
struct Digest {
  std::string sha256;  // In lower-case hexadecimal.
  int64_t size = 0;

  // Check this before a digest from outside goes into a path.
  bool IsWellFormed() const;
  friend bool operator==(const Digest&, const Digest&) = default;
};

Digest DigestOf(std::string_view bytes);
absl::StatusOr<Digest> DigestOf(const File& file, Extent extent);
absl::StatusOr<Digest> DigestOf(const File& file);

// Sixteen hexadecimal digits that no other call will give.
std::string RandomId();

}  // namespace vix
