// VRM asks that each role's bone lie below that of the role above it, which many rigs do not.
#pragma once

#include "worker/jobs/rig/survey.h"

namespace vix::rig {

// Makes the trunk and the limbs hang together, with a warning of each change: a bone that lies at the hips and carries
// both the legs and the spine becomes the hips, and loose bones get new parents. Fails if a required one can't.
absl::Status FitHierarchyToVrm(Scene& scene, Survey& survey, std::vector<std::string>& warnings);

}  // namespace vix::rig
