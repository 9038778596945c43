// The features of a side view that tell where a hand goes.
#pragma once

#include <vector>

#include "kernel/fit/weapon/anatomy/side_view.h"

namespace vix::fit::anatomy {

// A stretch as long as a fist, of even width and with air on both sides: a grip, but also a magazine or a barrel.
struct Bar {
  Vec2 centre;
  Vec2 axis;             // Of unit length, never pointing down.
  double radius = 0;     // Half its width in the picture.
  double clarity = 0;    // From 0 to 1.
  double roundness = 0;  // Its thickness over its width.
};

// Air that the outline closes all round, as a trigger guard does.
struct Opening {
  Vec2 centre;
  double size = 0;    // The root of its area.
  double height = 0;  // A slit has little.
};

struct Outline {
  std::vector<Bar> bars;  // One for each cell along a stretch's middle.
  std::vector<Opening> openings;
};

Outline OutlineOf(const SideView& view);

// As SideView::Flipped would show it.
Outline Flipped(Outline outline, const SideView& view, bool forward, bool up);

// Centres the bar between its two edges, and turns it to run with them.
Bar Trued(const SideView& view, Bar bar);

}  // namespace vix::fit::anatomy
