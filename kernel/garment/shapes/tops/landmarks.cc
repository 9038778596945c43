#include "kernel/garment/shapes/tops/landmarks.h"

#include <algorithm>

#include "kernel/base/portable_math.h"

namespace vix::garment::tops {
namespace {

constexpr Parts kNeckParts = {Part::kTrunk, Part::kNeck, Part::kHead};

Outline OutlineIn(const Workbench& bench, Parts parts, const Section& section, absl::FunctionRef<bool(Vec3&)> keep) {
  Section next = section;
  next.centre += 0.001 * section.along;
  return Sweep(bench.under(), parts, std::array{section, next}, keep)[0];
}

}  // namespace

Vec3 FindArmpit(const Workbench& bench, Side side, double room) {
  const Form& form = bench.form();
  const Parts parts = {Part::kTrunk, OnSide(Part::kLeftArm, side)};
  const Vec3 shoulder = form.At(OnSide(Role::kLeftUpperArm, side)), elbow = form.At(OnSide(Role::kLeftLowerArm, side));
  const double out = Outward(side), step = 0.004 * form.scale(), depth = form.height();
  const double lowest = form.HeightAt(1.2), width = out * shoulder.x;
  const auto filled = [&](double x, double y) {
    return bench.under().Reach(parts, {out * x, y, -depth}, {0, 0, 1}, 2 * depth).has_value();
  };
  const auto under_arm = [&](double x, double y) {
    return Cross(Vec2{out * (elbow.x - shoulder.x), elbow.y - shoulder.y}, Vec2{x - width, y - shoulder.y}) < 0 &&
           x < 2 * width + step;
  };
  for (int row = 1; shoulder.y - 1.5 * row * step > lowest; ++row) {
    const double y = shoulder.y - 1.5 * row * step;
    double x = 0.5 * width;
    while (under_arm(x, y) && filled(x, y)) x += step;
    if (!under_arm(x, y)) continue;
    for (int i = 0; i < 3 && !filled(x - 0.25 * step, y); ++i) x -= 0.25 * step;
    // An arm that is held out has its underside above, and not beside.
    if (filled(x + room, y) || filled(x + 0.5 * room, y) || filled(x + room, y + 0.5 * room)) continue;
    return {out * (x + 0.5 * room), y, form.SectionAt(Limb::kTrunk, form.StationAtHeight(y)).centre.z};
  }
  return {shoulder.x, form.HeightAt(1.8), shoulder.z};
}

Outline ArmholeOf(const Workbench& bench, Side side, const Vec3& armpit, double inset, double thickness) {
  const Vec3 shoulder = bench.form().At(OnSide(Role::kLeftUpperArm, side));
  const double rise = std::max(shoulder.y - armpit.y, 0.01) + 0.05 * bench.form().scale();
  const Vec3 up = Normalized({(1 - inset) * shoulder.x - armpit.x, rise, 0});
  const Section plane{armpit + 0.5 * rise * up, Outward(side) * Vec3{up.y, -up.x, 0}, {0, 0, 1}, up};
  Outline outline = OutlineIn(bench, {Part::kTrunk, Part::kNeck, OnSide(Part::kLeftArm, side)}, plane,
                              [&](Vec3& point) { return point.y > armpit.y + thickness; });
  outline.Add(Vec3{armpit.x, armpit.y, outline.Middle().z} + thickness * up);
  outline.Grow(thickness);
  return outline;
}

Section NeckSection(const Form& form) {
  constexpr int kLevels = 12;
  constexpr double kDip = Radians(24), kWiderThanNeck = 1.22;
  std::array<Section, kLevels> sections;
  std::array<double, kLevels> widths{};
  for (int i = 0; i < kLevels; ++i) {
    sections[i] = form.SectionAt(Limb::kTrunk, 2.85 + 1.1 * i / (kLevels - 1));
    sections[i].along = {0, Cos(kDip), Sin(kDip)};
    sections[i].front = {0, -Sin(kDip), Cos(kDip)};
    const Box slice = SliceBounds(form.skin(), kNeckParts, sections[i]);
    widths[i] = slice.Empty() ? kInfinity : slice.high.x - slice.low.x;
  }
  const double most = kWiderThanNeck * std::ranges::min(widths);
  const auto i = std::ranges::find_if(widths, [&](double width) { return width <= most; }) - widths.begin();
  Section section = sections[i];
  if (i > 0 && widths[i - 1] < kInfinity) {
    section.centre = Lerp(section.centre, sections[i - 1].centre, (most - widths[i]) / (widths[i - 1] - widths[i]));
  }
  // On a short neck it dips further, about the nape, to pass under the chin.
  const Box slice = SliceBounds(form.skin(), kNeckParts, section);
  const double radius = slice.Empty() ? 0 : -slice.low.y;
  const Vec3 nape = section.centre - radius * section.front;
  for (int degrees = 27; degrees <= 39; degrees += 3) {
    Section above = section;
    above.centre += 0.012 * form.scale() * section.along;
    if (SliceBounds(form.skin(), {Part::kHead}, above).high.y < 0.5 * radius) break;
    section.along = {0, Cos(Radians(degrees)), Sin(Radians(degrees))};
    section.front = {0, -section.along.z, section.along.y};
    section.centre = nape + radius * section.front;
  }
  return section;
}

Outline NeckOutline(const Workbench& bench, const Section& section) {
  const bool has_neck = !SliceBounds(bench.form().skin(), {Part::kNeck}, section).Empty();
  return OutlineIn(bench, has_neck ? Parts{Part::kTrunk, Part::kNeck} : kNeckParts, section,
                   [](Vec3&) { return true; });
}

}  // namespace vix::garment::tops
