// From a scene to its sidecar. Every job on a character starts here.
#pragma once

#include <string>
#include <vector>

#include "worker/jobs/rig/corrections.h"

namespace vix::v1 {
class File;
}

namespace vix::rig {

struct Survey {
  Character character;
  Sidecar sidecar;
  Corrections corrections;  // Those that it was made with.
};

// `file` holds a user's corrections, unless it is unset.
absl::StatusOr<Survey> SurveyOf(const Scene& scene, const JobInput& input, const v1::File& file,
                                std::vector<std::string>& warnings);

// Measures again a scene that was moved, posed or given more bones. Its roles and classes stay.
void Resurvey(const Scene& scene, Survey& survey);

}  // namespace vix::rig
