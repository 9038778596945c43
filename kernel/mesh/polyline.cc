#include "kernel/mesh/polyline.h"

#include <array>
#include <map>
#include <set>

namespace vix {
namespace {

constexpr int kStepsPerSpan = 16;  // A circle through four points then turns by under 10 degrees at a step.

// From p[1] to just before p[2], by Barry and Goldman's pyramid.
void AppendSpan(const std::array<Vec3, 4>& p, Polyline& curve) {
  std::array<double, 4> knots{};
  for (int i = 1; i < 4; ++i) knots[i] = knots[i - 1] + std::sqrt(Distance(p[i - 1], p[i]));
  curve.push_back(p[1]);
  for (int step = 1; step < kStepsPerSpan; ++step) {
    const double t = knots[1] + (knots[2] - knots[1]) * step / kStepsPerSpan;
    const auto blend = [&](const Vec3& a, const Vec3& b, int from, int to) {
      return Lerp(a, b, (t - knots[from]) / (knots[to] - knots[from]));
    };
    const Vec3 a = blend(p[0], p[1], 0, 1), b = blend(p[1], p[2], 1, 2), c = blend(p[2], p[3], 2, 3);
    curve.push_back(blend(blend(a, b, 0, 2), blend(b, c, 1, 3), 1, 2));
  }
}

}  // namespace

Polyline SmoothThrough(const Polyline& points) {
  // A closed curve runs on round itself, and an open one straight on.
  const bool closed = points.front() == points.back();
  const Vec3 &second = points[1], &last_but_one = points[points.size() - 2];
  Polyline padded = {closed ? last_but_one : 2 * points.front() - second};
  padded.insert(padded.end(), points.begin(), points.end());
  padded.push_back(closed ? second : 2 * points.back() - last_but_one);

  Polyline curve;
  for (size_t i = 3; i < padded.size(); ++i)
    AppendSpan({padded[i - 3], padded[i - 2], padded[i - 1], padded[i]}, curve);
  curve.push_back(points.back());
  return curve;
}

std::vector<Polyline> JoinSegments(std::span<const Segment> segments) {
  using Point = std::array<double, 3>;  // Ordered, so the result does not depend on the order of the segments.
  std::map<Point, std::set<Point>> unwalked;
  for (const auto& [from, to] : segments) {
    if (from == to) continue;
    const Point a = {from.x, from.y, from.z}, b = {to.x, to.y, to.z};
    unwalked[a].insert(b);
    unwalked[b].insert(a);
  }
  std::set<Point> ends;
  for (const auto& [point, neighbours] : unwalked) {
    if (neighbours.size() != 2) ends.insert(point);
  }

  std::vector<Polyline> polylines;
  const auto walk_from = [&](Point at) {
    Polyline& polyline = polylines.emplace_back(1, Vec3{at[0], at[1], at[2]});
    do {
      const Point next = unwalked[at].extract(unwalked[at].begin()).value();
      unwalked[next].erase(at);
      at = next;
      polyline.push_back({at[0], at[1], at[2]});
    } while (!ends.contains(at) && !unwalked[at].empty());
  };
  for (const Point& end : ends) {
    while (!unwalked[end].empty()) walk_from(end);
  }
  // Only loops are left.
  for (const auto& [point, neighbours] : unwalked) {
    if (!neighbours.empty()) walk_from(point);
  }
  return polylines;
}

}  // namespace vix
