// Cuts clean holes in a panel, whatever its spacing.
#pragma once

#include "kernel/garment/shapes/outline.h"
#include "kernel/garment/workbench.h"

namespace vix::garment {

// Cuts out the polygon of `sides` sides round the outline, from the faces that lie further along its axis than its
// section. The panel must have no weights yet, and no loose faces.
void CutOpening(Panel& panel, const Outline& outline, int sides);

// An oval with that margin round where those parts pass through the panel beyond the section, if they do.
std::optional<Outline> OpeningFor(const Panel& panel, const Layers& under, Parts parts, const Section& section,
                                  double margin);

// That for a tail.
std::optional<Outline> TailOpening(const Panel& panel, const Workbench& bench);

// Cuts that opening, if there is one.
void LetTailThrough(Panel& panel, const std::optional<Outline>& opening, const Workbench& bench);

}  // namespace vix::garment
