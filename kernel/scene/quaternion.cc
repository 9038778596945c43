#include "kernel/scene/quaternion.h"

#include <cmath>

#include "kernel/base/portable_math.h"

namespace vix {

Quaternion Product(const Quaternion& a, const Quaternion& b) {
  const Vec3 u{a[0], a[1], a[2]}, v{b[0], b[1], b[2]}, axis = a[3] * v + b[3] * u + Cross(u, v);
  return {axis.x, axis.y, axis.z, a[3] * b[3] - Dot(u, v)};
}

Quaternion TurnAbout(int axis, double radians) {
  Quaternion turn{0, 0, 0, 1};
  if (radians == 0) return turn;
  turn[axis] = Sin(radians / 2);
  turn[3] = Cos(radians / 2);
  return turn;
}

// Shepperd's method: each row is the quaternion times four times one of its parts, and the largest loses least.
Quaternion TurnAbout(const Vec3& unit_axis, double radians) {
  const Vec3 axis = Sin(radians / 2) * unit_axis;
  return {axis.x, axis.y, axis.z, Cos(radians / 2)};
}

Quaternion TurnBetween(const Vec3& from, const Vec3& to) {
  const Vec3 normal = Cross(Normalized(from), Normalized(to));
  return TurnAbout(SquaredLength(normal) > 1e-24 ? Normalized(normal) : Perpendicular(from), Angle(from, to));
}

Vec3 Turned(const Quaternion& unit_turn, const Vec3& v) {
  const Vec3 axis{unit_turn[0], unit_turn[1], unit_turn[2]};
  return v + 2 * Cross(axis, Cross(axis, v) + unit_turn[3] * v);
}

Quaternion TurnTo(const Vec3& x, const Vec3& y, const Vec3& z) {
  const std::array<Quaternion, 4> rows = {{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                           {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                           {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                           {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  int best = 3;
  for (int i = 0; i < 3; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  Quaternion turn = rows[best];
  const double length = std::sqrt(Square(turn[0]) + Square(turn[1]) + Square(turn[2]) + Square(turn[3]));
  for (double& part : turn) part /= length;
  return turn;
}

}  // namespace vix
