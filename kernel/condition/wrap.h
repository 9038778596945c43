// The surface of the volume that a triangle soup fills, as seen from outside.
#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

struct WrapOptions {
  double spacing = 0;    // Of the lattice.
  double thickness = 0;  // What is thinner grows to this, and to nearly two spacings at least.
  // Radii of balls, each a little over half a spacing at least. Where the ball cannot get in:
  double closing = 0;   // any gap or slit is filled;
  double sealing = 0;   // a cavity that can hardly be seen into is filled;
  double plugging = 0;  // a tunnel is walled off.
  double spanning = 0;  // Within this of a border, a hole is spanned by the level at which the winding number is 1/2.
};

struct Wrapping {
  TriangleMesh mesh;
  std::vector<double> growth;  // For each vertex, how far thickening moved it from the soup.
};

// A closed, oriented manifold of any number of pieces, with no inner shell, within a fraction of a spacing of the
// soup wherever nothing was filled or thickened. The soup may be open, cut itself and face any way.
Wrapping Wrap(const TriangleTree& soup, const WrapOptions& options);

}  // namespace vix
