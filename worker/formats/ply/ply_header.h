#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/binary.h"

namespace vix {

struct PlyProperty {
  std::string name;
  Scalar type = Scalar::kFloat;
  std::optional<Scalar> length_type;  // Only a list has one.
};

struct PlyElement {
  std::string name;
  int64_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  // None for text.
  std::vector<PlyElement> elements;
  int64_t lines = 0;
  std::string_view body;  // All that follows the header.
};

// Fails if the body is too short for the counts, so they are safe to allocate by.
absl::StatusOr<PlyHeader> ReadPlyHeader(std::string_view bytes);

}  // namespace vix
