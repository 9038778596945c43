#include "kernel/sample/solid.h"

#include <utility>

namespace vix {
namespace {

double DistanceTo(const Limb& limb, const Vec3& point) {
  const Vec3 along = limb.to - limb.from, offset = point - limb.from;
  const double length = Length(along);
  if (length == 0) return Length(offset) - limb.from_radius;
  // Where the limb tapers, its nearest ball is not the one straight across, but one toward the thick end.
  const double across = Length(Cross(offset, along)) / length;
  const double slope = std::clamp((limb.to_radius - limb.from_radius) / length, -0.99, 0.99);
  const double reach = Dot(offset, along) / length + across * slope / std::sqrt(1 - Square(slope));
  const double t = std::clamp(reach / length, 0.0, 1.0);
  return Length(offset - t * along) - (limb.from_radius + t * (limb.to_radius - limb.from_radius));
}

double DistanceTo(const Ring& ring, const Vec3& point) {
  const Vec3 offset = point - ring.centre;
  const double outward = Length(Cross(offset, ring.axis)) - ring.radius;
  return Length(Vec2{ring.filled ? std::max(outward, 0.0) : outward, Dot(offset, ring.axis)}) - ring.ball_radius;
}

// Quilez's quadratic smooth minimum. It is at most blend / 4 below the plain one.
double SmoothMin(double a, double b, double blend) {
  const double overlap = blend - std::abs(a - b);
  return std::min(a, b) - (overlap > 0 ? Square(overlap) / (4 * blend) : 0);
}

std::pair<Vec3, double> BoundingBall(const Limb& limb) {
  return {Lerp(limb.from, limb.to, 0.5), Distance(limb.from, limb.to) / 2 + std::max(limb.from_radius, limb.to_radius)};
}

std::pair<Vec3, double> BoundingBall(const Ring& ring) { return {ring.centre, ring.radius + ring.ball_radius}; }

}  // namespace

void Solid::AddStep(const Shape& shape, double blend, double sign) {
  const auto [centre, radius] = std::visit([](const auto& each) { return BoundingBall(each); }, shape);
  steps_.push_back({.shape = shape, .blend = blend, .sign = sign, .centre = centre, .reach = radius + blend});
}

double Solid::SignedDistance(const Vec3& point) const {
  double distance = kInfinity;
  for (const Step& step : steps_) {
    if (Distance(point, step.centre) - step.reach >= step.sign * distance) continue;  // Too far to matter.
    const double own = std::visit([&](const auto& shape) { return DistanceTo(shape, point); }, step.shape);
    distance = step.sign * SmoothMin(step.sign * distance, own, step.blend);
  }
  return distance;
}

Box Solid::Bounds() const {
  Box box;
  for (const Step& step : steps_) {
    if (step.sign < 0) continue;
    box.Add(step.centre - step.reach * Vec3{1, 1, 1});
    box.Add(step.centre + step.reach * Vec3{1, 1, 1});
  }
  return box;
}

}  // namespace vix
