#include "kernel/scene/ear_clipping.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vix {
namespace {

using Ear = std::array<Vec2, 3>;  // Counter-clockwise.

// A k-d tree over the corners that can lie inside an ear. Node n has the children 2n and 2n + 1.
class Blockers {
 public:
  explicit Blockers(std::vector<Vec2> points) : points_(std::move(points)) { Build(1, points_); }

  // Whether one lies in or on the ear, other than at its corners.
  bool Block(const Ear& ear) const { return Block(ear, 1, points_); }

 private:
  static constexpr size_t kLeafSize = 16;

  struct Rectangle {
    Vec2 low, high;

    static Rectangle Around(std::span<const Vec2> points) {
      const auto [left, right] = std::ranges::minmax(points, {}, &Vec2::x);
      const auto [bottom, top] = std::ranges::minmax(points, {}, &Vec2::y);
      return {{left.x, bottom.y}, {right.x, top.y}};
    }
  };

  // By separating axes. A rectangle may be a single point.
  static bool Meets(const Ear& ear, const Rectangle& box) {
    for (int i = 0; i < 3; ++i) {
      const Vec2 side = ear[(i + 1) % 3] - ear[i];
      const Vec2 innermost{side.y < 0 ? box.high.x : box.low.x, side.x > 0 ? box.high.y : box.low.y};
      if (!(Cross(side, innermost - ear[i]) >= 0)) return false;
    }
    const auto [low, high] = Rectangle::Around(ear);
    if (low.x > box.high.x || low.y > box.high.y || high.x < box.low.x || high.y < box.low.y) return false;
    return box.low != box.high || std::ranges::find(ear, box.low) == ear.end();
  }

  void Build(size_t node, std::span<Vec2> points) {
    if (points.size() <= kLeafSize) return;
    if (boxes_.size() <= node) boxes_.resize(node + 1);
    const auto [low, high] = boxes_[node] = Rectangle::Around(points);
    const size_t half = points.size() / 2;
    std::ranges::nth_element(points, points.begin() + half, {}, high.x - low.x > high.y - low.y ? &Vec2::x : &Vec2::y);
    Build(2 * node, points.first(half));
    Build(2 * node + 1, points.subspan(half));
  }

  bool Block(const Ear& ear, size_t node, std::span<const Vec2> points) const {
    if (points.size() <= kLeafSize) {
      return std::ranges::any_of(points, [&](const Vec2& point) { return Meets(ear, {point, point}); });
    }
    const size_t half = points.size() / 2;
    return Meets(ear, boxes_[node]) &&
           (Block(ear, 2 * node, points.first(half)) || Block(ear, 2 * node + 1, points.subspan(half)));
  }

  std::vector<Vec2> points_;
  std::vector<Rectangle> boxes_;
};

}  // namespace

void ClipEars(std::span<const Vec2> outline, int start, std::vector<std::array<int, 3>>& triangles) {
  const int count = static_cast<int>(outline.size());
  std::vector<int> previous(count), next(count);
  for (int i = 0; i < count; ++i) {
    next[i] = (i + 1) % count;
    previous[next[i]] = i;
  }
  const auto convex = [&](int i) {
    return Cross(outline[i] - outline[previous[i]], outline[next[i]] - outline[i]) > 0;
  };
  std::vector<Vec2> hollows;
  for (int i = 0; i < count; ++i) {
    if (!convex(i)) hollows.push_back(outline[i]);
  }
  const Blockers blockers(std::move(hollows));

  int left = count, remaining = 0;  // The second is any corner that is left.
  const auto clip = [&](int i) {
    triangles.push_back({start + previous[i], start + i, start + next[i]});
    next[previous[i]] = remaining = next[i];
    previous[next[i]] = previous[i];
    --left;
  };
  // A corner is tried again only when it has a new neighbour, and then last, which keeps ears small and quick to test.
  std::vector<int> queue(count), turn(count);
  std::iota(queue.begin(), queue.end(), 0);
  std::iota(turn.begin(), turn.end(), 0);
  for (int now = 0; now < queue.size() && left > 2; ++now) {
    const int i = queue[now];
    if (turn[i] != now || !convex(i) || blockers.Block({outline[previous[i]], outline[i], outline[next[i]]})) continue;
    clip(i);
    for (const int neighbour : {previous[i], next[i]}) {
      turn[neighbour] = static_cast<int>(queue.size());
      queue.push_back(neighbour);
    }
  }
  // An outline that crosses itself runs out of ears, and then any corner will do.
  while (left > 2) clip(next[remaining]);
}

}  // namespace vix
