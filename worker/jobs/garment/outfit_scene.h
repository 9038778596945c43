// What outfit.glb and body.glb hold. `body` is the form's, at rest.
#pragma once

#include "kernel/garment/tailor.h"
#include "kernel/garment/trial/trial.h"
#include "worker/jobs/job.h"

namespace vix::garment {

// The body without what the outfit covers or replaces, and with the stock motions as clips.
Scene UncoveredBody(const Scene& body, const Form& form, const OutfitTrial& trial);

// The mesh of the outfit's garment of that number, without what stays covered. It may have no primitives.
Mesh UncoveredGarment(const FinishedGarment& finished, const OutfitTrial& trial, int garment);

// What body.glb holds. Adds "regions" to the report.
Scene BodyInRegions(const Scene& body, const Form& form, const Outfit& outfit, const OutfitTrial& trial,
                    JobResult& result);

}  // namespace vix::garment
