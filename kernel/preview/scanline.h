// Scan conversion. Two triangles compute a shared edge from the same numbers in the same order, so each sample belongs
// to exactly one of them.
#pragma once

#include <algorithm>
#include <utility>

#include "kernel/base/vec.h"

namespace vix {

// The first whole number from x on, kept within [low, high]. `low` is not negative. Not-a-number gives `low`.
inline int CeilingWithin(double x, int low, int high) {
  const double bounded = std::min<double>(std::max<double>(low, x), high);
  const int whole = static_cast<int>(bounded);
  return whole + (whole < bounded ? 1 : 0);
}

// Samples lie at y = row and x = column + shift(row). For each row in [top, bottom) that the triangle crosses, calls
// visit(row, begin, end, depth at column `begin`, depth added by each column), with columns within [0, columns).
template <typename Shift, typename Visit>
void ScanTriangle(const Vec3* a, const Vec3* b, const Vec3* c, int top, int bottom, int columns, const Shift& shift,
                  const Visit& visit) {
  if (b->y < a->y) std::swap(a, b);
  if (c->y < b->y) std::swap(b, c);
  if (b->y < a->y) std::swap(a, b);
  const int first = CeilingWithin(a->y, top, bottom), last = CeilingWithin(c->y, top, bottom);
  if (first == last) return;
  const Vec3 normal = Cross(*b - *a, *c - *a);
  if (normal.z == 0) return;
  const double per_column = -normal.x / normal.z, per_row = -normal.y / normal.z;
  const double long_slope = (c->x - a->x) / (c->y - a->y);
  const auto scan = [&](const Vec3& from, const Vec3& to, int begin_row, int end_row) {
    if (begin_row == end_row) return;
    const double slope = (to.x - from.x) / (to.y - from.y);
    for (int row = begin_row; row < end_row; ++row) {
      const double one = a->x + (row - a->y) * long_slope, other = from.x + (row - from.y) * slope, by = shift(row);
      const int begin = CeilingWithin(std::min(one, other) - by, 0, columns);
      const int end = CeilingWithin(std::max(one, other) - by, 0, columns);
      visit(row, begin, end, a->z + (begin + by - a->x) * per_column + (row - a->y) * per_row, per_column);
    }
  };
  const int middle = CeilingWithin(b->y, first, last);
  scan(*a, *b, first, middle);
  scan(*b, *c, middle, last);
}

}  // namespace vix
