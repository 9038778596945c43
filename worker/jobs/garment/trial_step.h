// The garment job's trial in motion, and what the report says of it.
#pragma once

#include "kernel/garment/tailor.h"
#include "kernel/garment/trial/trial.h"
#include "worker/jobs/job.h"

namespace vix::garment {

// Mends the outfit, and adds "poke_through" and "left_out" to the report, with any warnings.
OutfitTrial TrialStep(const Scene& body, const Form& form, Outfit& outfit, const TrialOptions& options,
                      JobResult& result);

}  // namespace vix::garment
