// The binary container of glTF: a header, a chunk of JSON and perhaps a chunk of data.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace vix {

struct GltfChunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

// A file that is not a GLB is all JSON.
absl::StatusOr<GltfChunks> SplitGlb(std::string_view bytes);

// The binary chunk is given in pieces, and left out if there are none. Fails past the 4 GiB that a GLB can hold.
absl::StatusOr<std::string> JoinGlb(std::string_view json, std::span<const std::string_view> binary);
inline absl::StatusOr<std::string> JoinGlb(std::string_view json, std::string_view binary) {
  return JoinGlb(json, std::span(&binary, 1));
}

}  // namespace vix
