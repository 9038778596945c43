// Replaces a group of pieces by the surface of the volume that they fill.
#pragma once

#include <span>
#include <vector>

#include "kernel/condition/piece.h"

namespace vix {

// The radius of the gaps and tunnels that are too fine to spend quads on.
double FineRadius(const Scale& scale);

// The surface of the volume that a closed soup fills, however many faces it has. For `simplification`, see
// ConditionOptions.
std::vector<Piece> RebuildDenseSoup(const TriangleMesh& soup, const Scale& scale, int simplification);

struct Rebuilt {
  std::vector<Piece> solids;
  // For each piece of the group, whether it is a sheet that stays out of the volume, because its back or one of its
  // openings shows. A solid in its place would have a side that the source lacks.
  std::vector<bool> is_sheet;
};

Rebuilt RebuildGroup(std::span<const Piece> group, const Scale& scale, int simplification);

}  // namespace vix
