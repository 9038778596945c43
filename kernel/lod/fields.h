// What counts in a collapse's error beside the shape. Each is a few numbers, however many joints and targets there are.
#pragma once

#include "kernel/lod/surface.h"
#include "kernel/scene/scene.h"

namespace vix::lod {

// Each point's displacement in two trial poses, where every joint turns about a random axis and every morph target
// has a random sign. It is linear wherever the mesh moves rigidly, so only the places that bend cost anything.
Field MotionField(const Mesh& mesh, const Surface& surface);

Field SlideField(const Mesh& mesh, const Surface& surface);
Field ToneField(const Mesh& mesh, const Surface& surface);

}  // namespace vix::lod
