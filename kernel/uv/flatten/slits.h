// Changes to an island's seams that leave it one island. Each gives all of the seams, or nothing if it changes none.
#pragma once

#include <optional>
#include <span>

#include "kernel/uv/chart/patch.h"
#include "kernel/uv/flatten/overlaps.h"

namespace vix::charting {

// Closes each dart from its tip for as far as it hardly opens in the map. There it would be a seam for nothing.
std::optional<EdgeFlags> SewIdleDarts(const Patch& patch, const Borders& borders);

// Closes the narrow slits whose sides cross.
std::optional<EdgeFlags> SewCrossedSlits(const Patch& patch, std::span<const Crossing> crossings);

// Cuts from the outline to the holes that are crossed or lie inside out.
std::optional<EdgeFlags> OpenFaultyHoles(const Patch& patch, const Borders& borders,
                                         std::span<const Crossing> crossings);

}  // namespace vix::charting
