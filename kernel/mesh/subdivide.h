#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

// The same surface, with each edge cut into equal steps: as many as give at most `most_vertices`, from 1 up to
// `most_steps`. Triangles that shared an edge share its new vertices. The old vertices come first. No face may repeat a
// vertex, and regions are not kept.
TriangleMesh SubdivideEvenly(const TriangleMesh& mesh, int most_steps, int most_vertices);

}  // namespace vix
