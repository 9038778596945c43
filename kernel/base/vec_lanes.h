// As many Vec3 at once as a vector has lanes. With doubles, each operation rounds just as that of vec.h does.
#pragma once

#include <algorithm>

#include "kernel/base/lanes.h"
#include "kernel/base/vec.h"

namespace vix::lanes {

template <typename Vector>
struct Vec3s {
  Vector x{}, y{}, z{};

  static Vec3s All(const Vec3& a) { return {Every<Vector>(a.x), Every<Vector>(a.y), Every<Vector>(a.z)}; }

  // From triples of numbers. The last one fills the lanes past their end.
  template <typename Triples>
  static Vec3s From(const Triples& triples, size_t first) {
    static_assert(kCount<Vector> == 4);
    const auto at = [&](size_t lane) -> auto& { return triples[std::min(first + lane, triples.size() - 1)]; };
    const auto axis = [&](int i) { return Vector{at(0)[i], at(1)[i], at(2)[i], at(3)[i]}; };
    return {axis(0), axis(1), axis(2)};
  }

  Vec3 operator[](size_t lane) const { return {x[lane], y[lane], z[lane]}; }

  void Set(size_t lane, const Vec3& a) {
    x[lane] = static_cast<ScalarOf<Vector>>(a.x);
    y[lane] = static_cast<ScalarOf<Vector>>(a.y);
    z[lane] = static_cast<ScalarOf<Vector>>(a.z);
  }

  friend Vec3s operator+(const Vec3s& a, const Vec3s& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3s operator-(const Vec3s& a, const Vec3s& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3s operator*(const Vector& s, const Vec3s& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Vector Dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vec3s Cross(const Vec3s& a, const Vec3s& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend Vector Length(const Vec3s& a) { return Root(Dot(a, a)); }
  friend Vec3 Total(const Vec3s& a) { return {Total(a.x), Total(a.y), Total(a.z)}; }

  template <typename Mask>
  friend Vec3s Choose(const Mask& mask, const Vec3s& a, const Vec3s& b) {
    return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
  }

  friend Vec3s Normalized(const Vec3s& a) {
    const Vector length = Length(a);
    return (1 / (length > 0 ? length : Every<Vector>(1))) * a;
  }
};

}  // namespace vix::lanes
