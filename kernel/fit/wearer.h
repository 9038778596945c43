#pragma once

#include "kernel/rig/sidecar.h"
#include "kernel/scene/scene.h"

namespace vix::fit {

// A body in the pose that it is fitted in.
struct Wearer {
  const Scene& scene;
  const rig::Character& character;
  const rig::Sidecar& sidecar;
  rig::BodyAxes axes;                      // At rest.
  double metre = 1;                        // In the scene's units.
  double height = 1;                       // At rest, in the scene's units.
  std::vector<Transform> rest_world = {};  // Of each node. May be empty if the body is at rest.
};

}  // namespace vix::fit
