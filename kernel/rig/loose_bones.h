// Where a rig's hierarchy is not the body's: the bones that stay behind when a runtime turns a role.
#pragma once

#include <vector>

#include "kernel/rig/character.h"

namespace vix::rig {

// The roles whose bones are not below that of the role above them, such as a foot that hangs off the root.
std::vector<Role> LooseRoles(const Skeleton& skeleton, const RoleMap& roles);

struct LooseBone {
  int node = kNone;
  Role lies_at = Role::kHips;
};

// The topmost bones that move skin and have no role, and that the role where they lie does not carry: one that is under
// no role, and one that leads to a loose role, as a metacarpal beside the hand does. Each comes after those above it.
std::vector<LooseBone> LooseBones(const Scene& scene, const Character& character, const RoleMap& roles);

}  // namespace vix::rig
