// The head's measurements. Few rigs have bones in the face, so they come from its surfaces.
#pragma once

#include "kernel/garment/shapes/ends/making.h"

namespace vix::garment::ends {

struct Head {
  int bone = kNone;
  Vec3 centre;                                     // Of the skull, level with the brow.
  double chin = 0, eyes = 0, brow = 0, crown = 0;  // Heights.
  double half_width = 0;                           // Of the skull, without ears.
  double forehead = 0;                             // Its z.

  double tall() const { return crown - chin; }
  double size() const { return tall() / 0.23; }  // Over a man's.
  double grain() const {
    return 0.02 * tall();
  }  // Between HeadPoints.
     // Through the centre, with its front raised by the angle.
  Section Frame(double radians) const;
};

Head MeasureHead(const Workbench& bench);

// What a covering must go over: the head, what is worn on it and short hair. Ears and horns that stand more than `room`
// out from the skull's sides are left out.
std::vector<Vec3> HeadPoints(const Head& head, const Workbench& bench, double room);

// Cuts an oval on each side round the ear or horn that passes through the panel, if any does.
void CutRoundEars(Panel& panel, const Head& head, const Layers& under, double room);

// Points from the top down one side of a block, the last at `low` or where `past` first holds.
Row Meridian(const Block& block, double radians, double high, double low, absl::FunctionRef<bool(const Vec3&)> past);

// Rows through evenly spaced points of the meridians.
std::vector<Row> RowsAcross(std::span<const Row> meridians, int count);

}  // namespace vix::garment::ends
