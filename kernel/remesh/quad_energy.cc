#include "kernel/remesh/quad_energy.h"

namespace vix {
namespace {

using lanes::Greater;
using lanes::Lesser;
using lanes::Root;

// Distance is linear for small errors, which lets many be exactly zero (flat faces stay flat), and quadratic for large
// ones. Corners are mostly quadratic, which spreads a turn smoothly along a row. They steepen again past kSteepFrom,
// about 45 degrees off square.
constexpr float kCornerLinear = 0.08F;
constexpr float kCornerSquare = 1;
constexpr float kCornerRounding = 0.03F;
constexpr float kSteepFrom = 0.75F, kSteepness = 40;
constexpr float kTurnedWeight = 25;
constexpr float kSideWeight = 0.2F;
constexpr float kContactLinear = 2;
constexpr float kContactSquare = 25;
constexpr float kContactRounding = 0.002F;

}  // namespace

void QuadTarget::Start(const Vec3& origin, double unit) {
  origin_ = origin;
  scale_ = 1 / unit;
  count_ = 0;
  contacts_.clear();
}

void QuadTarget::Add(const Contact& contact) {
  const int lane = count_++ % 4;
  Contacts& four = lane == 0 ? contacts_.emplace_back() : contacts_.back();
  for (int i = 0; i < 4; ++i) four.blend[i][lane] = static_cast<float>(contact.blend[i]);
  four.normal.Set(lane, contact.normal);
  four.height[lane] = static_cast<float>(scale_ * Dot(contact.point - origin_, contact.normal));
  four.weight[lane] = static_cast<float>(contact.weight);
}

Vec3 VertexEquations::Move() const {
  const Vec3 squares = Total(squares_), products = Total(products_), force = Total(force_);
  const double damping = 1e-6 * (squares.x + squares.y + squares.z);
  const Vec3 x{squares.x + damping, products.z, products.y}, y{products.z, squares.y + damping, products.x};
  const Vec3 z{products.y, products.x, squares.z + damping};
  const double determinant = Dot(x, Cross(y, z));
  if (!(determinant > 0 && determinant < kInfinity)) return {};
  return Vec3{Dot(force, Cross(y, z)), Dot(force, Cross(z, x)), Dot(force, Cross(x, y))} / determinant;
}

[[gnu::flatten]] void VertexEnergy::Add(const QuadCorners& p, const QuadTarget& target, int corner) {
  const int lane = count_++ % 4;
  Shapes& shapes = lane == 0 ? shapes_.emplace_back() : shapes_.back();
  shapes.used[lane] = 1;
  shapes.facing.Set(lane, target.facing);
  std::array<FourVec3s, 4> local;
  for (int i = 0; i < 4; ++i) {
    const int k = (corner + i) & 3;
    if (i > 0) shapes.others[i - 1].Set(lane, target.scale_ * (p[k] - p[corner]));
    shapes.side_length[i][lane] = static_cast<float>(target.scale_ * target.side_length[k]);
    shapes.cosine[i][lane] = static_cast<float>(target.turn[k].x);
    shapes.sine[i][lane] = static_cast<float>(target.turn[k].y);
    local[i] = FourVec3s::All(target.scale_ * (p[i] - target.origin_));
  }
  for (const auto& [blend, normal, height, weight] : target.contacts_) {
    const FourVec3s point = blend[0] * local[0] + blend[1] * local[1] + blend[2] * local[2] + blend[3] * local[3];
    gaps_.push_back({Dot(point, normal) - height, weight, blend[corner] * normal});
  }
}

template <bool kLinearize>
FourFloats VertexEnergy::ShapeEnergy(const Shapes& shapes, const FourVec3s& move, VertexEquations* equations) {
  const std::array<FourVec3s, 4> p{move, shapes.others[0], shapes.others[1], shapes.others[2]};
  std::array<FourVec3s, 4> side;
  std::array<FourFloats, 4> inverse_length;
  FourFloats energy{};
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const FourVec3s vector = p[(i + 1) & 3] - p[i];
    const FourFloats length = Length(vector) + 1e-9F;
    inverse_length[i] = 1 / length;
    side[i] = inverse_length[i] * vector;
    // Near the logarithm of the ratio, and without bound as the side vanishes.
    const FourFloats ratio = length / shapes.side_length[i], inverse = shapes.side_length[i] * inverse_length[i];
    energy += kSideWeight * (ratio + inverse - 2);
    if (kLinearize && (i == 0 || i == 3)) {
      const FourFloats excess = length * (ratio - inverse) / (ratio + inverse);
      const FourFloats bend = (ratio + inverse) * inverse_length[i] * inverse_length[i];
      equations->Add(side[i], i == 0 ? -excess : excess, kSideWeight / 2 * bend * shapes.used);
    }
  }

  // A quad that is turning over is judged more and more from the surface's side.
  const FourVec3s own = Normalized(Cross(p[2] - p[0], p[3] - p[1]));
  const FourFloats turned = Greater(0.4F - Dot(own, shapes.facing), FourFloats{}),
                   charged = Lesser(turned, FourFloats{} + 0.5F);
  energy += kTurnedWeight * charged * charged;
  const FourVec3s normal = Normalized(own + 3 * turned * shapes.facing);
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const int before = (i + 3) & 3;
    const FourVec3s &a = side[before], &b = side[i];
    const FourFloats cosine = Dot(a, b), sine = Dot(Cross(a, b), normal);
    const FourFloats off_cosine = cosine - shapes.cosine[i], off_sine = sine - shapes.sine[i];
    const FourFloats off = off_cosine * off_cosine + off_sine * off_sine;
    const FourFloats error = Root(off + kCornerRounding * kCornerRounding);
    const FourFloats steep = Greater(Root(cosine * cosine + (sine - 1) * (sine - 1)) - kSteepFrom, FourFloats{});
    energy += kCornerLinear * (error - kCornerRounding) + kCornerSquare * off + kSteepness * steep * steep;
    if (!kLinearize || i == 2) continue;
    const FourFloats along_a = i == 0 ? inverse_length[3] : i == 1 ? -inverse_length[0] : FourFloats{};
    const FourFloats along_b = i == 0 ? -inverse_length[0] : i == 1 ? FourFloats{} : inverse_length[3];
    const FourFloats gentle = kCornerSquare + kCornerLinear / 2 / error,
                     sharp = kSteepness * steep / (steep + kSteepFrom);
    const FourFloats gentle_share = gentle / (gentle + sharp), weight = (gentle + sharp) * shapes.used;
    equations->Add(along_a * (b - cosine * a) + along_b * (a - cosine * b), cosine - gentle_share * shapes.cosine[i],
                   weight);
    equations->Add(along_a * (Cross(b, normal) - sine * a) + along_b * (Cross(normal, a) - sine * b),
                   sine - 1 - gentle_share * (shapes.sine[i] - 1), weight);
  }
  return energy * shapes.used;
}

template <bool kLinearize>
[[gnu::flatten]] VertexEnergy::Value VertexEnergy::Evaluate(const Vec3& move, VertexEquations* equations) const {
  const FourVec3s moves = FourVec3s::All(move);
  FourFloats sum{}, worst{};
  for (const Shapes& shapes : shapes_) {
    const FourFloats energy = ShapeEnergy<kLinearize>(shapes, moves, equations);
    sum += energy;
    worst = Greater(worst, energy);
  }
  for (const auto& [start, weight, gradient] : gaps_) {
    const FourFloats distance = start + Dot(gradient, moves);
    const FourFloats size = Root(distance * distance + kContactRounding * kContactRounding);
    sum += weight * (kContactLinear * (size - kContactRounding) + kContactSquare * distance * distance);
    if (kLinearize) equations->Add(gradient, distance, weight * (kContactLinear / 2 / size + kContactSquare));
  }
  return {lanes::Total(sum), std::max({worst[0], worst[1], worst[2], worst[3]})};
}

VertexEnergy::Value VertexEnergy::At(const Vec3& move) const { return Evaluate<false>(move, nullptr); }

double VertexEnergy::Linearize(VertexEquations& equations) const { return Evaluate<true>({}, &equations).sum; }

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

double QuadEnergy(const QuadCorners& p, const QuadTarget& target) {
  VertexEnergy energy;
  energy.Add(p, target, 0);
  return energy.At({}).sum;
}

double ContactEnergy(double distance) { return kContactLinear * distance + kContactSquare * Square(distance); }

}  // namespace vix
