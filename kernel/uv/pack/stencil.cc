#include "kernel/uv/pack/stencil.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "kernel/base/buckets.h"
#include "kernel/uv/pack/plane.h"

namespace vix::packer {
namespace {

constexpr int kStepsPerPiece = 4;  // What a piece of a row costs, against one test of a run on a board.

// The points within `radius` of a segment that rises from `low` to `high`.
class Capsule {
 public:
  Capsule(Vec2 low, Vec2 high, double radius) : low_(low), high_(high), radius_(radius) {
    const Vec2 edge = high - low;
    if (edge.y <= 0) return;
    slope_ = edge.x / edge.y;
    right_ = (radius / Length(edge)) * Vec2{edge.y, -edge.x};
  }

  // How far it reaches to the right (side 1) or left (side -1) between two heights. It is convex, so that is at the
  // height nearest to its outermost end.
  double Reach(double side, double bottom, double top) const {
    const Vec2 outermost = side * high_.x > side * low_.x ? high_ : low_;
    const double y = std::clamp(outermost.y, bottom, top), foot = y - side * right_.y;
    if (foot > low_.y && foot < high_.y) return XAt(foot) + side * right_.x;
    const Vec2 end = low_.y == high_.y ? outermost : foot <= low_.y ? low_ : high_;
    return end.x + side * std::sqrt(std::max(0.0, Square(radius_) - Square(y - end.y)));
  }

  double XAt(double y) const { return low_.x + (y - low_.y) * slope_; }

 private:
  Vec2 low_, high_;
  double radius_;
  double slope_ = 0;
  Vec2 right_;
};

// What one edge covers of a row, and how the winding number on the row's middle line changes across it.
struct Piece {
  Run run;
  int winding = 0;
};

void CutEdge(Vec2 a, Vec2 b, double radius, int rows, std::vector<Piece>& pieces) {
  const int winding = a.y < b.y ? 1 : -1;
  if (winding < 0) std::swap(a, b);
  const Capsule capsule(a, b, radius);
  const int last = std::min(rows - 1, static_cast<int>(b.y + radius));
  for (int row = std::max(0, static_cast<int>(a.y - radius)); row <= last; ++row) {
    const int begin = static_cast<int>(capsule.Reach(-1, row, row + 1) * kTicks);
    const int end = static_cast<int>(capsule.Reach(1, row, row + 1) * kTicks) + 1;
    pieces.push_back({{row, begin, end}, a.y <= row + 0.5 && row + 0.5 < b.y ? winding : 0});
  }
}

// Between two pieces no edge enters the row, so all of its height there is inside the figure, or none.
std::vector<Run> Merge(const std::vector<Piece>& pieces, int rows) {
  Buckets in_row = Buckets::Sort(rows, pieces.size(), [&](int i) { return pieces[i].run.row; });
  std::vector<Run> runs;
  runs.reserve(2 * static_cast<size_t>(rows));
  for (int row = 0; row < rows; ++row) {
    std::ranges::sort(in_row[row], {}, [&](int i) { return pieces[i].run.begin; });
    int winding = 0, end = -1;
    for (const int i : in_row[row]) {
      const Piece& piece = pieces[i];
      if (winding == 0 && piece.run.begin > end) runs.push_back(piece.run);
      runs.back().end = end = std::max(end, piece.run.end);
      winding += piece.winding;
    }
  }
  return runs;
}

// The widest, the two ends, the middle, the quarters, and so on.
std::vector<Run> InTestingOrder(const std::vector<Run>& runs) {
  const size_t widest = std::ranges::max_element(runs, {}, &Run::width) - runs.begin(), last = runs.size() - 1;
  std::vector<Run> order;
  order.reserve(runs.size());
  order.push_back(runs[widest]);
  if (widest != 0) order.push_back(runs[0]);
  if (widest != last && last != 0) order.push_back(runs[last]);
  for (size_t stride = std::bit_floor(last); stride > 0; stride /= 2) {
    for (size_t i = stride; i < last; i += 2 * stride) {
      if (i != widest) order.push_back(runs[i]);
    }
  }
  return order;
}

}  // namespace

Stencil CutStencil(const Rim& rim, Vec2 axis, double padding, int64_t& steps) {
  Bounds bounds;
  for (const RimCorner& corner : rim) {
    for (const Vec2 p : {corner.point, rim[corner.next].point}) {
      bounds.Add(Turn(axis, p), padding + Length(axis) * corner.slack);
    }
  }
  Stencil stencil{.rows = std::max(1, static_cast<int>(std::ceil(bounds.Size().y))), .origin = -bounds.low};
  std::vector<Piece> pieces;
  pieces.reserve(2 * (rim.size() + stencil.rows));
  for (const RimCorner& corner : rim) {
    CutEdge(Turn(axis, corner.point) - bounds.low, Turn(axis, rim[corner.next].point) - bounds.low,
            padding + Length(axis) * corner.slack, stencil.rows, pieces);
  }
  steps += kStepsPerPiece * static_cast<int64_t>(pieces.size());
  stencil.runs = InTestingOrder(Merge(pieces, stencil.rows));
  stencil.width = std::ranges::max(stencil.runs, {}, &Run::end).end;
  return stencil;
}

}  // namespace vix::packer
