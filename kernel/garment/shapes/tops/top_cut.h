// The shape of a top, as rows of points. Where two parts meet, they have the very same points.
//
// Below the arms the trunk is a tube. Above them a front and a back yoke meet in the shoulder seams, and leave the
// neckline and the armholes open. Each sleeve starts from its armhole.
#pragma once

#include "kernel/garment/shapes/trim.h"

namespace vix::garment::tops {

struct TopStyle {
  double hem = 0.3;      // The trunk's station.
  double sleeve = 1.95;  // The arm's station, or 0 for none.
  double fit = 0.5;      // From 0, in at the waist, to 1, straight down from the chest.
  double sleeve_ease = 0, sleeve_flare = 0, neck_drop = 0;
  bool v_neck = false;
  double thickness = 0.004;
};

struct TopCut {
  Rows trunk;                   // From under the arms down, each from the front round by the left.
  std::array<Rows, 2> yokes;    // The front and the back, from under the arms up, each from the right to the left.
  std::array<Rows, 2> sleeves;  // By Side, from the armhole on. Without sleeves, the armhole alone.
  std::vector<Vec3> neckline;   // From the front round by the left.
  Section neck;                 // Its plane.
};

TopCut CutTop(const Workbench& bench, const TopStyle& style);

}  // namespace vix::garment::tops
