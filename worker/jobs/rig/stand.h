#pragma once

#include <optional>

#include "worker/jobs/rig/survey.h"

namespace vix::rig {

// Turns the character to stand along +y and face +z, and scales its body to `height`, as far as either is asked.
absl::Status Stand(Scene& scene, Survey& survey, bool face_forward, std::optional<double> height,
                   std::vector<std::string>& warnings);

}  // namespace vix::rig
