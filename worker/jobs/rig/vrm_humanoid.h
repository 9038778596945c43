// The humanoid map of a VRM file, 0.x or 1.0.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/rig/sidecar.h"

namespace vix::rig {

// Empty if the scene has none. An entry that names no node, or a node that another has, is passed over with a warning.
RoleMap ReadHumanoid(const Scene& scene, std::vector<std::string>& warnings);

bool IsVrm(const Scene& scene);
bool IsVrm0(const Scene& scene);

// Puts a user's corrections into the scene's own map, if it has one.
void CorrectHumanoid(Scene& scene, const RoleMap& roles);

// Makes a VRM 1.0 avatar of a scene that is none, and warns of how it departs from that format's rest pose. Fails
// without the required roles, each below its parent. An optional one that is elsewhere is left out of the map.
absl::Status MakeAvatar(Scene& scene, const Skeleton& skeleton, const Sidecar& sidecar,
                        std::vector<std::string>& warnings);

}  // namespace vix::rig
