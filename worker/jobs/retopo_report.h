// What a retopology measured, for programs and for people. docs/report.md describes the fields.
#pragma once

#include <string>

#include "kernel/remesh/retopo.h"

namespace vix {

// One JSON object.
std::string RetopoReport(const RetopoSource& source, const Retopology& retopology);

// A few lines, with no last newline.
std::string RetopoSummary(const RetopoSource& source, const Retopology& retopology);

}  // namespace vix
