#pragma once

#include "kernel/base/vec.h"

namespace vix {

// A weighted sum of squared distances to planes, p'Ap + 2 b'p + c (Garland and Heckbert 1997).
struct Quadric {
  Vec3 diagonal, off_diagonal;  // Of A: xx, yy, zz and yz, zx, xy.
  Vec3 b;
  double c = 0;

  // `n` has unit length.
  static Quadric OfPlane(const Vec3& point, const Vec3& n, double weight) {
    return OfLinear(n, -Dot(point, n), weight);
  }

  // The square of n . p + offset, for any `n`.
  static Quadric OfLinear(const Vec3& n, double offset, double weight) {
    return {weight * Vec3{n.x * n.x, n.y * n.y, n.z * n.z}, weight * Vec3{n.y * n.z, n.z * n.x, n.x * n.y},
            weight * offset * n, weight * offset * offset};
  }

  Quadric operator+(const Quadric& other) const {
    return {diagonal + other.diagonal, off_diagonal + other.off_diagonal, b + other.b, c + other.c};
  }

  double Weight() const { return diagonal.x + diagonal.y + diagonal.z; }

  double At(const Vec3& p) const {
    return Dot(diagonal, {p.x * p.x, p.y * p.y, p.z * p.z}) +
           2 * (Dot(off_diagonal, {p.y * p.z, p.z * p.x, p.x * p.y}) + Dot(b, p)) + c;
  }

  // The least point once a spring to `anchor` is added, whose stiffness is the given share of the weight.
  Vec3 LeastNear(const Vec3& anchor, double stiffness) const {
    const double spring = stiffness * Weight();
    const Vec3 x = {diagonal.x + spring, off_diagonal.z, off_diagonal.y};
    const Vec3 y = {off_diagonal.z, diagonal.y + spring, off_diagonal.x};
    const Vec3 z = {off_diagonal.y, off_diagonal.x, diagonal.z + spring};
    const Vec3 target = spring * anchor - b;
    const double determinant = Dot(x, Cross(y, z));
    if (determinant <= 0) return anchor;
    return (target.x * Cross(y, z) + target.y * Cross(z, x) + target.z * Cross(x, y)) / determinant;
  }
};

}  // namespace vix
