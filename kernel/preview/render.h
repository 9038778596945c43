// A small renderer for thumbnails and contact sheets. The same input gives the same pixels at any thread count.
#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/preview/camera.h"
#include "kernel/preview/picture.h"

namespace vix {

// Colours are linear RGB.
struct RenderStyle {
  Vec3 background{0.92, 0.92, 0.90};
  std::vector<Vec3> region_colours = {{0.50, 0.58, 0.70}};  // Repeated if there are more regions.
  Vec3 inside{0.45, 0.16, 0.12};                            // Of faces seen from behind.
  double edge_width = 0.9;                                  // In pixels; 0 draws none.
};

// Draws the mesh lit from over the viewer's shoulder, antialiased, with the sides of its faces: a quad shows four
// edges and no diagonal. Edges fade as faces get too small to show them. Shading is smooth except across creases.
template <int N>
Picture Render(const FaceMesh<N>& mesh, const Camera& camera, const RenderStyle& style = {});

}  // namespace vix
