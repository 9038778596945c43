// From a garment's panels to its mesh: turned edges, normals, coordinates, materials and morph targets.
#pragma once

#include <vector>

#include "kernel/garment/panel.h"
#include "kernel/scene/scene.h"

namespace vix::garment {

struct Finishing {
  bool flat = false;    // Each face has its own normal.
  bool coarse = false;  // As Workbench::Coarse: no triangles are spent on small details.
};

// The face of a panel that a finished triangle is, or is the edge of.
struct FaceOrigin {
  int panel = 0, face = 0;
};

struct FinishedGarment {
  // A worn mesh in world space, as kernel/rig/wear.h has them, of triangles. A primitive's material is an index into
  // `looks`.
  Mesh mesh;
  std::vector<Look> looks;
  std::vector<FaceOrigin> origins;  // For each triangle, primitive by primitive.
};

FinishedGarment Finish(const Garment& garment, const Scene& scene, const Form& form, const Finishing& finishing);

// How many triangles Finish gives it.
int TriangleCount(const Garment& garment, const Finishing& finishing);

// Whether the stuff has a normal map, and so its vertices tangents.
bool HasRelief(Stuff stuff, const Finishing& finishing);

}  // namespace vix::garment
