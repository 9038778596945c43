// Hides the seams where separate parts of a body meet, such as a head and a neck, by giving both sides one normal.
#pragma once

#include <span>

#include "kernel/rig/surface_classes.h"

namespace vix::rig {

struct SharedNormals {
  int seam_vertices = 0;
  int vertices_changed = 0;
  double worst_degrees_before = 0, worst_degrees_after = 0;  // Between the two sides' normals, in world space.
};

// Works on the open borders of body and face surfaces that have normals. Borders meet if they lie within a thousandth
// of the body's size, and a vertex may lie on the other side's edge. Hard edges within a surface, sides whose normals
// differ by over 45 degrees, and sheets that lie on each other are left alone. Tangents stay at right angles.
SharedNormals ShareNormals(Scene& scene, const Character& character, std::span<const SurfaceLabel> labels);

}  // namespace vix::rig
