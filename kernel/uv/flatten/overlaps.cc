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
    const auto [low, high] = std::minmax({Cross(to - from, p - from), Cross(to - from, q - from)});
    return low < 0 && high > 0;
  };
  return (parts(a, b, c, d) && parts(c, d, a, b)) ||
         std::min({SquaredGap(a, c, d), SquaredGap(b, c, d), SquaredGap(c, a, b), SquaredGap(d, a, b)}) < gap * gap;
}

bool Apart(const Box& a, const Box& b, double gap) {
  return a.low.x > b.high.x + gap || b.low.x > a.high.x + gap || a.low.y > b.high.y + gap || b.low.y > a.high.y + gap;
}

}  // namespace

BorderTree::BorderTree(const Patch& patch, const Borders& borders, double gap) : patch_(patch), gap_(gap) {
  for (const std::vector<int>& loop : borders) edges_.insert(edges_.end(), loop.begin(), loop.end());
  const size_t leaves = std::bit_ceil(edges_.size());
  boxes_.resize(2 * leaves);
  for (size_t i = 0; i < edges_.size(); ++i) boxes_[leaves + i] = BoxOf(edges_[i]);
  for (size_t node = leaves - 1; node > 0; --node) {
    const Box &left = boxes_[2 * node], &right = boxes_[2 * node + 1];
    boxes_[node] = {Min(left.low, right.low), Max(left.high, right.high)};
  }
}

Box BorderTree::BoxOf(int edge) const {
  Box box;
  for (const int end : {patch_.Tail(edge), patch_.Head(edge)}) box.Add({patch_.map[end].x, patch_.map[end].y, 0});
  return box;
}

bool BorderTree::EdgesMeet(int first, int second) const {
  const int a = patch_.Tail(first), b = patch_.Head(first), c = patch_.Tail(second), d = patch_.Head(second);
  return a != c && a != d && b != c && b != d && Meet(patch_.map[a], patch_.map[b], patch_.map[c], patch_.map[d], gap_);
}

void BorderTree::Search(size_t node, int edge, const Box& box, std::vector<Crossing>& found) const {
  if (Apart(boxes_[node], box, gap_)) return;
  const size_t leaves = boxes_.size() / 2;
  if (node < leaves) {
    for (const size_t child : {2 * node, 2 * node + 1}) Search(child, edge, box, found);
  } else if (EdgesMeet(edge, edges_[node - leaves])) {
    found.push_back({edge, edges_[node - leaves]});
  }
}

bool BorderTree::Meets(int edge) const {
  std::vector<Crossing> found;
  Search(1, edge, BoxOf(edge), found);
  return !found.empty();
}

std::vector<Crossing> BorderTree::Crossings() const {
  std::vector<Crossing> found;
  for (const int edge : edges_) {
    if (found.size() < kMostCrossings) Search(1, edge, BoxOf(edge), found);
  }
  return found;
}

double EnclosedArea(const Patch& patch, std::span<const int> loop) {
  const Vec2 origin = patch.map[patch.Tail(loop.front())];
  double area = 0;
  for (const int edge : loop)
    area += Cross(patch.map[patch.Tail(edge)] - origin, patch.map[patch.Head(edge)] - origin) / 2;
  return area;
}

}  // namespace vix::charting
