#include "kernel/remesh/quad_energy.h"

namespace vix {
namespace {

// Distance is linear for small errors, which lets many be exactly zero (flat faces stay flat), and quadratic for large
// ones. Corners are mostly quadratic, which spreads a turn smoothly along a row. They steepen again past kSteepFrom,
// about 45 degrees off square.
constexpr double kCornerLinear = 0.08;
constexpr double kCornerSquare = 1.0;
constexpr double kCornerRounding = 0.03;
constexpr double kSteepFrom = 0.75, kSteepness = 40;
constexpr double kTurnedWeight = 25;
constexpr double kSideWeight = 0.2;
constexpr double kContactLinear = 2.0;
constexpr double kContactSquare = 25.0;
constexpr double kContactRounding = 0.002;

template <bool kLinearize>
double Evaluate(const QuadCorners& p, const QuadTarget& target, double unit, int moving, VertexEquations* equations) {
  std::array<Vec3, 4> side;
  std::array<double, 4> inverse_length{};
  double energy = 0;
  for (int i = 0; i < 4; ++i) {
    const Vec3 vector = p[(i + 1) & 3] - p[i];
    const double length = Length(vector) + 1e-9 * unit;
    inverse_length[i] = 1 / length;
    side[i] = inverse_length[i] * vector;
    // Near the logarithm of the ratio, and without bound as the side vanishes.
    const double ratio = length / target.side_length[i], inverse = target.side_length[i] * inverse_length[i];
    energy += kSideWeight * (ratio + inverse - 2);
    if (kLinearize && (i == moving || i == ((moving + 3) & 3))) {
      const double slope = (ratio - inverse) * inverse_length[i], bend = (ratio + inverse) * Square(inverse_length[i]);
      equations->Add(i == moving ? -side[i] : side[i], slope / bend, kSideWeight * bend / 2);
    }
  }

  // A quad that is turning over is judged more and more from the surface's side.
  const Vec3 own = Normalized(Cross(p[2] - p[0], p[3] - p[1]));
  const double turned = 0.4 - Dot(own, target.facing);
  energy += kTurnedWeight * Square(std::clamp(turned, 0.0, 0.5));
  const Vec3 normal = turned > 0 ? Normalized(own + 3 * turned * target.facing) : own;
  for (int i = 0; i < 4; ++i) {
    const int before = (i + 3) & 3;
    const Vec3 &a = side[before], &b = side[i];
    const double cosine = Dot(a, b), sine = Dot(Cross(a, b), normal);
    const Vec2 off_target = Vec2{cosine, sine} - target.turn[i], off_square{cosine, sine - 1};
    const double error = std::sqrt(SquaredLength(off_target) + Square(kCornerRounding));
    const double steep = SquaredLength(off_square) > Square(kSteepFrom) ? Length(off_square) - kSteepFrom : 0;
    energy += kCornerLinear * (error - kCornerRounding) + kCornerSquare * SquaredLength(off_target) +
              kSteepness * Square(steep);
    if (!kLinearize || i == ((moving + 2) & 3)) continue;
    const double along_a = i == moving ? inverse_length[before] : before == moving ? -inverse_length[before] : 0;
    const double along_b = i == moving ? -inverse_length[i] : before == moving ? 0 : inverse_length[i];
    const double gentle = kCornerSquare + kCornerLinear / (2 * error),
                 sharp = kSteepness * steep / (steep + kSteepFrom);
    const Vec2 off = (gentle * off_target + sharp * off_square) / (gentle + sharp);
    equations->Add(along_a * (b - cosine * a) + along_b * (a - cosine * b), off.x, gentle + sharp);
    equations->Add(along_a * (Cross(b, normal) - sine * a) + along_b * (Cross(normal, a) - sine * b), off.y,
                   gentle + sharp);
  }

  const double scale = 1 / unit;
  for (const Contact& contact : target.contacts) {
    const double distance = scale * Dot(contact.On(p) - contact.point, contact.normal);
    const double size = std::sqrt(Square(distance) + Square(kContactRounding));
    energy += contact.weight * (kContactLinear * (size - kContactRounding) + kContactSquare * Square(distance));
    if (!kLinearize) continue;
    equations->Add(scale * contact.blend[moving] * contact.normal, distance,
                   contact.weight * (kContactLinear / (2 * size) + kContactSquare));
  }
  return energy;
}

}  // namespace

Vec3 VertexEquations::Move() const {
  const double damping = 1e-6 * (squares_.x + squares_.y + squares_.z);
  const Vec3 x{squares_.x + damping, products_.z, products_.y}, y{products_.z, squares_.y + damping, products_.x};
  const Vec3 z{products_.y, products_.x, squares_.z + damping};
  const double determinant = Dot(x, Cross(y, z));
  if (!(determinant > 0)) return {};
  return Vec3{Dot(force_, Cross(y, z)), Dot(force_, Cross(z, x)), Dot(force_, Cross(x, y))} / determinant;
}

double Soundness(const QuadCorners& p, const Vec3& facing) {
  const Vec3 normal = Normalized(Cross(p[2] - p[0], p[3] - p[1]));
  double least = Dot(normal, facing);
  Vec3 before = Normalized(p[0] - p[3]);
  for (int i = 0; i < 4; ++i) {
    const Vec3 after = Normalized(p[(i + 1) & 3] - p[i]);
    least = std::min(least, Dot(Cross(before, after), normal));
    before = after;
  }
  return least;
}

double QuadEnergy(const QuadCorners& p, const QuadTarget& target, double unit) {
  return Evaluate<false>(p, target, unit, 0, nullptr);
}

double QuadEnergy(const QuadCorners& p, const QuadTarget& target, double unit, int corner, VertexEquations& equations) {
  return Evaluate<true>(p, target, unit, corner, &equations);
}

double ContactEnergy(double distance) { return kContactLinear * distance + kContactSquare * Square(distance); }

}  // namespace vix
