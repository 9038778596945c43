#pragma once

#include <span>
#include <vector>

#include "kernel/condition/piece.h"

namespace vix {

// Picks small pieces that would not be missed, because nearly all that shows of them is within `gap` of pieces that
// stay: buttons, straps, cards in a heap of cards. A torn piece is picked at any size if little of it shows.
std::vector<bool> FindRedundantPieces(std::span<const Piece> pieces, const Scale& scale, double gap, double most_area);

}  // namespace vix
