// Which bone plays which part of a humanoid.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/rig/character.h"
#include "kernel/rig/role.h"

namespace vix::rig {

// Says that a word in a bone's name means a part of the body, or a side.
struct NameRule {
  std::string word;
  std::string meaning;  // One of NameMeanings().
};

std::vector<std::string> NameMeanings();

struct FoundRoles {
  RoleMap roles;
  std::vector<std::string> warnings;  // Whole sentences.
};

// Keeps the roles in `given`, and those that a user says are absent. The others come from names, read by `rules` and
// then by the built-in ones, and what is still missing from the skeleton's shape.
FoundRoles FindRoles(const Scene& scene, const Character& character, const RoleMap& given = {},
                     std::span<const NameRule> rules = {});

}  // namespace vix::rig
