// Secondary chains: the bones that a runtime may swing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernel/rig/character.h"
#include "kernel/rig/role.h"

namespace vix::rig {

enum class ChainClass : uint8_t { kHair, kSkirt, kTail, kOther };

struct Chain {
  ChainClass kind = ChainClass::kOther;
  std::vector<int> nodes;  // From the root outward, each a child of the one before.
  Evidence by = Evidence::kUnknown;
  bool grown = false;
};

// Starts the name of each bone that Vix grows, as in vix_hair_03_1: the second bone of the fourth chain of hair.
inline constexpr std::string_view kGrownPrefix = "vix_";

// `springs` are the chains that a VRM file lists, each from its root outward. No node is in two chains.
std::vector<Chain> FindChains(const Scene& scene, const Character& character, const RoleMap& roles,
                              std::span<const std::vector<int>> springs = {});

}  // namespace vix::rig
