#pragma once

#include <span>
#include <vector>

#include "kernel/condition/piece.h"

namespace vix {

// Picks the pieces of at most `most_area` that would not be missed, because nearly all that shows of them is within
// `gap` of pieces that stay: buttons, straps, cards in a heap of cards.
std::vector<bool> FindRedundantPieces(std::span<const Piece> pieces, const Scale& scale, double gap, double most_area);

// Picks the torn pieces of which little shows, such as a wall across the inside of a dress. To keep one would leave a
// border that the source lacks.
std::vector<bool> FindExpendableTears(std::span<const Piece> pieces, const Scale& scale);

}  // namespace vix
