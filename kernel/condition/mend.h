// The repairs that leave the source's vertices where they are.
#pragma once

#include <vector>

#include "kernel/base/buckets.h"
#include "kernel/condition/condition.h"
#include "kernel/condition/piece.h"

namespace vix {

// Turns a welded mesh into manifold pieces that face outward, with no cracks, duplicates, flat faces or holes less
// than `hole_size` across, and counts the changes in `report`. `edges` is HalfEdgesByEdge(mesh).
std::vector<Piece> Mend(TriangleMesh mesh, Buckets edges, double diagonal, double hole_size, ConditionReport& report);

}  // namespace vix
