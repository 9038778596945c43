// How pieces stand to each other and to the outside, from samples.
#pragma once

#include <span>
#include <vector>

#include "kernel/condition/piece.h"

namespace vix {

struct Probe {
  int piece = kNone;
  double area = 0;              // How much of the piece it stands for.
  bool buried = false;          // No ray gets out from it: it is inside another piece, or its own.
  std::vector<int> neighbours;  // The other pieces that come within the gap.
};

// Some thousands of probes spread by area, with several on every piece.
std::vector<Probe> ProbePieces(std::span<const Piece> pieces, const Scale& scale, double gap);

}  // namespace vix
