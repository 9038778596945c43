// The one place that makes sure of what scene.h promises, whichever reader made the scene.
#pragma once

#include "absl/status/status.h"
#include "worker/formats/loaded_model.h"

namespace vix {

// Fails unless the nodes are a forest, every index is in range, every array has its size, the limits hold, and every
// number is finite. Vertex attributes are spared that last check, as MendScene sees to them.
absl::Status CheckScene(const Scene& scene);

// Makes all text UTF-8, and sets to zero, with a warning, the values of standard attributes that are not finite. An
// attribute of the user's keeps them: they mark measurements that are missing.
void MendScene(LoadedModel& model);

}  // namespace vix
