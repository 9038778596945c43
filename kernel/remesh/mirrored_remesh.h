#pragma once

#include "kernel/remesh/remesh.h"
#include "kernel/remesh/symmetry.h"

namespace vix {

// Remeshes the half of a surface on the plane's positive side, or the other half if it is clearly larger, and mirrors
// it. Guides and seams on either half apply to both. Stages show the one half.
absl::StatusOr<Remeshed> RemeshMirrored(const ConditionedSurface& surface, const Plane& plane,
                                        const RemeshOptions& options, Progress& progress);

}  // namespace vix
