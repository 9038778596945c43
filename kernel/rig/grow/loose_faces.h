// Which faces are hair, and which a skirt.
#pragma once

#include <vector>

#include "kernel/rig/sidecar.h"

namespace vix::rig {

// Faces of a Character's mesh.
struct LooseFaces {
  std::vector<int> hair, skirt;
  std::vector<int> shells;  // Outlines, which move as the surface nearest to them does.
};

// Hair is what is classed so, or else a surface of its own over the skull, or else what hangs behind the neck from the
// head. A skirt is named so, or goes round both legs at once. A piece that a chain already moves is neither.
LooseFaces FindLooseFaces(const Scene& scene, const Character& character, const Sidecar& sidecar);

}  // namespace vix::rig
