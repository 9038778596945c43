#include "kernel/uv/pack/figure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace vix::packer {
namespace {

using Loop = std::vector<Vec2>;
using Segment = std::array<Vec2, 2>;

constexpr int kLongestChain = 256;  // Simplifying a chain takes quadratic time at worst.
constexpr double kMostCrossings = 500'000;
constexpr int kMostRestingEdges = 64;  // Of the hull's longest edges, tried as the side of the least box.

// An island past either limit is a heap of folds or of loose triangles. Its hull stands for it, at a bounded cost.
constexpr double kMostTangle = 100;
constexpr size_t kMostLoops = 10'000;

bool Before(Vec2 a, Vec2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
bool SegmentBefore(const Segment& a, const Segment& b) {
  return a[0] == b[0] ? Before(a[1], b[1]) : Before(a[0], b[0]);
}

// With every triangle counter-clockwise, inner edges cancel, and what is left winds around exactly the covered points.
// A triangle with no area winds around nothing, so it is kept as a needle.
std::vector<Segment> OpenEdges(const Island& island, std::vector<Segment>& needles) {
  absl::flat_hash_map<std::array<double, 4>, int> uses;
  const auto use = [&](Vec2 a, Vec2 b, int count) {
    const auto entry = uses.try_emplace({a.x, a.y, b.x, b.y}, 0).first;
    if ((entry->second += count) == 0) uses.erase(entry);
  };
  for (std::array<Vec2, 3> t : island.triangles) {
    std::ranges::sort(t, Before);
    const double area = Cross(t[1] - t[0], t[2] - t[0]);
    if (area == 0) {
      needles.push_back({t[0], t[2]});
      continue;
    }
    const int sign = area > 0 ? 1 : -1;
    use(t[0], t[1], sign);
    use(t[1], t[2], sign);
    use(t[0], t[2], -sign);
  }
  std::vector<Segment> edges;
  for (const auto& [ends, count] : uses) {
    const Vec2 a{ends[0], ends[1]}, b{ends[2], ends[3]};
    edges.insert(edges.end(), std::abs(count), count > 0 ? Segment{a, b} : Segment{b, a});
  }
  std::ranges::sort(edges, SegmentBefore);
  return edges;
}

// As many edges leave each point as reach it, so a walk can only end where it began.
std::vector<Loop> Chain(std::span<const Segment> edges) {
  std::vector<int> taken(edges.size());  // At the first edge from a point: how many from there are used.
  const auto take = [&](Vec2 from) {
    const auto first = std::ranges::lower_bound(edges, from, Before, [](const Segment& s) { return s[0]; });
    const size_t group = first - edges.begin(), edge = group + taken[group];
    if (edge == edges.size() || edges[edge][0] != from) return -1;
    ++taken[group];
    return static_cast<int>(edge);
  };
  std::vector<Loop> loops;
  for (const Segment& start : edges) {
    Loop loop;
    for (int edge = take(start[0]); edge >= 0; edge = take(edges[edge][1])) {
      loop.push_back(edges[edge][0]);
      if (edges[edge][1] == start[0]) break;
    }
    if (!loop.empty()) loops.push_back(std::move(loop));
  }
  return loops;
}

std::vector<Loop> TraceLoops(const Island& island) {
  std::vector<Segment> needles;
  std::vector<Loop> loops = Chain(OpenEdges(island, needles));
  std::ranges::sort(needles, SegmentBefore);
  needles.erase(std::unique(needles.begin(), needles.end()), needles.end());
  for (const Segment& needle : needles) loops.push_back({needle[0], needle[1]});
  if (loops.empty()) loops.push_back({Vec2{}});
  return loops;
}

// Andrew's monotone chain.
Loop ConvexHull(std::span<const Loop> loops) {
  Loop points, hull;
  for (const Loop& loop : loops) points.insert(points.end(), loop.begin(), loop.end());
  std::ranges::sort(points, Before);
  if (points.front() == points.back()) return {points.front()};
  for (int side = 0; side < 2; ++side) {
    const size_t floor = hull.size() + 1;
    for (const Vec2 p : points) {
      while (hull.size() > floor && Cross(hull.back() - hull[hull.size() - 2], p - hull.back()) <= 0) hull.pop_back();
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

Vec2 LeastBoxAxis(const Figure& figure) {
  Loop edges;
  for (size_t i = 0; i < figure.hull.size(); ++i) {
    edges.push_back(figure.hull[(i + 1) % figure.hull.size()] - figure.hull[i]);
  }
  std::ranges::stable_sort(edges, std::greater(), [](Vec2 edge) { return SquaredLength(edge); });
  if (edges.size() > kMostRestingEdges) edges.resize(kMostRestingEdges);
  const auto box_area = [&](Vec2 axis) {
    const Vec2 size = figure.BoundsAt(axis).Size();
    return size.x * size.y;
  };
  Vec2 best{1, 0};
  double least = box_area(best);
  for (const Vec2 edge : edges) {
    if (Length(edge) == 0) continue;
    const Vec2 axis = Vec2{edge.x, -edge.y} / Length(edge);
    if (const double area = box_area(axis); area < least) {
      least = area;
      best = axis;
    }
  }
  return best;
}

void Weigh(const Island& island, Figure& figure) {
  const Vec2 base = figure.loops[0][0];
  Vec2 moment;
  for (const auto& [a, b, c] : island.triangles) {
    const double area = std::abs(Cross(b - a, c - a)) / 2;
    figure.area += area;
    moment += (area / 3) * ((a - base) + (b - base) + (c - base));
  }
  figure.origin = figure.area > 0 ? base + moment / figure.area : base;
}

double Perimeter(const Loop& loop) {
  double length = 0;
  for (size_t i = 0; i < loop.size(); ++i) length += Length(loop[(i + 1) % loop.size()] - loop[i]);
  return length;
}

// How many times as long as the hull the loops are: about half the edges that a line across the figure meets.
double Tangle(const Figure& figure) {
  double length = 0;
  for (const Loop& loop : figure.loops) length += Perimeter(loop);
  return length > 0 ? length / Perimeter(figure.hull) : 1;
}

// The covered area over the triangles' area, sampled on level lines. It is exactly 1 when nothing overlaps.
double ShareSeen(const Figure& figure, double tangle) {
  if (figure.area == 0 || (figure.loops.size() == 1 && figure.loops[0].size() <= 4)) return 1;
  const Bounds bounds = figure.BoundsAt({1, 0});
  const double wanted = std::min(8 * static_cast<double>(figure.hull.size()), kMostCrossings / tangle);
  const int lines = static_cast<int>(std::clamp(wanted, 4.0, 256.0));
  const auto level = [&](Vec2 p) { return (p.y - bounds.low.y) / bounds.Size().y * lines - 0.5; };
  std::vector<std::tuple<int, double, int>> crossings;  // Line, x and change of winding.
  for (const Loop& loop : figure.loops) {
    for (size_t i = 0; i < loop.size() && bounds.Size().y > 0; ++i) {
      const Vec2 a = loop[i], b = loop[(i + 1) % loop.size()];
      const double from = level(a), to = level(b);
      for (int line = static_cast<int>(std::ceil(std::min(from, to))); line < std::max(from, to); ++line) {
        crossings.emplace_back(line, a.x + (b.x - a.x) * (line - from) / (to - from), to < from ? 1 : -1);
      }
    }
  }
  std::ranges::sort(crossings);
  double seen = 0, all = 0, last_x = 0;
  int winding = 0;
  for (const auto& [line, x, change] : crossings) {
    seen += std::min(winding, 1) * (x - last_x);
    all += winding * (x - last_x);
    winding += change;
    last_x = x;
  }
  return seen > 0 ? seen / all : 1;
}

// Appends the corners that stand for loop[first] up to, but not including, loop[last].
void SimplifyChain(const Loop& loop, int first, int last, double tolerance, Rim& rim) {
  const Vec2 a = loop[first], b = loop[last % loop.size()];
  int farthest = first;
  double most = 0;
  for (int i = first + 1; i < last; ++i) {
    if (const double distance = SquaredLength(FromSegment(a, b, loop[i])); distance > most) {
      most = distance;
      farthest = i;
    }
  }
  if (most <= Square(tolerance)) {
    rim.push_back({.point = a, .next = static_cast<int>(rim.size()) + 1, .slack = std::sqrt(most)});
    return;
  }
  SimplifyChain(loop, first, farthest, tolerance, rim);
  SimplifyChain(loop, farthest, last, tolerance, rim);
}

}  // namespace

Bounds Figure::BoundsAt(Vec2 axis) const {
  Bounds bounds;
  for (const Vec2 p : hull) bounds.Add(Turn(axis, p));
  return bounds;
}

Figure TraceFigure(const Island& island, Turning turning) {
  Figure figure{.loops = TraceLoops(island)};
  Weigh(island, figure);
  for (Loop& loop : figure.loops) {
    for (Vec2& p : loop) p -= figure.origin;
  }
  figure.hull = ConvexHull(figure.loops);
  for (const Vec2 p : figure.hull) figure.radius = std::max(figure.radius, Length(p));
  const double tangle = Tangle(figure);
  figure.area *= ShareSeen(figure, tangle);
  if (tangle > kMostTangle || figure.loops.size() > kMostLoops) figure.loops = {figure.hull};
  if (turning == Turning::kAny) figure.rest_axis = LeastBoxAxis(figure);
  figure.size = figure.BoundsAt(figure.rest_axis).Size();
  if (turning != Turning::kFixed && figure.size.y > figure.size.x) {
    figure.rest_axis = QuarterTurn(figure.rest_axis);
    std::swap(figure.size.x, figure.size.y);
  }
  return figure;
}

Rim SimplifyRim(const Figure& figure, double tolerance) {
  Rim rim;
  for (const Loop& loop : figure.loops) {
    const int start = static_cast<int>(rim.size()), count = static_cast<int>(loop.size());
    for (int first = 0; first < count; first += kLongestChain) {
      SimplifyChain(loop, first, std::min(first + kLongestChain, count), tolerance, rim);
    }
    rim.back().next = start;
  }
  return rim;
}

}  // namespace vix::packer
