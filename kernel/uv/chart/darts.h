// Cuts that relieve stretch, as a tailor's darts do.
//
// The conformal map that keeps the outline's lengths scales the surface by exp(u), where the Laplacian of u is the
// curvature (Springborn, Schröder and Pinkall 2008). So one linear solve foretells the stretch, and u peaks where a cut
// should end.
#pragma once

#include <optional>

#include "kernel/uv/chart/patch.h"

namespace vix::charting {

// The seams of a disc with holes, and the darts and collars that are worth their length; nothing if none is.
std::optional<EdgeFlags> CutDarts(const Patch& patch, const Borders& borders, double size);

}  // namespace vix::charting
