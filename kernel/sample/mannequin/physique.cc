#include "kernel/sample/mannequin/physique.h"

#include <array>

namespace vix::mannequin {

Physique PhysiqueOf(MannequinBuild build) {
  // clang-format off
  static constexpr std::array<Physique, kMannequinBuilds.size()> kPhysiques = {{
      {},
      {.name = "woman", .height = 1.65, .legs = 1.02, .trunk = 0.96, .neck = 1.1, .arms = 0.97,
       .hips = 1.1, .waist = 0.88, .chest = 0.88, .shoulders = 0.9,
       .leg_girth = 1.02, .arm_girth = 0.85, .neck_girth = 0.86, .head = 1, .hands = 0.93, .feet = 0.93, .ears = 0.9,
       .muscle = 0.2, .seat = 1.4, .nose = 0.8, .brow = 0.4, .jaw = 0, .bust = 1, .colour = {0.68, 0.51, 0.42}},
      {.name = "human"},
      {.name = "elf", .height = 1.85, .legs = 1.07, .trunk = 0.98, .neck = 1.25, .arms = 1.04,
       .hips = 0.9, .waist = 0.85, .chest = 0.89, .shoulders = 0.92,
       .leg_girth = 0.88, .arm_girth = 0.85, .neck_girth = 0.86, .head = 0.97, .hands = 0.97, .feet = 0.96,
       .muscle = 0.6, .nose = 0.9, .brow = 0.7, .jaw = 0.2, .ear_points = 1, .colour = {0.72, 0.6, 0.5}},
      {.name = "dwarf", .height = 1.32, .legs = 0.62, .trunk = 0.92, .neck = 0.7, .arms = 0.78,
       .hips = 1.16, .waist = 1.3, .chest = 1.2, .shoulders = 1.17,
       .leg_girth = 1.14, .arm_girth = 1.18, .neck_girth = 1.2, .head = 1.08, .hands = 1.05, .feet = 1,
       .nose = 1.35, .brow = 1.5, .jaw = 1.5, .belly = 0.6, .colour = {0.6, 0.39, 0.29}},
      {.name = "orc", .height = 2.1, .legs = 0.96, .trunk = 1.08, .neck = 0.8, .arms = 1.08,
       .hips = 1.14, .waist = 1.17, .chest = 1.3, .shoulders = 1.33,
       .leg_girth = 1.2, .arm_girth = 1.38, .neck_girth = 1.3, .head = 1.02, .hands = 1.25, .feet = 1.12,
       .muscle = 2, .nose = 0.75, .brow = 2, .jaw = 2.6, .ear_points = 0.5, .colour = {0.23, 0.33, 0.16}},
      {.name = "goblin", .height = 1.1, .legs = 0.78, .trunk = 0.86, .neck = 0.9, .arms = 1,
       .hips = 0.86, .waist = 0.95, .chest = 0.86, .shoulders = 0.87,
       .leg_girth = 0.72, .arm_girth = 0.72, .neck_girth = 0.95, .head = 1.45, .hands = 1.25, .feet = 1.1, .ears = 1.15,
       .muscle = 0.4, .seat = 0.6, .nose = 1.55, .brow = 1.4, .jaw = 0.2, .belly = 0.7, .ear_points = 1.3,
       .colour = {0.38, 0.44, 0.15}},
      {.name = "lizard", .height = 1.9, .legs = 0.99, .trunk = 1.02, .neck = 1.7, .arms = 1.02,
       .hips = 0.98, .waist = 0.93, .chest = 0.98, .shoulders = 0.98, .depth = 1.05,
       .leg_girth = 1, .arm_girth = 0.95, .neck_girth = 1.08, .head = 1, .hands = 1.05, .feet = 1.12, .ears = 0.15,
       .seat = 0.4, .snout = true, .tail = true, .colour = {0.14, 0.33, 0.28}},
  }};
  // clang-format on
  return kPhysiques[static_cast<int>(build)];
}

}  // namespace vix::mannequin
