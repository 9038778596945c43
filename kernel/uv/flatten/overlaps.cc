#include "kernel/uv/flatten/overlaps.h"

#include <algorithm>
#include <bit>

namespace vix::charting {
namespace {

constexpr int kMostCrossings = 4096;

double SquaredGap(Vec2 point, Vec2 a, Vec2 b) {
  const double length = SquaredLength(b - a);
  const double along = length > 0 ? std::clamp(Dot(point - a, b - a) / length, 0.0, 1.0) : 0;
  return SquaredLength(point - a - along * (b - a));
}

bool Meet(Vec2 a, Vec2 b, Vec2 c, Vec2 d, double gap) {
  const auto parts = [](Vec2 from, Vec2 to, Vec2 p, Vec2 q) {
    return (Cross(to - from, p - from) > 0) != (Cross(to - from, q - from) > 0);
  };
  return (parts(a, b, c, d) && parts(c, d, a, b)) ||
         std::min({SquaredGap(a, c, d), SquaredGap(b, c, d), SquaredGap(c, a, b), SquaredGap(d, a, b)}) < gap * gap;
}

bool Apart(const Box& a, const Box& b, double gap) {
  return a.low.x > b.high.x + gap || b.low.x > a.high.x + gap || a.low.y > b.high.y + gap || b.low.y > a.high.y + gap;
}

// A binary heap of boxes over the edges, whose order along the border keeps neighbours together.
std::vector<Box> BoxHeap(const Patch& patch, const std::vector<int>& edges) {
  const size_t leaves = std::bit_ceil(edges.size());
  std::vector<Box> boxes(2 * leaves);
  for (size_t i = 0; i < edges.size(); ++i) {
    for (const int end : {patch.Tail(edges[i]), patch.Head(edges[i])}) {
      boxes[leaves + i].Add({patch.map[end].x, patch.map[end].y, 0});
    }
  }
  for (size_t node = leaves - 1; node > 0; --node) {
    const Box &left = boxes[2 * node], &right = boxes[2 * node + 1];
    boxes[node] = {Min(left.low, right.low), Max(left.high, right.high)};
  }
  return boxes;
}

}  // namespace

std::vector<Crossing> FindCrossings(const Patch& patch, const Borders& borders, double gap) {
  std::vector<int> edges;
  for (const std::vector<int>& loop : borders) edges.insert(edges.end(), loop.begin(), loop.end());
  const std::vector<Box> boxes = BoxHeap(patch, edges);
  const size_t leaves = boxes.size() / 2;
  std::vector<Crossing> crossings;
  std::vector<std::array<size_t, 2>> pairs = {{1, 1}};
  while (!pairs.empty() && crossings.size() < kMostCrossings) {
    const auto [i, j] = pairs.back();
    pairs.pop_back();
    if (i > j || Apart(boxes[i], boxes[j], gap)) continue;
    if (i < leaves) {
      for (const size_t child : {0, 1, 2, 3}) pairs.push_back({2 * i + child / 2, 2 * j + child % 2});
      continue;
    }
    const int first = edges[i - leaves], second = edges[j - leaves];
    const int a = patch.Tail(first), b = patch.Head(first), c = patch.Tail(second), d = patch.Head(second);
    if (a == c || a == d || b == c) continue;
    if (Meet(patch.map[a], patch.map[b], patch.map[c], patch.map[d], gap)) crossings.push_back({first, second});
  }
  return crossings;
}

double EnclosedArea(const Patch& patch, std::span<const int> loop) {
  const Vec2 origin = patch.map[patch.Tail(loop.front())];
  double area = 0;
  for (const int edge : loop)
    area += Cross(patch.map[patch.Tail(edge)] - origin, patch.map[patch.Head(edge)] - origin) / 2;
  return area;
}

}  // namespace vix::charting
