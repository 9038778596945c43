#pragma once

#include "worker/jobs/rig/survey.h"

namespace vix::rig {

// Counts what was found and on what evidence, and warns of what is missing or only guessed.
void ReportSurvey(const Scene& scene, const Survey& survey, JobResult& result);

}  // namespace vix::rig
