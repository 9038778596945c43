// A weapon seen from its side, as a small picture with depth. Whatever its mesh is like (open, doubled, or a heap of
// parts that overlap), the picture is one solid, and all that follows costs the same at any number of triangles.
#pragma once

#include <optional>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix::fit::anatomy {

// Unit vectors at right angles, of either handedness.
struct Axes {
  Vec3 forward, up, side;
};

// The solid cells of a column, from `low` to `high`.
struct Run {
  int low = 0, high = 0;

  int Height() const { return high - low + 1; }
  double Middle() const { return 0.5 * (low + high); }
};

// Places and lengths are in cells: x runs forward and y up, and the cells at the border are empty.
class SideView {
 public:
  // Enough to show the hole in a long rifle's trigger guard.
  static constexpr int kCells = 300;

  SideView(const TriangleMesh& soup, const Axes& axes, int cells = kCells);

  // The same picture with forward, up or both reversed.
  SideView Flipped(bool forward, bool up) const;

  const Axes& Frame() const { return axes_; }
  int Columns() const { return columns_; }
  int Rows() const { return rows_; }
  int Last() const { return columns_ - 2; }  // The weapon fills the columns from 1 to this.
  double Span() const { return columns_ - 2; }

  bool Filled(int x, int y) const { return At(x, y).near <= At(x, y).far; }
  double Thickness(int x, int y) const { return Filled(x, y) ? At(x, y).far - At(x, y).near : 0; }
  double Thickness(Vec2 at) const { return Thickness(Round(at.x), Round(at.y)); }
  // The radius of the largest disc about the point that the outline holds.
  double Room(Vec2 at) const { return At(Round(at.x), Round(at.y)).room; }
  std::vector<Run> Runs(int x) const;  // From the bottom up.
  std::optional<Run> Extent(int x) const;

  // How far the two flanks are from mirroring each other, as a share of the thickness.
  double Lopsidedness() const;

  Vec2 Project(const Vec3& point) const;
  Vec3 Lift(Vec2 at) const;  // Midway between the flanks.
  Vec3 Direction(Vec2 way) const { return Normalized(way.x * axes_.forward + way.y * axes_.up); }

  static int Round(double value) { return static_cast<int>(std::floor(value + 0.5)); }

 private:
  struct Cell {
    float near = 1, far = -1;  // Along the side axis.
    float room = 0;
  };

  const Cell& At(int x, int y) const {
    return cells_[std::clamp(x, 0, columns_ - 1) * rows_ + std::clamp(y, 0, rows_ - 1)];
  }
  Vec3 InCells(const Vec3& point) const;
  void Mark(const Vec3& point);
  void DrawLine(const Vec3& from, const Vec3& to);
  void DrawTriangle(std::array<Vec3, 3> corners);
  void MeasureRoom();

  Axes axes_;
  Vec3 centre_;
  double cell_ = 0;
  int columns_ = 0, rows_ = 0;
  std::vector<Cell> cells_;
};

// The box of the faces' corners, along forward, up and side.
Box BoundsAlong(const TriangleMesh& soup, const Axes& axes);

}  // namespace vix::fit::anatomy
