// The garment job's --chains.
#pragma once

#include <span>

#include "kernel/garment/finish.h"
#include "kernel/rig/grow/springs.h"
#include "worker/jobs/job.h"

namespace vix::garment {

// As GrowHangingChains, and writes the springs into the body. Adds "chains" to the report, and a warning if none grew.
rig::SpringRig ChainsStep(std::span<const Garment> garments, const Form& form, std::span<FinishedGarment> finished,
                          Scene& body, JobResult& result);

// Writes the springs into a garment's own scene, if they move it.
void WriteSpringsOf(const Mesh& worn, const rig::SpringRig& springs, Scene& alone);

}  // namespace vix::garment
