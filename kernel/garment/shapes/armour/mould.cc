#include "kernel/garment/shapes/armour/mould.h"

#include <algorithm>
#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/garment/shapes/armour/placing.h"

namespace vix::garment::armour {
namespace {

constexpr double kSlack = 0.26;  // Of its thickness, a plate may press into what is under it.
constexpr double kLap = 0.6;     // Of its thickness, it stands over another plate: their edges are thinned to overlap.
constexpr int kSamplesPerKnot = 5;

// The greater of x and 0, with the corner rounded over `width` on each side.
double Ramp(double x, double width) {
  return x >= width ? x : x <= -width ? 0 : (x + width) * (x + width) / (4 * width);
}

double OverEnd(const Mandrel& mandrel, const Spot& spot) {
  return Ramp(mandrel.dome - spot.along, 0.5 * mandrel.radius);
}

// In angle and along.
Box ExtentOf(std::span<const Outline> outlines) {
  constexpr int kSteps = 8;
  Box extent;
  for (const Outline& outline : outlines) {
    for (int i = -kSteps; i <= kSteps; ++i) {
      for (int j = -kSteps; j <= kSteps; ++j) {
        const Spot spot = outline.at(1.0 * i / kSteps, 1.0 * j / kSteps);
        extent.Add({spot.angle, spot.along, 0});
      }
    }
  }
  return extent;
}

Knots KnotsOver(double from, double to, double step) {
  constexpr int kMostSpans = 12;
  return {from, std::max(to, from + 1e-4),
          std::clamp(static_cast<int>(std::lround((to - from) / step)), 1, kMostSpans)};
}

Box SkinSlice(const Form& form, Limb limb, const Section& section) {
  const Box slice = SliceBounds(form.skin(), limb == Limb::kTrunk ? kTorso : Parts{PartOf(limb)}, section);
  const Vec3 bone = 0.02 * form.height() * Vec3{1, 1, 0};
  return slice.Empty() ? Box{-bone, bone} : slice;
}

}  // namespace

Vec3 Mandrel::Origin(const Spot& spot) const { return base.centre + (spot.along + OverEnd(*this, spot)) * base.along; }

Vec3 Mandrel::Direction(const Spot& spot) const {
  const double tilt = OverEnd(*this, spot) / radius;
  return Cos(tilt) * base.Toward(spot.angle) - Sin(tilt) * base.along;
}

Mandrel MandrelOf(const Form& form, Limb limb, double from, double to) {
  const Section middle = form.SectionAt(limb, 0.5 * (from + to));
  Section base = middle;
  if (limb == Limb::kTrunk) {
    base.centre.y = 0;
  } else {
    base.centre = form.SectionAt(limb, from).centre;
    base.along = Normalized(form.SectionAt(limb, to).centre - base.centre);
    base.front = Normalized(middle.front - Dot(middle.front, base.along) * base.along);
    base.side = Cross(base.front, base.along);
    if (Dot(base.side, middle.side) < 0) base.side = -base.side;
  }
  const Box slice = SkinSlice(form, limb, middle);
  const double radius = 0.25 * (slice.high.x - slice.low.x + slice.high.y - slice.low.y);
  return {base, std::max(radius, 0.01 * form.height()) + 0.01 * form.height()};
}

Flare FlareAt(const Form& form, Limb limb, double station, double factor, double from, double to) {
  const Section section = form.SectionAt(limb, station);
  const Box slice = SkinSlice(form, limb, section);
  const Vec3 half = Max(0.5 * factor * (slice.high - slice.low), {0.001, 0.001, 0});
  return {{half.x, half.y}, from, to};
}

Mould::Mould(Casting casting, Layers under)
    : casting_(std::move(casting)), under_(std::move(under)), envelope_(Fit()) {}

std::optional<double> Mould::Need(const Spot& spot) const {
  constexpr double kLeastCosine = 0.6;
  const Vec3 direction = casting_.mandrel.Direction(spot);
  const double limit = 2.5 * casting_.mandrel.radius;
  const Vec3 start = casting_.mandrel.Origin(spot) + limit * direction;
  std::optional<double> need;
  under_.ForEach(casting_.parts, [&](const Patch& patch) {
    const std::optional<SurfacePoint> hit = patch.tree.FirstHit(start, -direction, limit);
    if (!hit) return;
    const double slant = std::max(Dot(Contact{&patch, *hit}.Normal(), direction), kLeastCosine);
    const double over = patch.rigid ? kLap * casting_.thickness : casting_.thickness / slant;
    need = std::max(need.value_or(0), limit - hit->distance + over);
  });
  return need;
}

Envelope Mould::Fit() const {
  const Box extent = ExtentOf(casting_.outlines);
  Knots round = KnotsOver(extent.low.x, extent.high.x, Radians(casting_.knot_degrees));
  round.periodic = round.to - round.from > 2 * kPi - 1e-6;
  if (round.periodic) round.to = round.from + 2 * kPi;
  const Knots along = KnotsOver(extent.low.y, extent.high.y, casting_.knot_length);
  const int columns = kSamplesPerKnot * (round.spans + 1) / static_cast<int>(casting_.outlines.size()),
            rows = kSamplesPerKnot * (along.spans + 1);
  std::vector<Vec3> samples;
  for (const Outline& outline : casting_.outlines) {
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const Spot spot = outline.at(2.0 * column / columns - 1, 2.0 * row / rows - 1);
        if (const std::optional<double> need = Need(spot)) samples.push_back({spot.angle, spot.along, *need});
      }
    }
  }
  if (samples.empty()) samples.push_back({round.from, along.from, casting_.mandrel.radius});
  return {round, along, samples, kSlack * casting_.thickness};
}

Vec3 Mould::At(const Spot& spot, double lift) const {
  const double rough = casting_.mandrel.radius;
  double radius = std::clamp(envelope_.At(spot.angle, spot.along), 0.1 * rough, 4 * rough);
  if (const std::optional<Flare>& flare = casting_.flare) {
    const double share = std::clamp((spot.along - flare->from) / (flare->to - flare->from), 0.0, 1.0);
    const double ellipse = 1 / Length(Vec2{Sin(spot.angle) / flare->half.x, Cos(spot.angle) / flare->half.y});
    radius += share * share * Ramp(ellipse + casting_.thickness - radius, 0.05 * rough);
  }
  return casting_.mandrel.Origin(spot) + (radius + lift) * casting_.mandrel.Direction(spot);
}

}  // namespace vix::garment::armour
