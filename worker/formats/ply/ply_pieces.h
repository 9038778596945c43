#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/ply/ply_header.h"

namespace vix {

// Consecutive records of one element, which can be read apart from all others.
struct PlyPiece {
  const PlyElement* element = nullptr;
  int64_t first = 0, count = 0;
  std::string_view bytes;    // From its first record to the end of the file.
  int64_t lines_before = 0;  // In a text file.
};

struct PlyPieces {
  std::vector<PlyPiece> pieces;
  bool goes_on = false;  // After the records that the header promises.
};

// Steps over the records without reading their values. Fails if the body ends before they do, so a binary piece can be
// read with no more checks of that.
absl::StatusOr<PlyPieces> CutIntoPieces(const PlyHeader& header);

}  // namespace vix
