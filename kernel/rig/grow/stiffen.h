// Gives weight back to the body's bones wherever a swing would tear the surface.
#pragma once

#include <span>
#include <vector>

#include "kernel/rig/grow/binder.h"

namespace vix::rig::grow {

struct Stiffening {
  std::vector<double> freedom;  // For each point, from 0 to 1: what is left of the chains' share.
  double stretch = 1;           // Of the edge that stretches most.
};

// Afterwards no edge grows to 1.5 times its length when chains turn 30 degrees at their roots: one chain about any
// axis, all about the same axis, or all alike in their own axes, as when a skirt flares. Nor when one joint further out
// turns 15 degrees. Points that `ties` links stiffen together, like those of one surface.
Stiffening Stiffen(const TriangleMesh& mesh, const Fabric& fabric, const Plan& plan, const Binder& binder,
                   std::span<const std::array<int, 2>> ties);

}  // namespace vix::rig::grow
