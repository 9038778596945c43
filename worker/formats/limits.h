// The most that Vix reads: far above real use, and low enough that an int can number what they count. Each check fails
// with kResourceExhausted, in a sentence without its subject, and belongs before the memory is set aside.
#pragma once

#include <cstdint>

#include "absl/status/status.h"

namespace vix {

inline constexpr int64_t kMaxFileBytes = int64_t{16} << 30;
// An int can number up to seven values for each corner, or for each vertex.
inline constexpr int64_t kMaxTriangles = 100'000'000;
inline constexpr int64_t kMaxVertices = 3 * kMaxTriangles;
// For images that are decoded. One that is only carried has no limit but the file's.
inline constexpr int64_t kMaxImageSide = 32'768;
inline constexpr int64_t kMaxImagePixels = int64_t{16'384} * 16'384;
inline constexpr int64_t kMaxNodes = 4'000'000;
// Of arrays and objects in JSON, or of any other structure that code walks by recursion. A tree of nodes is walked by
// loops, and may be as deep as it has nodes.
inline constexpr int64_t kMaxNesting = 256;

absl::Status CheckFileSize(int64_t bytes);
absl::Status CheckSize(int64_t vertices, int64_t triangles);
absl::Status CheckImageSize(int64_t width, int64_t height);
absl::Status CheckNodeCount(int64_t nodes);
absl::Status CheckNesting(int64_t depth);

}  // namespace vix
