// The lines that a weapon is built along. Which way each one points is decided later.
#pragma once

#include <optional>

#include "kernel/fit/weapon/anatomy/side_view.h"
#include "kernel/mesh/mesh.h"

namespace vix::fit::anatomy {

// Of the surface's spread: forward is the longest, and side the shortest. The soup has some area.
Axes PrincipalAxes(const TriangleMesh& soup);

// Side is the normal of the plane of symmetry, and forward the line in it that most faces run along: a barrel, a slide
// and a rail all do, while a stock or a grip tilts the principal axis. A direction that is given is kept.
Axes BuiltAxes(const TriangleMesh& soup, const Axes& principal, std::optional<Vec3> forward, std::optional<Vec3> up);

}  // namespace vix::fit::anatomy
