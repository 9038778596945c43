// The places on a phalanx where a band can sit, and the shape that it has in each.
#pragma once

#include <vector>

#include "kernel/fit/ring/band.h"
#include "kernel/fit/ring/phalanx.h"

namespace vix::fit::ring {

// In the finger's space.
struct Seat {
  Vec3 centre;                          // Of the section at the band's middle.
  Vec2 size;                            // Of that section, across and from back to palm.
  double scale = 1;                     // From the ring's own space.
  double narrowing = 1;                 // The share of its width that the band keeps.
  Polar radius{};                       // Of the band's inner wall, at its middle.
  Polar taper{};                        // What the radius gains for each millimetre along the finger.
  Polar thinning{};                     // The share of its thickness that the band keeps.
  std::array<bool, kSpokes> blocked{};  // No band can pass here.
  double cost = 0;                      // Of all that it gives up.
};

// The best first. Empty if the finger has no section of its own anywhere.
std::vector<Seat> FindSeats(const Phalanx& phalanx, const Band& band);

}  // namespace vix::fit::ring
