// Puts what a job returned in the API's terms.
#pragma once

#include <string>
#include <vector>

#include "platform/file.h"
#include "vix/v1/job.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// By the table in job.h.
v1::Error JobError(const absl::Status& status);

// Writes the artefacts to `artefacts`, end to end. A result that lacks one of `formats` is a failure.
absl::StatusOr<v1::Result> PackResult(const JobResult& result, const std::vector<std::string>& formats,
                                      const File& artefacts);

absl::StatusOr<v1::Result> PackScan(const std::vector<std::string>& references, const std::string& source_name);

}  // namespace vix
