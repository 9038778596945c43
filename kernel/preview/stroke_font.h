// A font of straight strokes, drawn on a grid so that it is sharp at whole sizes.
#pragma once

#include <array>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// In grid units, with y down: capitals span 0 to 8, and tails reach 11.
struct Glyph {
  std::vector<std::array<Vec2, 2>> strokes;
  int advance = 0;
};

// A character that is not printable ASCII gives a question mark.
Glyph GlyphOf(char character);

}  // namespace vix
