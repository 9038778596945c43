#pragma once

#include <string>

#include "worker/jobs/job.h"

namespace vix {

// Puts what one step measured under `key` in the job's report, and its lines at the end of the summary. A step that
// did not run has neither, and its key is null.
void AddSection(JobResult& result, const std::string& key, const std::string& json = "",
                const std::string& summary = "");

}  // namespace vix
