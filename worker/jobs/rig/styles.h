// How a toon renderer should draw each class of surface.
#pragma once

#include <array>
#include <string>

#include "worker/jobs/job.h"
#include "worker/jobs/rig/words.h"

namespace vix::rig {

struct SurfaceStyle {
  double outline_mm = 0;
  std::string shading;     // A hint that the runtime gives meaning to.
  double shadow_edge = 0;  // How wide the step from light to shade is, from 0 (hard) to 1.
};

using SurfaceStyles = std::array<SurfaceStyle, kSurfaceWords.size()>;  // By SurfaceClass.

SurfaceStyles DefaultStyles();

// The defaults, with what the file changes. A failure names the file and the field.
absl::StatusOr<SurfaceStyles> ReadStyles(const InputFile& file);

}  // namespace vix::rig
