#include "kernel/fit/necklace/profile.h"

#include "kernel/base/portable_math.h"

namespace vix::fit::necklace {
namespace {

constexpr Vec2 kAlong{0.8, 0.6}, kAcross{-0.6, 0.8};  // The rays rise by 37 degrees.
constexpr int kRows = 200, kNeckRow = 160;            // The ray of that row starts at the neck's joint.
constexpr double kRowSpacing = 3;                     // Millimetres.

}  // namespace

Profile::Profile(const Bust& bust, double azimuth, double clearance, Layering layering)
    : bust_(bust),
      layering_(layering),
      outward_(Cos(azimuth) * bust.trunk.forward + Sin(azimuth) * bust.trunk.side),
      clearance_(clearance),
      spacing_(kRowSpacing * bust.trunk.millimetre),
      top_row_(kRows - 1),
      cast_(kRows),
      reaches_(kRows) {}

Vec3 Profile::InWorld(Vec2 point) const { return bust_.trunk.neck + point.x * outward_ + point.y * bust_.trunk.up; }

Vec2 Profile::InPlane(const Vec3& point) const {
  return {Dot(point - bust_.trunk.neck, outward_), Dot(point - bust_.trunk.neck, bust_.trunk.up)};
}

Vec3 Profile::RayDirection() const { return kAlong.x * outward_ + kAlong.y * bust_.trunk.up; }

Vec2 Profile::PointAt(double row, double reach) const { return (row - kNeckRow) * spacing_ * kAcross + reach * kAlong; }

double Profile::RowOf(Vec2 point) const { return Dot(point, kAcross) / spacing_ + kNeckRow; }

// Passes from layer to layer, and stops before a thing that stands well off the body, such as a wing.
std::optional<double> Profile::Cast(int row) const {
  constexpr int kMostLayers = 24;
  constexpr double kWidestGap = 45, kStep = 0.01;  // Millimetres.
  const Trunk& trunk = bust_.trunk;
  const Vec3 direction = RayDirection();
  double from = (row - kNeckRow) * spacing_ * kAlong.y / kAlong.x;
  std::optional<double> reach;
  bool in_the_open = false;
  for (int layer = 0; layer < kMostLayers; ++layer) {
    const auto hit = bust_.support.FirstHit(InWorld(PointAt(row, from)), direction);
    if (!hit) break;
    const bool leaves = Dot(bust_.support.mesh().AreaVector(hit->face), direction) > 0;
    if (in_the_open && layering_ == Layering::kUnder && hit->distance > 3 * clearance_) break;
    const bool far = hit->distance > kWidestGap * trunk.millimetre;
    if (in_the_open && far && (!leaves || bust_.head.AnyHit(InWorld(PointAt(row, from)), direction))) break;
    reach = from + hit->distance;
    from = *reach + kStep * trunk.millimetre;
    in_the_open = leaves;
  }
  return reach;
}

std::optional<double> Profile::Reach(int row) {
  if (!cast_[row]) reaches_[row] = Cast(row);
  cast_[row] = true;
  return reaches_[row];
}

std::optional<Vec2> Profile::Nook() {
  constexpr int kLowestRow = kNeckRow - 70;
  std::optional<Vec2> nook;
  double least = kInfinity, farthest = 0;
  // Downward, until the outline has run out along the shoulder: below that it turns in again.
  for (int row = top_row_; row >= kLowestRow && farthest < least + 0.15 * bust_.trunk.width; --row) {
    const std::optional<double> reach = Reach(row);
    if (!reach) continue;
    if (nook && PointAt(row, *reach).y < bust_.trunk.shoulders) break;
    farthest = *reach;
    if (*reach >= least) continue;
    least = *reach;
    nook = PointAt(row, least + clearance_);
  }
  return nook;
}

std::optional<Vec2> Profile::AtHeight(double height) {
  std::optional<Vec2> above;
  // No row above the one that leaves the axis at this height can reach down to it.
  for (int row = std::clamp(static_cast<int>(RowOf({0, height})), 0, top_row_); row >= 0; --row) {
    const std::optional<double> reach = Reach(row);
    if (!reach) continue;
    const Vec2 point = PointAt(row, *reach + clearance_);
    if (point.y <= height) return above ? point + (height - point.y) / (above->y - point.y) * (*above - point) : point;
    above = point;
  }
  return above;
}

Vec2 Profile::Outside(Vec2 point) {
  constexpr double kSteepest = 2.5;  // A steeper stretch is the edge of a layer, and no wall to lean on.
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double place = std::clamp<double>(RowOf(point), 0, top_row_), reach = Dot(point, kAlong);
    const int row = std::min(static_cast<int>(place), top_row_ - 1);
    point = PointAt(place, reach);
    const std::optional<double> low = Reach(row), high = Reach(row + 1);
    if (!low && !high) break;
    const double from = low.value_or(*(low ? low : high)), to = high.value_or(from);
    const double slope = std::clamp((to - from) / spacing_, -kSteepest, kSteepest), stretch = 1 + Square(slope);
    const double depth = from + (place - row) * (to - from) + clearance_ * std::sqrt(stretch) - reach;
    if (depth <= 1e-3 * clearance_) break;
    const double slide = attempt == 2 ? 0 : std::clamp(depth * slope / stretch, -spacing_, spacing_);
    point += (depth - slide * slope) * kAlong - slide * kAcross;
  }
  return point;
}

bool Profile::DuckHead(Vec2 point) {
  const Vec3 place = InWorld(point), direction = RayDirection();
  const auto hit = bust_.head.FirstHit(place, direction);
  const bool inside = hit && Dot(bust_.head.mesh().AreaVector(hit->face), direction) > 0 &&
                      bust_.head.AnyHit(place, bust_.trunk.up) && bust_.head.AnyHit(place, outward_);
  if (!inside && !bust_.head.ClosestWithin(place, clearance_)) return false;
  top_row_ = std::clamp(static_cast<int>(RowOf(point)) - 1, 1, top_row_);
  return true;
}

}  // namespace vix::fit::necklace
