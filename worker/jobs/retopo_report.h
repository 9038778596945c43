// What a retopology measured, for programs and for people. docs/retopology.md describes the fields.
#pragma once

#include <string>

#include "kernel/remesh/decimate.h"
#include "kernel/remesh/retopo.h"
#include "kernel/transfer/inherit.h"
#include "worker/jobs/retopo_problem.h"

namespace vix {

// One JSON object.
std::string RetopoReport(const RetopoProblem& problem, const Retopology& retopology);

// A few lines, with no last newline.
std::string RetopoSummary(const RetopoProblem& problem, const Retopology& retopology);

// The same for --triangles.
std::string DecimationReport(const RetopoProblem& problem, const Decimation& decimation);
std::string DecimationSummary(const RetopoProblem& problem, const Decimation& decimation);

// Adds the section "inherited".
void ReportInheritance(const InheritanceReport& report, JobResult& result);

}  // namespace vix
