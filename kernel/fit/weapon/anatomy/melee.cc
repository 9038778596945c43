#include "kernel/fit/weapon/anatomy/melee.h"

#include <algorithm>
#include <vector>

#include "kernel/base/portable_math.h"

namespace vix::fit::anatomy {
namespace {

// In widths of the handle, which is some 30 mm across.
constexpr double kHalfFist = 1.7;
constexpr double kLongHaft = 21;

// A cut across the weapon. Its core is its stoutest part: the handle, and not the knuckle bow beside it.
struct Section {
  double middle = 0, width = 1, thickness = 1;  // Of the core.
  double filled = 1;                            // The width of all parts together.
  double air = 0;                               // Between them.

  double Girth() const { return std::max(filled, thickness); }
  double Flatness() const { return std::max(width, thickness) / std::min(width, thickness); }
};

class Sections {
 public:
  explicit Sections(const SideView& view) {
    for (int x = 1; x <= view.Last(); ++x) {
      Section section{.middle = all_.empty() ? 0.5 * view.Rows() : all_.back().middle};
      double stoutest = 0, filled = 0;
      for (const Run& run : view.Runs(x)) {
        double area = 0, thickness = 0;
        for (int y = run.low; y <= run.high; ++y) {
          area += view.Thickness(x, y) + 0.01;
          thickness = std::max(thickness, view.Thickness(x, y));
        }
        filled += run.Height();
        if (area > stoutest) section = {run.Middle(), 1.0 * run.Height(), thickness + 1};
        stoutest = std::max(stoutest, area);
      }
      section.filled = std::max(filled, 1.0);
      if (const std::optional<Run> extent = view.Extent(x)) section.air = extent->Height() - filled;
      all_.push_back(section);
    }
  }

  int Count() const { return static_cast<int>(all_.size()); }
  int Column(double share) const { return 1 + SideView::Round(share * (Count() - 1)); }
  const Section& operator[](int x) const { return all_[std::clamp(x, 1, Count()) - 1]; }

  // Of some measure, between two shares of the length.
  template <typename Measure>
  double Quantile(double from, double to, Measure measure, double rank = 0.5) const {
    std::vector<double> values;
    for (int x = Column(from); x <= Column(to); ++x) values.push_back(std::invoke(measure, (*this)[x]));
    std::ranges::sort(values);
    return values[SideView::Round(rank * static_cast<double>(values.size() - 1))];
  }

  // The core's middle, smoothed over the columns within `reach`.
  Vec2 Centre(double x, double reach) const {
    const double last = Count() - 1;
    return {x, Quantile((x - 1 - reach) / last, (x - 1 + reach) / last, &Section::middle)};
  }

 private:
  std::vector<Section> all_;
};

// How much the rear end is like a handle: slim and round, not pointed, and with no flat blade unless that runs on.
double HandleLikeness(const Sections& sections) {
  const double girth = sections.Quantile(0.04, 0.2, &Section::Girth);
  const double flatness = sections.Quantile(0.03, 0.16, &Section::Flatness);
  const double bluntness = std::min(1.0, sections.Quantile(0, 0.03, &Section::Girth) / girth);
  const double stoutness =
      sections.Quantile(0.02, 0.12, &Section::thickness) / sections.Quantile(0.4, 0.6, &Section::thickness);
  return -Log(girth) - 1.5 * Log(flatness) + Log(bluntness) + 1.5 * Log(std::min(stoutness, 0.8));
}

bool PointsBackward(const SideView& view, const Clues& clues) {
  if (clues.forward_known) return false;
  const auto along = [&](const Landmark& mark) { return view.Project(mark.point).x / view.Span() - 0.5; };
  if (clues.grip && std::abs(along(*clues.grip)) > 0.1) return along(*clues.grip) > 0;
  if (clues.front && std::abs(along(*clues.front)) > 0.03) return along(*clues.front) < 0;
  return HandleLikeness(Sections(view.Flipped(true, false))) > HandleLikeness(Sections(view));
}

// The handle or the haft: from the pommel to the guard, the blade or the head.
struct Shaft {
  int start = 0, end = 0;
  double width = 0;
  bool hilt = false;  // Short, with a blade beyond.
};

Shaft FindShaft(const Sections& sections) {
  // The slimmest place near the end, and what is much like it on both sides.
  const double width = sections.Quantile(0.04, 0.2, &Section::Girth, 0.3);
  const double thickness = sections.Quantile(0.04, 0.14, &Section::thickness, 0.3);
  int seed = sections.Column(0.07);
  while (seed < sections.Column(0.2) && sections[seed].Girth() > 1.3 * width) ++seed;
  const auto alike = [&](int x) {
    return sections[x].Girth() < 1.9 * width && sections[x].thickness > 0.55 * thickness;
  };
  Shaft shaft{seed, seed, width};
  while (shaft.start > 1 && alike(shaft.start - 1)) --shaft.start;
  while (shaft.end < sections.Count() && alike(shaft.end + 1)) ++shaft.end;
  // A mere collar ends no haft that runs on beyond it, as slim and as round.
  const int middle = sections.Column(0.5);
  if (shaft.end < middle && sections.Quantile(0.05, 0.5, &Section::Girth, 1) < 3 * width &&
      sections.Quantile(0.3, 0.7, &Section::Flatness) < 1.4 && alike(middle)) {
    shaft.end = middle;
    while (shaft.end < sections.Count() && alike(shaft.end + 1)) ++shaft.end;
  }
  shaft.hilt = shaft.end < sections.Column(0.46);
  return shaft;
}

// Not a plank, a plate, or one side of a hoop.
bool Holdable(const SideView& view, const Sections& sections, const Shaft& shaft) {
  const int middle = (shaft.start + shaft.end) / 2;
  return shaft.width < 0.2 * view.Span() && sections.Quantile(0.03, 0.2, &Section::Flatness) < 6 &&
         sections.Quantile(0.15, 0.45, &Section::air) < 0.2 * view.Span() &&
         view.Thickness(Vec2{1.0 * middle, sections[middle].middle}) > 0;
}

Handle HandleAt(const SideView& view, const Sections& sections, const Shaft& shaft, double x) {
  const double reach = std::min(kHalfFist * shaft.width, 0.3 * (shaft.end - shaft.start)) + 1;
  const Vec2 way = sections.Centre(x + reach, reach / 2) - sections.Centre(x - reach, reach / 2);
  // A lean of a cell or so is only the picture's grain.
  return {view.Lift({x, sections[SideView::Round(x)].middle}),
          std::abs(way.y) > 1 ? view.Direction(way) : view.Frame().forward};
}

// Positive if the back is up. An axe's head stands out toward its edge. A blade is thicker at its back, and curves
// toward it.
double BackUp(const SideView& view, const Sections& sections, const Shaft& shaft) {
  const double line = sections.Centre(shaft.end - shaft.width, shaft.width).y;
  double area = 0, area_moment = 0, volume = 0, volume_moment = 0;
  for (int x = shaft.end; x <= view.Last(); ++x) {
    for (int y = 1; y < view.Rows(); ++y) {
      if (!view.Filled(x, y)) continue;
      const double rise = y - (shaft.hilt ? sections[x].middle : line);
      area += 1;
      area_moment += rise;
      volume += view.Thickness(x, y);
      volume_moment += view.Thickness(x, y) * rise;
    }
  }
  if (volume <= 0) return 0;
  if (!shaft.hilt) return -area_moment / area;
  const double bow = (line + sections[view.Last()].middle) / 2 - sections[(shaft.end + view.Last()) / 2].middle;
  return volume_moment / volume + 0.2 * bow;
}

// With the tip forward and the back up.
SideView Righted(const SideView& either_way, const Clues& clues) {
  const SideView view = either_way.Flipped(PointsBackward(either_way, clues), false);
  const Sections sections(view);
  return view.Flipped(false, !clues.up_known && BackUp(view, sections, FindShaft(sections)) < 0);
}

// The columns of the leading hand and of the other.
std::pair<double, double> PlaceHands(const Shaft& shaft, bool both) {
  const double length = shaft.end - shaft.start, half = kHalfFist * shaft.width;
  if (shaft.hilt) {
    const double first = shaft.end - std::min(half, length / (both ? 4 : 2));
    return {first, std::max(first - 2.2 * half, shaft.start + length / 5)};
  }
  if (both) return {shaft.start + 0.25 * length, shaft.start + 0.58 * length};
  return {shaft.start + std::clamp(1.5 * half, 0.2 * length, 0.4 * length), 0};
}

}  // namespace

absl::StatusOr<WeaponAnatomy> MeleeParts(const SideView& either_way, const Clues& clues) {
  const SideView view = Righted(either_way, clues);
  const Sections sections(view);
  const Shaft shaft = FindShaft(sections);
  if (!Holdable(view, sections, shaft) && !clues.grip) {
    return absl::InvalidArgumentError(
        "the weapon has neither a gun's grip nor an end slim enough to hold. Say where it is held with --grip.");
  }
  const bool both = clues.hands ? *clues.hands == 2
                                : clues.handguard || (!shaft.hilt && shaft.end - shaft.start > kLongHaft * shaft.width);
  auto [first, second] = PlaceHands(shaft, both);
  if (clues.grip) {
    // A named mesh that is the whole shaft says no more than the shape did.
    const double x = view.Project(clues.grip->point).x;
    if (clues.grip->exact || std::abs(2 * x - shaft.start - shaft.end) > 0.5 * (shaft.end - shaft.start)) {
      const double gap = second - first;
      second = x + gap > 1 && x + gap < view.Last() ? x + gap : x - gap;
      first = x;
    }
  }
  if (clues.handguard) second = view.Project(clues.handguard->point).x;

  WeaponAnatomy parts{.kind = WeaponKind::kMelee, .forward = view.Frame().forward, .up = view.Frame().up};
  parts.grip = HandleAt(view, sections, shaft, first);
  if (both) parts.handguard = HandleAt(view, sections, shaft, second);
  // A blade ends in its tip. A haft runs on through its head, whose corners may reach farther.
  const Vec2 from = view.Project(parts.grip.centre), neck = sections.Centre(shaft.end - shaft.width, shaft.width);
  Vec2 tip{1.0 * view.Last(), sections[view.Last()].middle};
  if (!shaft.hilt && neck.x > from.x + shaft.width) tip = from + (tip.x - from.x) / (neck.x - from.x) * (neck - from);
  parts.muzzle = view.Lift(tip);
  if (!clues.forward_known && !clues.up_known && std::abs(tip.y - from.y) > 1) {
    const Vec2 way = tip - from;
    parts.forward = view.Direction(way);
    parts.up = view.Direction({-way.y, way.x});
  }

  return parts;
}

}  // namespace vix::fit::anatomy
