// The normals and tangents that the low mesh is shaded with. Both go to its corners, in its own space.
#pragma once

#include "kernel/bake/projector.h"
#include "kernel/bake/source_look.h"

namespace vix::bake {

struct CreaseOptions {
  double feature_angle = 35;  // In degrees.
  bool for_normal_map = true;
};

// Gives normals to the primitives that have none, and returns the number of hard edges among them. An edge is hard
// where faces meet at more than the feature angle and the source has a crease too: a thin limb stays round.
int AddNormals(Scene& low, const PlacedSurface& surface, const Projector& projector, const SourceLook& source,
               const CreaseOptions& options);

// Gives tangents to every primitive of the surface, which must have normals and coordinates.
void AddTangents(Scene& low, const PlacedSurface& surface);

}  // namespace vix::bake
