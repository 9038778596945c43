#include "kernel/scene/decompose.h"

#include <algorithm>
#include <utility>

namespace vix {
namespace {

using Columns = std::array<Vec3, 3>;

constexpr Columns kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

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

}  // namespace

std::optional<Transform> Invert(const Transform& transform) {
  constexpr double kFlat = 1e-9;  // The least stretch over the greatest.
  Transform t = transform, c = Cofactors(t);
  if (!(SquaredNorm(c) > Square(kFlat * SquaredNorm(t)))) return std::nullopt;
  if (Square(Dot(t.x, c.x)) <= Square(kFlat) * SquaredNorm(c) * SquaredNorm(t)) {
    // The cofactors of a flat map take the direction that it loses to the normal of its plane.
    AddScaled(t, 1 / std::sqrt(std::sqrt(SquaredNorm(c))), c);
    c = Cofactors(t);
  }
  const double determinant = Dot(t.x, c.x);
  const auto column = [&](int axis) { return Vec3{c.x[axis], c.y[axis], c.z[axis]} / determinant; };
  Transform inverse{column(0), column(1), column(2), {}};
  inverse.origin = -inverse.Direction(t.origin);
  return inverse;
}

double Shear(const Transform& transform) {
  const Vec3 x = Normalized(transform.x), y = Normalized(transform.y), z = Normalized(transform.z);
  return std::max({std::abs(Dot(x, y)), std::abs(Dot(y, z)), std::abs(Dot(z, x))});
}

// The longest columns choose the axes, so one that is zero or mere rounding does no harm.
TransformParts PartsWithoutShear(const Transform& transform) {
  const Columns columns{transform.x, transform.y, transform.z};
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
  if (third != 0 && Dot(columns[third], axes[third]) < 0) {
    for (const int i : {0, third}) axes[i] = -axes[i];
  }
  return {transform.origin,
          TurnTo(axes[0], axes[1], axes[2]),
          {Dot(columns[0], axes[0]), Dot(columns[1], axes[1]), Dot(columns[2], axes[2])}};
}

Decomposition Decompose(const Transform& transform) {
  constexpr double kRounding = 2e-5;  // What a matrix printed to five decimals shears by.
  if (Shear(transform) <= kRounding) return {.parts = PartsWithoutShear(transform)};
  Columns columns{transform.x, transform.y, transform.z};
  const Columns turn = Orthogonalise(columns);
  return {Inverse(TurnTo(turn[0], turn[1], turn[2])),
          PartsWithoutShear({columns[0], columns[1], columns[2], transform.origin})};
}

}  // namespace vix
