// The first and the last step of each job: its source as a scene, and a scene as its artefacts.
#pragma once

#include "worker/formats/loaded_model.h"
#include "worker/formats/write_model.h"
#include "worker/jobs/job.h"

namespace vix {

absl::StatusOr<LoadedModel> ReadSource(const JobInput& input);

// Adds the scene in each of the job's formats, with the files that go beside it, and warns of what a format can't hold.
absl::Status AddModels(const Scene& scene, const JobInput& input, WriteOptions options, JobResult& result);

}  // namespace vix
