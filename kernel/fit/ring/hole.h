// Where a ring's hole is, whatever its scale, orientation and origin.
#pragma once

#include <optional>

#include "kernel/fit/ring/polar.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/transform.h"

namespace vix::fit::ring {

// From the ring's own space to the model's. In its own space the hole is about the z axis and has a radius of about 1,
// the band's middle is at z = 0, and the stone is toward +y. None if no hole goes through the model that is walled
// for most of a turn, and wide enough beside the whole to be a ring's.
std::optional<Transform> FindHole(const TriangleMesh& model);

// A mesh seen along z: how near to the axis it comes on each spoke, and how far it goes. Infinite where it has nothing.
struct Walls {
  Polar inner = Uniform(kInfinity), outer = Uniform(kInfinity);
};

Walls WallsOf(const TriangleMesh& mesh);

}  // namespace vix::fit::ring
