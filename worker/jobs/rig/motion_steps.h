// The steps that change how a character moves and is shaded. Each adds its section to the job's report.
#pragma once

#include <vector>

#include "worker/jobs/rig/sidecar_json.h"

namespace vix::v1 {
class ClipSettings;
}

namespace vix::rig {

// Appends the clips of the rig that the settings name.
absl::Status RetargetStep(Scene& scene, const Survey& survey, const v1::ClipSettings& settings, const JobInput& input,
                          JobResult& result);

absl::StatusOr<std::vector<TwistEntry>> TwistStep(Scene& scene, Survey& survey, JobResult& result);

void ShareNormalsStep(Scene& scene, const Survey& survey, JobResult& result);

}  // namespace vix::rig
