#pragma once

#include <string>
#include <vector>

#include "kernel/rig/character.h"

namespace vix::rig {

// Warns of each role that a user gave to a node that can hardly have it. The roles stand.
void DoubtCorrections(const Scene& scene, const Character& character, const RoleMap& roles,
                      std::vector<std::string>& warnings);

}  // namespace vix::rig
