// A generated, rigged body for tests and pictures.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "kernel/rig/role.h"
#include "kernel/scene/scene.h"

namespace vix {

// kHuman is the man's build under the race's name.
enum class MannequinBuild : uint8_t { kMan, kWoman, kHuman, kElf, kDwarf, kOrc, kGoblin, kLizard };

inline constexpr std::array kMannequinBuilds = {MannequinBuild::kMan,    MannequinBuild::kWoman, MannequinBuild::kHuman,
                                                MannequinBuild::kElf,    MannequinBuild::kDwarf, MannequinBuild::kOrc,
                                                MannequinBuild::kGoblin, MannequinBuild::kLizard};

std::string_view NameOf(MannequinBuild build);  // "dwarf".
std::optional<MannequinBuild> MannequinNamed(std::string_view name);

struct MannequinOptions {
  MannequinBuild build = MannequinBuild::kMan;
  bool hair = false;  // A mesh of material "Hair", on the head's bone: a cap, and twelve strands that are pieces apart.
  bool skirt = false;  // A mesh of material "Skirt", on the hips and thighs: one piece, down to the knees.
  int detail = 1;      // 0 is about 3,000 triangles, 1 about 13,000.
};

struct Mannequin {
  Scene scene;
  rig::RoleMap roles;  // The truth, by construction: all but the eyes and the jaw.
};

// The first mesh is the skin: one closed manifold that does not cross itself, the same on both sides to the bit, with
// the morph targets "belly" and "muscle". It stands on y = 0 in an A-pose and faces +Z, in metres. Bones are named as
// Unreal's, and have the world's axes.
Mannequin MakeMannequin(const MannequinOptions& options = {});

}  // namespace vix
