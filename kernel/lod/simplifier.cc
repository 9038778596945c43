#include "kernel/lod/simplifier.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernel/base/buckets.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"

namespace vix::lod {
namespace {

// A pass offers the cheapest collapses, between these shares of all: few enough to be near the true order of cost, and
// enough that passes are few.
constexpr double kLeastShare = 0.04, kMostShare = 0.25;

// A dense mesh has so many collapses of nearly the same cost that their order matters less than the time.
constexpr int kDense = 1 << 18;
constexpr double kMostShareIfDense = 0.5;

constexpr double kPruneCost = 4;  // Of removing a whole piece, as a share of its squared diagonal.

// Halving takes about ten. The limit is for meshes where each collapse only makes the next one possible.
constexpr int kMostPasses = 150;

// Costs are ranked by their exponent and the first two bits after it. Within a rank, points keep their order in memory.
constexpr int kRankShift = 21, kRanks = 1 << (31 - kRankShift);

int Rank(double cost) { return static_cast<int>(std::bit_cast<uint32_t>(static_cast<float>(cost)) >> kRankShift); }

}  // namespace

Simplifier::Simplifier(Surface& surface)
    : collapser_(surface),
      cheapest_(surface.points.size()),
      stale_(surface.points.size(), true),
      refused_(surface.points.size()) {
  FindPieces(surface);
}

// A small piece can reach a shape where every collapse would flip something. It must not outlast the large ones.
void Simplifier::FindPieces(const Surface& surface) {
  DisjointSets sets(surface.points.size());
  for (const auto& [a, b, c] : surface.triangles) {
    sets.Join(surface.wedges[a].point, surface.wedges[b].point);
    sets.Join(surface.wedges[a].point, surface.wedges[c].point);
  }
  points_of_piece_ =
      Buckets::Sort(surface.points.size(), surface.points.size(), [&](int point) { return sets.Find(point); });
  for (int first = 0; first < points_of_piece_.size(); ++first) {
    const std::span<const int> points = points_of_piece_[first];
    if (points.size() < 3 || std::ranges::any_of(points, [&](int point) { return collapser_.IsHeld(point); })) continue;
    Box box;
    for (const int point : points) box.Add(surface.points[point]);
    pieces_.push_back({kPruneCost * Square(box.Diagonal()), first});
  }
  std::ranges::stable_sort(pieces_, std::greater(), &Piece::cost);
  if (!pieces_.empty()) pieces_.erase(pieces_.begin());  // The largest only wears down.
}

// Removes the pieces that cost no more than `limit`. Returns whether any went.
bool Simplifier::PrunePieces(int triangles, double limit) {
  const int before = collapser_.triangle_count();
  for (; !pieces_.empty() && pieces_.back().cost <= limit && collapser_.triangle_count() > triangles;
       pieces_.pop_back()) {
    const std::span<const int> points = points_of_piece_[pieces_.back().first_point];
    collapser_.RemovePiece(points);
    for (const int point : points) cheapest_[point] = {};
  }
  return collapser_.triangle_count() < before;
}

void Simplifier::ReduceTo(int triangles) {
  for (int pass = 0; pass < kMostPasses && collapser_.triangle_count() > triangles; ++pass) {
    Appraise();
    if (!RunPass(triangles)) break;
    collapser_.Compact();
  }
}

void Simplifier::Appraise() {
  const auto appraise = [&](int point) {
    if (std::exchange(stale_[point], false)) cheapest_[point] = collapser_.Cheapest(point, refused_[point]);
  };
  ParallelFor(cheapest_.size(), appraise, 2048);
}

// Does cheap collapses that share no point. Returns false if there was none to try.
bool Simplifier::RunPass(int triangles) {
  const Buckets ranked = Buckets::Sort(kRanks, cheapest_.size(), [&](int point) {
    return cheapest_[point].into == kNone ? kNone : Rank(cheapest_[point].cost);
  });
  const auto count = static_cast<double>(ranked.items.size());
  if (count == 0) return PrunePieces(triangles, kInfinity);
  // A collapse removes two triangles, and about half of those offered are in each other's way.
  const double wanted = std::clamp<double>(collapser_.triangle_count() - triangles, kLeastShare * count,
                                           (count > kDense ? kMostShareIfDense : kMostShare) * count);
  const int last_rank = Rank(cheapest_[ranked.items[static_cast<size_t>(wanted)]].cost);
  const double limit = std::bit_cast<float>(std::min(last_rank + 1, Rank(kInfinity)) << kRankShift);

  PrunePieces(triangles, limit);

  std::vector<bool> used(cheapest_.size());
  for (const int point : std::span(ranked.items).first(ranked.starts[last_rank + 1])) {
    if (collapser_.triangle_count() <= triangles) break;
    const int into = cheapest_[point].into;
    if (into == kNone || used[point] || used[into]) continue;
    if (collapser_.Try(point, into, limit, stale_)) {
      used[point] = used[into] = true;
    } else {
      refused_[point] = stale_[point] = true;
    }
  }
  return true;
}

}  // namespace vix::lod
