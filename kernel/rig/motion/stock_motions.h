// Motions that are defined on roles, so that they run on any humanoid: for testing what it wears.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "kernel/rig/character.h"

namespace vix::rig {

enum class StockMotion : uint8_t { kWalk, kCrouch, kRaisedKnee, kOverheadAttack };
inline constexpr std::array kStockMotions = {StockMotion::kWalk, StockMotion::kCrouch, StockMotion::kRaisedKnee,
                                             StockMotion::kOverheadAttack};

std::string_view NameOf(StockMotion motion);  // "raised_knee".

// The time of its most extreme moment, in seconds.
double PeakTime(StockMotion motion);

// Each stays on the spot and ends as it starts. Pose() plays it, and AddClip() puts it in the scene.
Clip StockClip(const Scene& scene, const Character& character, const RoleMap& roles, StockMotion motion);

// All of them, in the order of kStockMotions.
std::vector<Clip> StockClips(const Scene& scene, const Character& character, const RoleMap& roles);

}  // namespace vix::rig
