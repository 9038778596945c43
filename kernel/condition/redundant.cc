#include "kernel/condition/redundant.h"

#include <algorithm>
#include <utility>

#include "kernel/condition/survey.h"

namespace vix {
namespace {

// Shares of the visible area that may end up far from every piece: inside the 1 % that a 99th percentile ignores.
constexpr double kMostLoss = 0.003, kMostLossToTears = 0.009;
constexpr double kMostLossOfAPiece = 0.3;  // Of its own area.

}  // namespace

std::vector<bool> FindRedundantPieces(std::span<const Piece> pieces, const Scale& scale, double gap, double most_area) {
  std::vector<int> candidates;
  for (int i = 0; i < pieces.size(); ++i) {
    if (pieces[i].torn || pieces[i].area <= most_area) candidates.push_back(i);
  }
  std::vector<bool> redundant(pieces.size());
  if (candidates.empty() || pieces.size() < 2) return redundant;
  std::ranges::stable_sort(candidates, {}, [&](int i) { return std::pair(!pieces[i].torn, pieces[i].area); });

  const std::vector<Probe> probes = ProbePieces(pieces, scale, gap);
  std::vector<std::vector<int>> covered_by(pieces.size());
  std::vector<int> covers(probes.size());
  double visible_area = 0;
  for (int i = 0; i < probes.size(); ++i) {
    if (probes[i].buried) continue;
    visible_area += probes[i].area;
    covered_by[probes[i].piece].push_back(i);
    for (const int neighbour : probes[i].neighbours) covered_by[neighbour].push_back(i);
    covers[i] = 1 + static_cast<int>(probes[i].neighbours.size());
  }

  double total_loss = 0;
  for (const int piece : candidates) {
    double loss = 0;
    for (const int probe : covered_by[piece]) loss += covers[probe] == 1 ? probes[probe].area : 0;
    const double allowed =
        pieces[piece].torn ? kMostLossToTears * visible_area - total_loss
                           : std::min(kMostLoss * visible_area - total_loss, kMostLossOfAPiece * pieces[piece].area);
    if (loss > std::max(allowed, 0.0)) continue;
    redundant[piece] = true;
    total_loss += loss;
    for (const int probe : covered_by[piece]) --covers[probe];
  }
  return redundant;
}

}  // namespace vix
