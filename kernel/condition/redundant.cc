#include "kernel/condition/redundant.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "kernel/condition/survey.h"

namespace vix {
namespace {

// What a removal may leave far from every piece. The result is judged at the 99th percentile, against 1 % of the
// diagonal: tidying takes a small part of that allowance, and a tear may take nearly all of it.
struct Allowance {
  double of_all;     // A share of the visible area.
  double of_itself;  // A share of the piece's area.
};
constexpr Allowance kForTidying = {.of_all = 0.003, .of_itself = 0.3};
constexpr Allowance kForTears = {.of_all = 0.01, .of_itself = 1};
constexpr double kTearGap = 0.01;  // Of the diagonal.

// Takes candidates, smallest first, for as long as the allowance lasts.
std::vector<bool> Pick(std::span<const Piece> pieces, const Scale& scale, double gap, const Allowance& allowance,
                       absl::FunctionRef<bool(const Piece&)> is_candidate) {
  std::vector<int> candidates;
  for (int i = 0; i < pieces.size(); ++i) {
    if (is_candidate(pieces[i])) candidates.push_back(i);
  }
  std::vector<bool> redundant(pieces.size());
  if (candidates.empty() || pieces.size() < 2) return redundant;
  std::ranges::stable_sort(candidates, {}, [&](int i) { return pieces[i].area; });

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
    if (total_loss + loss > allowance.of_all * visible_area || loss > allowance.of_itself * pieces[piece].area)
      continue;
    redundant[piece] = true;
    total_loss += loss;
    for (const int probe : covered_by[piece]) --covers[probe];
  }
  return redundant;
}

}  // namespace

std::vector<bool> FindRedundantPieces(std::span<const Piece> pieces, const Scale& scale, double gap, double most_area) {
  return Pick(pieces, scale, gap, kForTidying, [&](const Piece& piece) { return piece.area <= most_area; });
}

std::vector<bool> FindExpendableTears(std::span<const Piece> pieces, const Scale& scale) {
  return Pick(pieces, scale, kTearGap * scale.diagonal, kForTears, [](const Piece& piece) { return piece.torn; });
}

}  // namespace vix
