// The body's morph targets, carried over to what it wears.
#pragma once

#include <string>
#include <vector>

#include "kernel/garment/panel.h"
#include "kernel/scene/scene.h"

namespace vix::garment {

struct CarriedMorph {
  std::string name;
  double weight = 0;                       // At rest.
  std::vector<std::vector<Vec3>> offsets;  // For each panel's vertices, in body space.
};

// Those that move the skin under the garment. Cloth follows it smoothly, and each piece of plate shifts as a whole.
// Targets of one name in several meshes are one.
std::vector<CarriedMorph> CarryMorphs(const Garment& garment, const Scene& scene, const Form& form);

// Wherever a clip drives a morph target of a node before `first_worn`, it drives those of that name from there on.
void DriveWornMorphs(int first_worn, Scene& scene);

}  // namespace vix::garment
