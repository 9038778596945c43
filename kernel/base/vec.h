// Small vectors for the kernel's headers. Eigen stays inside the source files that solve systems.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace vix {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr double Square(double x) { return x * x; }

// The nearest number from 0 to 1, and 0 for NaN.
constexpr double Fraction(double x) { return x > 0 ? std::min(x, 1.0) : 0; }

struct Vec2 {
  double x = 0, y = 0;

  constexpr double& operator[](int axis) { return axis == 0 ? x : y; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : y; }
  friend constexpr bool operator==(const Vec2&, const Vec2&) = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
constexpr Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
constexpr Vec2 operator/(Vec2 a, double s) { return {a.x / s, a.y / s}; }
constexpr Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
constexpr Vec2& operator-=(Vec2& a, Vec2 b) { return a = a - b; }
constexpr double Dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double Cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr double SquaredLength(Vec2 a) { return Dot(a, a); }
inline double Length(Vec2 a) { return std::sqrt(Dot(a, a)); }

struct Vec3 {
  double x = 0, y = 0, z = 0;

  constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

template <typename Number>
constexpr Vec3 VectorAt(const Number* first) {
  return {first[0], first[1], first[2]};
}

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(double s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr Vec3 operator/(const Vec3& a, double s) { return (1 / s) * a; }
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }
constexpr double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr Vec3 Min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Vec3 Max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
constexpr Vec3 Lerp(const Vec3& a, const Vec3& b, double t) { return a + t * (b - a); }
constexpr double SquaredLength(const Vec3& a) { return Dot(a, a); }
inline double Length(const Vec3& a) { return std::sqrt(Dot(a, a)); }
inline double Distance(const Vec3& a, const Vec3& b) { return Length(a - b); }

// The zero vector stays zero.
inline Vec3 Normalized(const Vec3& a) {
  const double length = Length(a);
  return length > 0 ? a / length : a;
}

// Some unit vector at right angles to `a`.
inline Vec3 Perpendicular(const Vec3& a) {
  return Normalized(std::abs(a.x) > std::abs(a.z) ? Vec3{-a.y, a.x, 0} : Vec3{0, -a.z, a.y});
}

// The triangle's normal, with its area as the length.
constexpr Vec3 AreaVector(const Vec3& a, const Vec3& b, const Vec3& c) { return 0.5 * Cross(b - a, c - a); }

// An axis-aligned box, empty until a point is added.
struct Box {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  constexpr void Add(const Vec3& point) {
    low = Min(low, point);
    high = Max(high, point);
  }
  constexpr bool Empty() const { return low.x > high.x; }
  constexpr Vec3 Centre() const { return 0.5 * (low + high); }
  double Diagonal() const { return Empty() ? 0 : Distance(low, high); }
};

}  // namespace vix
