// From numbers to the bytes of a buffer view.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worker/formats/gltf/write/array_store.h"

namespace vix::gltf {

// From one element to the next. Vertex attributes are padded to four bytes.
int Stride(const ArrayFormat& format);

// The values as a reader will find them: finite, and on the format's grid. If meshopt's exponential filter cannot hold
// them, the format loses its grid and they are stored as plain floats.
std::vector<float> Rounded(std::span<const float> values, ArrayFormat& format);

// With a grid, the values must be Rounded, and the bytes are those that the exponential filter decodes.
std::string Encode(std::span<const float> values, const ArrayFormat& format);
std::string Encode(std::span<const int> values, const ArrayFormat& format);

struct PackedView {
  std::string bytes;
  const char* mode = "";
  size_t count = 0, stride = 0;
};

// As EXT_meshopt_compression defines it.
PackedView PackView(std::span<const std::string_view> pieces, const ArrayFormat& format);

}  // namespace vix::gltf
