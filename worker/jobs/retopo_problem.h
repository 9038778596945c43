// What a retopo job asks of the remesher, from its settings and files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/remesh/retopo.h"
#include "kernel/scene/flatten.h"
#include "worker/jobs/density_mask.h"
#include "worker/jobs/model_io.h"

namespace vix {

namespace v1 {
class RemeshSettings;
}

struct RetopoProblem {
  RetopoSource source;
  RetopoOptions options;
  Legend legend;
  bool has_coordinates = false;  // Known only with --keep-uv-seams.
  std::optional<MaskReading> mask;
  std::vector<std::string> warnings;
};

// This reads the guides, and comes first: a fault in one should not wait for a large model.
absl::StatusOr<RetopoOptions> ReadRetopoOptions(const v1::RemeshSettings& settings, const JobInput& input);

// Guides move with the source's placement; the plane of symmetry is in the placed model's space.
absl::StatusOr<RetopoProblem> PoseProblem(const v1::RemeshSettings& settings, RetopoOptions options,
                                          const Asset& source);

}  // namespace vix
