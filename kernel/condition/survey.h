// How pieces stand to each other and to the outside, from samples.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "kernel/condition/piece.h"

namespace vix {

struct Survey {
  // For each piece, the share of its area from which no ray gets out: what is inside another piece or itself.
  std::vector<double> buried;
  // The pairs of pieces that cross or come within the given gap, each once and in order.
  std::vector<std::pair<int, int>> contacts;
};

Survey SurveyPieces(std::span<const Piece> pieces, const Scale& scale, double gap);

}  // namespace vix
