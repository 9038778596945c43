// Looks at a posed outfit from all round, and tells what shows that should not.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/garment/trial/covers.h"
#include "kernel/garment/trial/moments.h"

namespace vix::garment::trial {

// One pixel that shows an inner point through one cover.
struct Poke {
  Spot inner;
  Cover cover;
  Breach breach;
};

struct Sighting {
  int outfit_pixels = 0;  // Those that show a garment or a poke.
  int poke_pixels = 0;
  std::vector<Poke> pokes;
  std::vector<uint8_t> seen;  // For each face: it shows, and not as a poke.

  double Share() const { return outfit_pixels > 0 ? static_cast<double>(poke_pixels) / outfit_pixels : 0; }
};

// For each moment, from the twelve corners of an icosahedron, which is turned anew for each. Only `faces` are drawn.
std::vector<Sighting> Sight(const Covering& covering, std::span<const Moment> moments, std::span<const int> faces);

// For each face, whether it shows other than as a poke at rest, from many more sides.
std::vector<uint8_t> SeenAtRest(const Covering& covering, std::span<const int> faces);

}  // namespace vix::garment::trial
