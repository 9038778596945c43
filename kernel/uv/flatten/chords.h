// Seams from an island's outline to its outline, chosen by how the island lies in the plane.
#pragma once

#include <optional>
#include <span>

#include "kernel/uv/chart/patch.h"
#include "kernel/uv/flatten/overlaps.h"
#include "kernel/uv/unwrap.h"

namespace vix::charting {

// The patch's seams, and the chord that frees the most room in an atlas, if that is worth a seam and an island.
std::optional<EdgeFlags> CutForPacking(const Patch& patch, const Borders& borders, double size, IslandSize wanted);

// The patch's seams, and the chord that parts the most crossings for its cost, if any parts one.
std::optional<EdgeFlags> CutBetweenCrossings(const Patch& patch, const Borders& borders,
                                             std::span<const Crossing> crossings, double size);

// The patch's seams, and a cheap chord that halves the strain, which is given for each vertex.
std::optional<EdgeFlags> CutThroughStrain(const Patch& patch, const Borders& borders, std::span<const double> strain);

}  // namespace vix::charting
