#pragma once

#include "kernel/fit/ring/seat.h"

namespace vix::fit::ring {

struct Bent {
  Mesh mesh;                // In the finger's space.
  std::vector<bool> stone;  // For each face of its soup, whether it is of a piece that moved whole.
};

// Lays the band's wall on the seat, and splits its edges where a chord would stray from it. Each head is only moved,
// turned and scaled alike in all directions: by the seat's scale, times `head_scale`.
Bent Bend(const Band& band, const Seat& seat, double head_scale);

}  // namespace vix::fit::ring
