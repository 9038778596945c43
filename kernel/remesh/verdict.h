// Whether a result may be called a success, and what its user should be told.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/remesh/retopo.h"

namespace vix {

inline constexpr double kGoodCountMiss = 0.03;  // A larger share is a warning.
inline constexpr double kMostCountMiss = 0.10;  // A larger excess is an error.
inline constexpr double kGoodDistance = 0.01;   // Of the diagonal, at the 99th percentile. More is a warning.

// The parts of the source that have faces, but none in `mesh`.
std::vector<int> MissingParts(const RetopoSource& source, const QuadMesh& mesh);

// Fails, with the cause and the part, unless the measured result is sound. `unsound_regions` are those of the quads
// that the remesher itself does not trust.
absl::Status CheckSound(const RetopoSource& source, const Retopology& result, const std::vector<int>& unsound_regions);

std::vector<std::string> Warnings(const RetopoSource& source, const RetopoOptions& options, const Retopology& result);

}  // namespace vix
