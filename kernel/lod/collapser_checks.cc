// What the quadrics cannot tell of a collapse: flips, folds, lost spikes and changes of topology.
#include <algorithm>

#include "kernel/lod/collapser.h"
#include "kernel/spatial/closest_point.h"

namespace vix::lod {
namespace {

// Costs as shares of an edge's squared length.
constexpr double kFoldCost = 0.25;  // A triangle turns over in the texture.
constexpr double kTurnCost = 0.1;   // A triangle faces away from where it faced at first.
constexpr double kPinchCost = 1;    // A hole or a tunnel closes.
constexpr double kVanishCost = 4;   // A piece goes, and nothing may be near to stand for it.

constexpr double kDropWeight = 2;     // A true distance counts for more than the quadrics' mean.
constexpr double kLeastCosine = 0.1;  // Between a triangle's normals before and after one collapse.
constexpr double kSliver = 0.01;      // Of Plumpness.

}  // namespace

// Infinite if the triangle would flip or become a sliver. One that has turned by a right angle over many collapses is
// dear but not refused: the last few triangles of a small solid have to.
double Collapser::TurnCost(int point, const Blade& blade, int into) const {
  const Vec3 &from = points_[point], &to = points_[into], &a = points_[blade.rim_points[0]],
             &b = points_[blade.rim_points[1]];
  const double was = Plumpness(from, a, b), is = Plumpness(to, a, b);
  if (is < kSliver && is < was / 4) return kInfinity;
  if (is <= kNoArea) return was > kNoArea ? kInfinity : 0;
  const Vec3 normal = Normalized(AreaVector(to, a, b));
  const Vec3 before = was > kNoArea ? AreaVector(from, a, b) : RingNormal(point);
  if (Dot(normal, before) < kLeastCosine * Length(before)) return kInfinity;
  const auto& [x, y, z] = facing_[blade.triangle];
  if (Dot(normal, {x, y, z}) >= 0) return 0;
  return kTurnCost * std::max(SquaredLength(a - to), SquaredLength(b - to));
}

// The way that the point's triangles face together, for one that has no way of its own.
Vec3 Collapser::RingNormal(int point) const {
  Vec3 sum;
  for (const int item : at_point_[point]) {
    const auto& [a, b, c] = corners_[item / 3];
    if (a != kNone) sum += AreaVector(points_[a], points_[b], points_[c]);
  }
  return sum;
}

bool Collapser::FoldsTexture(const Blade& blade, const Moves& moves) const {
  if (surface_.slide.width == 0) return false;
  const auto at = [&](int wedge) { return Vec2{surface_.slide[wedge][0], surface_.slide[wedge][1]}; };
  const Vec2 a = at(blade.rim_wedges[0]), b = at(blade.rim_wedges[1]);
  const Vec2 from = at(blade.wedge), to = at(std::ranges::find(moves, blade.wedge, &Move::from)->to);
  return Cross(a - from, b - from) * Cross(a - to, b - to) < 0;
}

// From the point to what would be left of its fan. Planes alone hardly notice the loss of a spike or a thin flap.
double Collapser::SquaredDrop(int point, const Fan& fan, int into, double enough) const {
  const Vec3& p = points_[point];
  double least = kInfinity;
  for (const Blade& blade : fan.blades()) {
    const Vec3 &a = points_[blade.rim_points[0]], &b = points_[blade.rim_points[1]];
    const Vec3 closest = blade.Has(into) ? ClosestOnSegment(p, a, b) : ClosestOnTriangle(p, points_[into], a, b);
    least = std::min(least, SquaredLength(p - closest));
    if (least <= enough) break;
  }
  return least;
}

// Nothing where the link condition holds (Dey et al. 1999). Otherwise it goes by the size of what is lost.
double Collapser::TopologyCost(int point, const Fan& fan, int into, const Fan& other) const {
  double cost = 0;
  int lost = 0;
  for (const Blade& blade : fan.blades()) lost += blade.Has(into) ? 1 : other.Opposite(blade) != nullptr ? 2 : 0;
  if (lost >= triangle_count_) return kInfinity;
  for (const Spoke& spoke : fan.spokes()) {
    const Spoke* twin = other.SpokeTo(spoke.point);
    if (twin == nullptr) continue;
    int between = 0, left = spoke.sides + twin->sides;
    for (const Blade& blade : fan.blades()) {
      if (!blade.Has(spoke.point)) continue;
      between += blade.Has(into);
      if (blade.Has(into) || other.Opposite(blade) != nullptr) left -= 2;
    }
    if (between > 0 && left > 0) continue;
    const Vec3 &a = points_[point], &b = points_[into], &c = points_[spoke.point];
    const double size = std::max({SquaredLength(a - b), SquaredLength(b - c), SquaredLength(c - a)});
    cost = std::max(cost, size * (left > 0 ? kPinchCost : kVanishCost));
  }
  return cost;
}

double Collapser::CheckedCost(int point, const Fan& fan, int into, const Fan& other, const Moves& moves,
                              double cost) const {
  bool folds = false;
  double turn = 0;
  for (const Blade& blade : fan.blades()) {
    if (blade.Has(into) || other.Opposite(blade) != nullptr) continue;
    turn = std::max(turn, TurnCost(point, blade, into));
    if (turn == kInfinity) return kInfinity;
    folds = folds || FoldsTexture(blade, moves);
  }
  cost = std::max(cost, kDropWeight * SquaredDrop(point, fan, into, cost / kDropWeight));
  if (folds) cost += kFoldCost * SquaredLength(points_[into] - points_[point]);
  return cost + turn + TopologyCost(point, fan, into, other);
}

}  // namespace vix::lod
