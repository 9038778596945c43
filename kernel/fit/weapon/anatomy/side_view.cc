#include "kernel/fit/weapon/anatomy/side_view.h"

#include <algorithm>
#include <cmath>

namespace vix::fit::anatomy {

Box BoundsAlong(const TriangleMesh& soup, const Axes& axes) {
  Box box;
  for (const auto& face : soup.faces) {
    for (const int vertex : face) {
      const Vec3& point = soup.positions[vertex];
      box.Add({Dot(point, axes.forward), Dot(point, axes.up), Dot(point, axes.side)});
    }
  }
  return box;
}

SideView::SideView(const TriangleMesh& soup, const Axes& axes, int cells) : axes_(axes) {
  const Box box = BoundsAlong(soup, axes);
  const Vec3 size = box.high - box.low, middle = box.Centre();
  centre_ = middle.x * axes.forward + middle.y * axes.up + middle.z * axes.side;
  // An odd number of cells each way, and not quite full, keeps a model's middle and its ends off the cells' borders,
  // where rounding would decide.
  cell_ = std::max(size.x, size.y) / (cells + 0.618);
  columns_ = 2 * Round(size.x / cell_ / 2) + 3;
  rows_ = 2 * Round(size.y / cell_ / 2) + 3;
  cells_.resize(static_cast<size_t>(columns_) * rows_);
  for (int face = 0; face < soup.faces.size(); ++face) {
    DrawTriangle({InCells(soup.Corner(face, 0)), InCells(soup.Corner(face, 1)), InCells(soup.Corner(face, 2))});
  }
  MeasureRoom();
}

Vec3 SideView::InCells(const Vec3& point) const {
  const Vec3 offset = (point - centre_) / cell_;
  return {Dot(offset, axes_.forward) + 0.5 * (columns_ - 1), Dot(offset, axes_.up) + 0.5 * (rows_ - 1),
          Dot(offset, axes_.side)};
}

void SideView::Mark(const Vec3& point) {
  Cell& cell = cells_[std::clamp(Round(point.x), 1, columns_ - 2) * rows_ + std::clamp(Round(point.y), 1, rows_ - 2)];
  const auto depth = static_cast<float>(point.z);
  const bool empty = cell.near > cell.far;
  cell.near = empty ? depth : std::min(cell.near, depth);
  cell.far = empty ? depth : std::max(cell.far, depth);
}

void SideView::DrawLine(const Vec3& from, const Vec3& to) {
  const int steps = 1 + static_cast<int>(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)));
  const Vec3 step = (to - from) / steps;
  for (int i = 0; i <= steps; ++i) Mark(from + i * step);
}

// With its edges, so that a face seen edge-on or thinner than a cell still shows.
void SideView::DrawTriangle(std::array<Vec3, 3> corners) {
  std::ranges::sort(corners, {}, &Vec3::x);
  const auto& [a, b, c] = corners;
  DrawLine(a, b);
  DrawLine(b, c);
  DrawLine(a, c);
  for (int x = static_cast<int>(a.x) + 1; x < c.x; ++x) {
    const auto cut = [x](const Vec3& from, const Vec3& to) { return Lerp(from, to, (x - from.x) / (to.x - from.x)); };
    DrawLine(cut(a, c), x < b.x ? cut(a, b) : cut(b, c));
  }
}

// Exact Euclidean distances, by columns and then by rows (Saito and Toriwaki 1994).
void SideView::MeasureRoom() {
  std::vector<int> upright(cells_.size());
  for (int x = 0; x < columns_; ++x) {
    for (const Run& run : Runs(x)) {
      for (int y = run.low; y <= run.high; ++y) upright[x * rows_ + y] = 1 + std::min(y - run.low, run.high - y);
    }
  }
  for (int x = 0; x < columns_; ++x) {
    for (int y = 0; y < rows_; ++y) {
      int least = upright[x * rows_ + y] * upright[x * rows_ + y];
      for (int step = 1; step * step < least; ++step) {
        const int rise = std::min(upright[(x - step) * rows_ + y], upright[(x + step) * rows_ + y]);
        least = std::min(least, step * step + rise * rise);
      }
      if (least > 0) cells_[x * rows_ + y].room = std::sqrt(static_cast<float>(least)) - 0.5F;
    }
  }
}

SideView SideView::Flipped(bool forward, bool up) const {
  SideView flipped = *this;
  if (forward) flipped.axes_.forward = -axes_.forward;
  if (up) flipped.axes_.up = -axes_.up;
  for (int x = 0; x < columns_; ++x) {
    for (int y = 0; y < rows_; ++y) {
      flipped.cells_[x * rows_ + y] = At(forward ? columns_ - 1 - x : x, up ? rows_ - 1 - y : y);
    }
  }
  return flipped;
}

std::vector<Run> SideView::Runs(int x) const {
  std::vector<Run> runs;
  for (int y = 1; y < rows_; ++y) {
    if (!Filled(x, y)) continue;
    if (!Filled(x, y - 1)) runs.push_back({y, y});
    runs.back().high = y;
  }
  return runs;
}

std::optional<Run> SideView::Extent(int x) const {
  const std::vector<Run> runs = Runs(x);
  if (runs.empty()) return std::nullopt;
  return Run{runs.front().low, runs.back().high};
}

double SideView::Lopsidedness() const {
  std::vector<float> middles;
  double thickness = 0;
  for (const Cell& cell : cells_) {
    if (cell.near > cell.far) continue;
    middles.push_back((cell.near + cell.far) / 2);
    thickness += cell.far - cell.near + 1;
  }
  std::ranges::sort(middles);
  double off = 0;
  for (const float middle : middles) off += std::abs(middle - middles[middles.size() / 2]);
  return off / thickness;
}

Vec2 SideView::Project(const Vec3& point) const {
  const Vec3 at = InCells(point);
  return {at.x, at.y};
}

Vec3 SideView::Lift(Vec2 at) const {
  const Cell& cell = At(Round(at.x), Round(at.y));
  return centre_ + cell_ * ((at.x - 0.5 * (columns_ - 1)) * axes_.forward + (at.y - 0.5 * (rows_ - 1)) * axes_.up +
                            0.5 * (cell.near + cell.far) * axes_.side);
}

}  // namespace vix::fit::anatomy
