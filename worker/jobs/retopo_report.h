// What a retopology measured, for programs and for people. docs/report.md describes the fields.
#pragma once

#include <string>

#include "kernel/remesh/retopo.h"
#include "worker/jobs/retopo_problem.h"

namespace vix {

// One JSON object.
std::string RetopoReport(const RetopoProblem& problem, const Retopology& retopology);

// A few lines, with no last newline.
std::string RetopoSummary(const RetopoProblem& problem, const Retopology& retopology);

}  // namespace vix
