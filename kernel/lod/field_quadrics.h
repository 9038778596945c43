// Quadrics that measure how far values stray from those interpolated over the original triangles (Hoppe 1999).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/lod/surface.h"
#include "kernel/mesh/quadric.h"

namespace vix::lod {

// For each row of a field, the sum over triangles and channels of weight * (gradient . p + offset - value)^2.
class FieldQuadrics {
 public:
  FieldQuadrics(const Field& field, size_t rows) : field_(field), sums_(rows), slopes_(rows * field.width) {}

  // Gives each of the triangle's rows a third of its area.
  void AddTriangle(const Triangle& rows, const std::array<Vec3, 3>& corners) {
    // A sliver's gradient across itself is mostly rounding error, and would swamp its neighbours'.
    constexpr double kLeastSquaredSine = 1e-5;
    const Vec3 u = corners[1] - corners[0], v = corners[2] - corners[0], normal = Cross(u, v);
    const double squared = SquaredLength(normal), weight = std::sqrt(squared) / 6;
    const bool sliver = squared <= kLeastSquaredSine * Square(SquaredLength(u) + SquaredLength(v));
    const Vec3 along_u = sliver ? Vec3{} : Cross(v, normal) / squared,
               along_v = sliver ? Vec3{} : Cross(normal, u) / squared;
    Quadric sum;
    for (int k = 0; k < field_.width; ++k) {
      const double a = field_[rows[0]][k], b = field_[rows[1]][k], c = field_[rows[2]][k];
      const Vec3 gradient = (b - a) * along_u + (c - a) * along_v;
      const double offset = sliver ? (a + b + c) / 3 : a - Dot(gradient, corners[0]);
      sum = sum + Quadric::OfLinear(gradient, offset, weight);
      for (const size_t row : rows) slopes_[row * field_.width + k].Add({weight * gradient, weight * offset});
    }
    for (const int row : rows) sums_[row].Add({sum, weight});
  }

  // Adds a term in the position alone.
  void Add(int row, const Quadric& quadric) { sums_[row].quadric = sums_[row].quadric + quadric; }

  void Merge(size_t from, size_t into) {
    sums_[into].Add(sums_[from]);
    for (int k = 0; k < field_.width; ++k) slopes_[into * field_.width + k].Add(slopes_[from * field_.width + k]);
  }

  double Area(int row) const { return sums_[row].area; }

  // The error of the row's triangles if it moves to `p` and takes the values of the row `as`.
  double At(size_t row, const Vec3& p, int as) const {
    double error = sums_[row].quadric.At(p);
    for (int k = 0; k < field_.width; ++k) {
      const Slope& slope = slopes_[row * field_.width + k];
      const double value = field_[as][k];
      error += value * (value * sums_[row].area - 2 * (Dot(slope.gradient, p) + slope.offset));
    }
    return std::max(0.0, error);
  }

 private:
  struct Sum {
    Quadric quadric;
    double area = 0;

    void Add(const Sum& other) { *this = {quadric + other.quadric, area + other.area}; }
  };

  struct Slope {
    Vec3 gradient;
    double offset = 0;

    void Add(const Slope& other) { *this = {gradient + other.gradient, offset + other.offset}; }
  };

  const Field& field_;
  std::vector<Sum> sums_;
  std::vector<Slope> slopes_;
};

}  // namespace vix::lod
