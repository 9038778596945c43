#include "kernel/garment/shapes/hanging/trouser_cut.h"

#include <algorithm>

#include "kernel/base/easing.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/shapes/outline.h"
#include "kernel/rig/motion/t_pose.h"

namespace vix::garment::hanging {
namespace {

struct Heights {
  double waist = 0, fork = 0, crotch = 0, hem = 0;
};

using rig::Outward;

// How far below `above` the body and what it wears end. Thighs that touch further down, past a gap, don't count.
double Underside(const Workbench& bench, const Vec3& above, double limit) {
  constexpr Vec3 kDown{0, -1, 0};
  const double thickest = 0.03 * bench.form().scale();
  double first = kInfinity, last = 0;
  bench.under().ForEach(kTrunkAndLegs, [&](const Patch& patch) {
    const std::optional<SurfacePoint> hit = patch.skin ? patch.tree.FirstHit(above, kDown, limit) : std::nullopt;
    if (!hit) return;
    first = std::min(first, hit->distance);
    last = std::max(last, limit - patch.tree.FirstHit(above + limit * kDown, -kDown).value_or(*hit).distance);
  });
  if (last > first + thickest) limit = first + 0.3 * thickest;
  return bench.under().Reach(kTrunkAndLegs, above, kDown, limit).value_or(0);
}

// The lowest point between the legs.
double CrotchHeight(const Workbench& bench) {
  const Form& form = bench.form();
  const Vec3 hips = form.SectionAt(Limb::kTrunk, 0.2).centre;
  const double lowest = form.HeightAt(-0.6);
  double crotch = form.HeightAt(-0.05);
  for (int i = -6; i <= 6; ++i) {
    const Vec3 above = hips + Vec3{0, 0, 0.012 * i * form.scale()};
    crotch = std::min(crotch, hips.y - Underside(bench, above, hips.y - lowest));
  }
  return crotch;
}

Heights HeightsOf(const Workbench& bench, const TrouserStyle& style) {
  const Form& form = bench.form();
  Heights heights{.waist = form.HeightAt(style.rise),
                  .crotch = CrotchHeight(bench) - style.thickness - 0.02 * style.fit * form.scale()};
  heights.fork = std::min(heights.crotch + 0.09 * form.scale(), Mix(heights.crotch, heights.waist, 0.7));
  heights.hem = std::min(form.HeightAt(-style.length), heights.crotch - 0.04 * form.scale());
  return heights;
}

// Level down to the crotch, and square to the leg further down. Their centres run straight from joint to joint, so that
// cloth which hangs along them does not follow the calf.
std::vector<Section> LegSections(const Form& form, Side side, const Heights& heights) {
  const auto centre = [&](double station) { return form.SectionAt(LegOf(side), station).centre; };
  const Vec3 hip = centre(0), knee = centre(1), ankle = centre(2);
  const double crotch = -form.StationAtHeight(heights.crotch);
  std::vector<Section> sections = LevelSections(form, heights.waist, heights.hem);
  for (Section& section : sections) {
    const double station = -form.StationAtHeight(section.centre.y), square = Ease(crotch, crotch + 0.6, station);
    const Vec3 on_axis = Lerp(Lerp(hip, knee, station), Lerp(knee, ankle, station - 1), Ease(0.7, 1.3, station));
    section.centre = {on_axis.x, Mix(section.centre.y, on_axis.y, square), on_axis.z};
    section.along = Normalized(Lerp(section.along, form.SectionAt(LegOf(side), station).along, square));
    section.front = Normalized(Cross({1, 0, 0}, -section.along));
    section.side = Outward(side) * Cross(section.front, section.along);
  }
  return sections;
}

double IndexAt(const Sweep& sweep, const Heights& heights, double y) {
  return std::clamp((heights.waist - y) / (heights.waist - heights.hem), 0.0, 1.0) * sweep.last();
}

Sweep DrapeHalf(const Workbench& bench, const TrouserStyle& style, Side side, const Heights& heights) {
  const Form& form = bench.form();
  const Parts leg = {OnSide(Part::kLeftLeg, side), OnSide(Part::kLeftFoot, side)};
  Sweep sweep(bench.under(), leg | Parts{Part::kTrunk}, LegSections(form, side, heights),
              [&](const Vec3& point) { return point.y < heights.crotch || Outward(side) * point.x >= 0; });
  const double fork = IndexAt(sweep, heights, heights.fork);
  sweep.Hang(fork, -Mix(0.9, 0.02, std::sqrt(std::sqrt(style.fit * (1 - style.taper)))));
  sweep.Bridge(form.scale() * Mix(0.2, 6, Square(style.fit)));
  for (int i = 0; i < sweep.size(); ++i) {
    const double at_hem = Mix(1, 1 - style.taper, Ease(0.5 * sweep.last(), sweep.last(), i));
    sweep[i].Grow(style.thickness +
                  0.016 * form.scale() * Square(style.fit) * Ease(0, 0.2 * form.scale(), sweep.Run(i)) * at_hem);
  }
  sweep.Soften(6, 0.2 * style.thickness);
  return sweep;
}

Outline SeatAt(const std::array<Sweep, 2>& halves, double index) {
  Outline seat = halves[0].At(index);
  const Outline right = halves[1].At(index);
  for (int i = 0; i < Outline::kDirections; ++i) {
    seat.reach[i] = std::max(seat.reach[i], right.reach[(Outline::kDirections - i) % Outline::kDirections] +
                                                Dot(right.section.centre - seat.section.centre, seat.Direction(i)));
  }
  return seat;
}

// A U in the body's middle plane, from the back at 0 to the front at a half turn.
struct SeamCurve {
  Vec3 back, front;
  double depth = 0;

  Vec3 At(double radians) const {
    constexpr double kPower = 2.4;  // Fuller than an ellipse.
    const double c = Cos(radians), s = Sin(radians),
                 radius = Pow(Pow(std::abs(c) + 1e-9, kPower) + Pow(std::abs(s) + 1e-9, kPower), -1 / kPower);
    return Lerp(back, front, 0.5 - 0.5 * radius * c) - Vec3{0, depth * radius * s, 0};
  }
};

// Leads the half's outlines in to the seam, and keeps them on their own side of the other half.
void JoinToSeam(Sweep& half, const Sweep& other, const SeamCurve& seam, const Heights& heights) {
  constexpr int kSamples = 64;
  for (int i = 0; i <= kSamples; ++i) {
    const Vec3 point = seam.At(kPi * i / kSamples);
    half[static_cast<int>(IndexAt(half, heights, point.y))].Add(point);
  }
  for (int i = 0; i < half.size(); ++i) {
    double& inner = half[i].reach[Outline::kOtherSide];
    const double apart = Dot(half[i].section.centre - other[i].section.centre, half[i].section.side);
    inner = std::min(inner, std::max(0.5 * apart, 0.3 * inner));
  }
}

// Indices of the sweep, with one at the knee.
std::vector<double> LegRows(const Sweep& sweep, double fork, double knee, double spacing) {
  std::vector<double> rows = {fork};
  for (const double end : {knee, sweep.last()}) {
    const double start = rows.back();
    const int steps = end > start ? StepsIn(sweep.Run(end) - sweep.Run(start), spacing, end == knee ? 2 : 1) : 0;
    for (int i = 1; i <= steps; ++i) rows.push_back(Mix(start, end, static_cast<double>(i) / steps));
  }
  return rows;
}

// The first row dips with the seam and is unevenly spaced. Those below it grow level and even by the knee.
Rows LegBelow(const std::vector<Vec3>& first, const Sweep& sweep, const Heights& heights, const Workbench& bench) {
  const int count = static_cast<int>(first.size());
  const double fork = IndexAt(sweep, heights, heights.fork), knee_height = bench.form().HeightAt(-1);
  const double knee =
      knee_height - heights.hem < 0.5 * bench.spacing() ? sweep.last() : IndexAt(sweep, heights, knee_height);
  std::vector<double> dips, twists;
  double mean_twist = 0;
  for (int column = 0; column < count; ++column) {
    const double index = IndexAt(sweep, heights, first[column].y);
    dips.push_back(index - fork);
    twists.push_back(std::remainder(sweep.At(index).AngleOf(first[column]) - 2 * kPi * column / count, 2 * kPi));
    mean_twist += twists.back() / count;
  }
  Rows rows = {first};
  for (const double index : LegRows(sweep, fork, knee, 1.25 * bench.spacing())) {
    if (index == fork) continue;
    const double left = std::max(0.0, (knee - index) / (knee - fork));
    std::vector<Vec3>& row = rows.emplace_back();
    for (int column = 0; column < count; ++column) {
      row.push_back(sweep.At(index + left * dips[column])
                        .PointAt(2 * kPi * column / count + Mix(mean_twist, twists[column], left)));
    }
  }
  return rows;
}

}  // namespace

TrouserCut CutTrousers(const Workbench& bench, const TrouserStyle& style) {
  const Heights heights = HeightsOf(bench, style);
  std::array<Sweep, 2> halves = {DrapeHalf(bench, style, Side::kLeft, heights),
                                 DrapeHalf(bench, style, Side::kRight, heights)};
  const double fork = IndexAt(halves[0], heights, heights.fork);
  const int half = StepsIn(0.5 * SeatAt(halves, fork).Girth(), 1.2 * bench.spacing(), 4),
            rows = StepsIn(heights.waist - heights.fork, bench.spacing()), seam_steps = std::max(2, half / 2);
  TrouserCut cut;
  for (int row = 0; row <= rows; ++row) {
    const Outline outline = SeatAt(halves, fork * row / rows);
    std::vector<Vec3>& points = cut.seat.emplace_back();
    for (int column = 0; column < 2 * half; ++column) points.push_back(outline.PointAt(kPi * column / half));
  }
  const SeamCurve seam{cut.seat.back()[half], cut.seat.back()[0], heights.fork - heights.crotch};
  for (int step = 1; step < seam_steps; ++step) cut.seam.push_back(seam.At(kPi * step / seam_steps));
  for (const int side : {0, 1}) {
    JoinToSeam(halves[side], halves[1 - side], seam, heights);
    std::vector<Vec3> first;
    for (int column = 0; column <= half; ++column)
      first.push_back(cut.seat.back()[side == 0 ? column : (2 * half - column) % (2 * half)]);
    first.insert(first.end(), cut.seam.begin(), cut.seam.end());
    cut.legs[side] = LegBelow(first, halves[side], heights, bench);
  }
  return cut;
}

}  // namespace vix::garment::hanging
