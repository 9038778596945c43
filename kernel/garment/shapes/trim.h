// What is sewn on to a panel: waistbands, borders, pockets and buttons.
#pragma once

#include <vector>

#include "kernel/garment/workbench.h"

namespace vix::garment {

using Rows = std::vector<std::vector<Vec3>>;

// A panel through rows of points, facing away from `inside`.
Panel SheetThrough(const Rows& rows, const Vec3& inside, bool closed, Part part, const Look& look);

// A closed one, facing away from the middle of each row.
Panel Tube(const Rows& rows, Part part, const Look& look);

// The rows of a panel that was made so, as they lie now.
Rows RowsOf(const Panel& panel, int width);

// The band of the rows that starts at the first, or at the last, and is that wide, with the rows' own vertices.
Rows BandOf(Rows rows, double width, bool at_end);

// Lifts a patch that lies on the cloth by `height`, which becomes its thickness.
Panel Raised(Panel patch, double height);

// Those of the nearest of these parts' layers, with none of another part's bones.
Weights WeightsUnder(const Workbench& bench, Parts parts, const Vec3& point);

// Gives each of the patch's vertices the weights of the cloth under it, which must be on the bench.
void SewOn(Panel patch, Parts parts, Workbench& bench);

// A flat strap that is drawn tight on those parts from the path's first point to its last.
void AddStrap(std::span<const Vec3> path, double width, Parts parts, const Look& look, Workbench& bench);

// Clears a panel whose first `level_vertices` are level rows, and keeps those level.
void ClearLevel(Panel& panel, const Layers& under, Parts parts, double gap, int level_vertices);

// A domed brass stud on the outermost layer, where a ray along `inward` from `outside` meets it.
void AddStud(const Vec3& outside, const Vec3& inward, double radius, Workbench& bench);

// Long facets bend less than the skin does, so coarse cloth keeps this much further from it.
inline double AirFor(const Workbench& bench) { return bench.Coarse() ? 0.06 * bench.spacing() : 0; }

// The look, in a colour that is a little darker: that of a doubled layer.
Look Doubled(Look look);

}  // namespace vix::garment
