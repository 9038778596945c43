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
