// The shape of a pair of trousers, as rows of points.
//
// As a tailor cuts them, each half is one tube from the waist to the hem. Down to the fork the halves make one seat.
// There the crotch seam leaves the front of the seat's last row and runs under the body to its back, and each leg
// starts from its half of that row and the whole seam.
#pragma once

#include "kernel/garment/shapes/trim.h"

namespace vix::garment::hanging {

struct TrouserStyle {
  double rise = 0.8;    // The waist's station on the trunk.
  double length = 1.9;  // The hem's station on the leg.
  double fit = 0.5;     // From 0 for hose to 1.
  double taper = 0.5;
  double thickness = 0.004;
};

struct TrouserCut {
  Rows seat;               // From the waist down, each from the front round by the left.
  std::vector<Vec3> seam;  // From the back to the front, without its ends.
  // By Side, from the fork down, each from the front round by the outer side. The first is the seat's and the seam's.
  std::array<Rows, 2> legs;
};

TrouserCut CutTrousers(const Workbench& bench, const TrouserStyle& style);

}  // namespace vix::garment::hanging
