// Cuts clean holes in a panel, whatever its spacing.
#pragma once

#include "kernel/garment/shapes/hanging/outline.h"
#include "kernel/garment/workbench.h"

namespace vix::garment::hanging {

// Cuts out the polygon of `sides` sides round the outline, from the faces that lie further along its axis than its
// section. The panel must have no weights yet, and no loose faces.
void CutOpening(Panel& panel, const Outline& outline, int sides);

// An oval round where a tail passes through the panel, if one does.
std::optional<Outline> TailOpening(const Panel& panel, const Workbench& bench);

// Cuts that opening, if there is one.
void LetTailThrough(Panel& panel, const std::optional<Outline>& opening, const Workbench& bench);

}  // namespace vix::garment::hanging
