#include "worker/formats/gltf/decompose.h"

#include <algorithm>
#include <utility>

namespace vix::gltf {
namespace {

using Columns = std::array<Vec3, 3>;

constexpr Columns kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// The largest cosine between two columns.
double Shear(const Columns& columns) {
  double shear = 0;
  for (int i = 0; i < 3; ++i) {
    shear = std::max(shear, std::abs(Dot(Normalized(columns[i]), Normalized(columns[(i + 1) % 3]))));
  }
  return shear;
}

// Shepperd's method: the largest of the four components is found first, and divides the others.
std::array<double, 4> Quaternion(const Columns& m) {
  const double x = m[1].z - m[2].y, y = m[2].x - m[0].z, z = m[0].y - m[1].x;
  const double xy = m[0].y + m[1].x, yz = m[1].z + m[2].y, zx = m[2].x + m[0].z;
  const std::array<std::array<double, 4>, 4> products{{{1 + m[0].x - m[1].y - m[2].z, xy, zx, x},
                                                       {xy, 1 - m[0].x + m[1].y - m[2].z, yz, y},
                                                       {zx, yz, 1 - m[0].x - m[1].y + m[2].z, z},
                                                       {x, y, z, 1 + m[0].x + m[1].y + m[2].z}}};
  int largest = 3;
  for (int i = 0; i < 3; ++i) {
    if (products[i][i] > products[largest][largest]) largest = i;
  }
  std::array<double, 4> q = products[largest];
  const double length = std::sqrt(Square(q[0]) + Square(q[1]) + Square(q[2]) + Square(q[3]));
  for (double& component : q) component /= length;
  return q;
}

// Hestenes' one-sided Jacobi method. Makes the columns perpendicular by multiplying with a rotation, which it returns.
Columns Orthogonalise(Columns& columns) {
  constexpr int kSweeps = 12;  // It converges quadratically, in about five.
  Columns turn = kAxes;
  for (int step = 0; step < 3 * kSweeps; ++step) {
    const int i = step % 3, j = (step + 1) % 3;
    const double product = Dot(columns[i], columns[j]);
    if (std::abs(product) <= 1e-16 * Length(columns[i]) * Length(columns[j])) continue;
    const double zeta = (SquaredLength(columns[j]) - SquaredLength(columns[i])) / (2 * product);
    const double tangent = std::copysign(1.0, zeta) / (std::abs(zeta) + std::sqrt(1 + zeta * zeta));
    const double c = 1 / std::sqrt(1 + tangent * tangent), s = c * tangent;
    for (Columns* m : {&columns, &turn}) {
      const Vec3 a = (*m)[i], b = (*m)[j];
      (*m)[i] = c * a - s * b;
      (*m)[j] = s * a + c * b;
    }
  }
  return turn;
}

// The longest columns choose the axes, so one that is zero or mere rounding does no harm.
TransformParts PartsOf(const Columns& columns, const Vec3& origin) {
  std::array order{2, 1, 0};
  const auto longer = [&](int a, int b) { return Length(columns[a]) > (1 + 1e-6) * Length(columns[b]); };
  for (const int at : {0, 1, 0}) {
    if (longer(order[at + 1], order[at])) std::swap(order[at], order[at + 1]);
  }
  const auto [first, second, third] = order;
  Columns axes = kAxes;
  if (columns[first] != Vec3()) {
    axes[first] = Normalized(columns[first]);
    const Vec3 across = columns[second] - Dot(columns[second], axes[first]) * axes[first];
    axes[second] = Length(across) > 1e-12 * Length(columns[first]) ? Normalized(across) : Perpendicular(axes[first]);
    axes[third] = Cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
  }
  return {origin, Quaternion(axes), {Dot(columns[0], axes[0]), Dot(columns[1], axes[1]), Dot(columns[2], axes[2])}};
}

}  // namespace

Decomposition Decompose(const Transform& transform) {
  constexpr double kRounding = 2e-5;  // What a matrix printed to five decimals shears by.
  Columns columns{transform.x, transform.y, transform.z};
  if (Shear(columns) <= kRounding) return {.parts = PartsOf(columns, transform.origin)};
  const auto [x, y, z, w] = Quaternion(Orthogonalise(columns));
  return {{{-x, -y, -z, w}}, PartsOf(columns, transform.origin)};
}

bool IsSafeAsMatrix(const Transform& transform) {
  // The validator's tolerance is an absolute 5e-5, and its determinant is a float's.
  constexpr double kLargest = 16, kSmallest = 1e-6, kSlack = 5e-6;
  const auto [least, most] = std::minmax({Length(transform.x), Length(transform.y), Length(transform.z)});
  return least >= kSmallest && most <= kLargest &&
         std::max(most, 1.0) * Shear({transform.x, transform.y, transform.z}) <= kSlack;
}

}  // namespace vix::gltf
