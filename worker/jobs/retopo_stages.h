#pragma once

#include <vector>

#include "kernel/remesh/drawing.h"
#include "kernel/scene/scene.h"
#include "worker/jobs/job.h"

namespace vix {

// A numbered OBJ under "stages/" for each drawing, and last the result. A stage that did not run gets a file with
// nothing in it, so that every dump has the same names and replaces all of the one before.
std::vector<Artefact> StageFiles(const std::vector<Drawing>& drawings, const Scene& result);

}  // namespace vix
