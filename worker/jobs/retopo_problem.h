// What a retopo job asks of the remesher, from its settings and files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/remesh/retopo.h"
#include "kernel/scene/flatten.h"
#include "worker/jobs/density_mask.h"
#include "worker/jobs/job.h"

namespace vix {

namespace v1 {
class RemeshSettings;
}

struct RetopoProblem {
  RetopoSource source;
  RetopoOptions options;
  Legend legend;
  std::optional<MaskReading> mask;
  std::vector<std::string> warnings;
};

// It keeps nothing else of the scene, so that memory is free before the remesher needs it.
absl::StatusOr<RetopoProblem> ReadProblem(const v1::RemeshSettings& settings, const JobInput& input);

}  // namespace vix
