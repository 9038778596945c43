#include "kernel/fit/weapon/anatomy/gun_grip.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "kernel/base/portable_math.h"

namespace vix::fit::anatomy {
namespace {

// How well a grip fits, from 0 to 1.
constexpr double kWithoutTrigger = 0.25;  // At best.
constexpr double kSureGrip = 0.4;

constexpr double kWristRake = 55;  // In degrees. A grip that leans more is the wrist of a stock.

// 1 between `low` and `high`, and falling off outside them: to a half at `slack` from either.
double Within(double value, double low, double high, double slack) {
  return 1 / (1 + Square(Square(std::max({low - value, value - high, 0.0}) / slack)));
}

// The mean underside and top of the columns between two shares of the length.
struct Band {
  double low = 0, high = 0;

  double Height() const { return high - low + 1; }
  double Middle() const { return (low + high) / 2; }
};

Band BandOf(const SideView& view, double from, double to) {
  Band sum;
  int count = 0;
  for (int x = 1 + SideView::Round(from * (view.Span() - 1)); x <= 1 + SideView::Round(to * (view.Span() - 1)); ++x) {
    if (const std::optional<Run> extent = view.Extent(x)) {
      sum = {sum.low + extent->low, sum.high + extent->high};
      ++count;
    }
  }
  return count > 0 ? Band{sum.low / count, sum.high / count} : sum;
}

// The middle of the front face, or of the barrel nearest to it if there are several.
Vec2 MuzzleOf(const SideView& view) {
  const double middle = BandOf(view, 0.99, 1).Middle();
  const std::vector<Run> runs = view.Runs(view.Last() - 1);
  const auto nearest =
      std::ranges::min_element(runs, {}, [&](const Run& run) { return std::abs(run.Middle() - middle); });
  return {1.0 * view.Last(), nearest == runs.end() ? middle : nearest->Middle()};
}

// The grip's width stands in for the hand's size: the trigger is a finger's reach ahead of the fist's top.
double TriggerFit(const Bar& bar, const GunReading& gun) {
  double best = 0;
  for (const Opening& opening : gun.outline.openings) {
    const Vec2 offset = (opening.centre - bar.centre) / bar.radius;
    best =
        std::max(best, Within(Dot(offset, bar.axis), 1.5, 2.6, 1.3) * Within(Cross(offset, bar.axis), 1.5, 3.1, 0.9) *
                           Within(opening.size / bar.radius, 0.7, 2.6, 0.45) *
                           Within(opening.height / opening.size, 0.55, 2, 0.2) *
                           Within((gun.muzzle.y - opening.centre.y) / bar.radius, 1, 9, 0.8));
  }
  return best;
}

// A grip hangs below the bore, leans back, is nearly round, and has most of the gun ahead of it. A magazine is flat and
// leans forward or not at all, and a stock's toe is flat too.
double GripFit(const Bar& bar, const GunReading& gun) {
  const double rake = RakeOf(bar);
  // Nothing hangs below a stock's wrist but the trigger guard.
  const std::optional<Run> column = rake > kWristRake ? gun.view.Extent(SideView::Round(bar.centre.x)) : std::nullopt;
  const double lowest = column ? Within((bar.centre.y - column->low) / bar.radius, 0, 2.3, 0.8) : 1;
  return Square(bar.clarity) * lowest * Within(rake, 8, 66, 12) * (1 - std::min(0.008 * std::abs(rake - 20), 0.6)) *
         Within(bar.roundness, 0.5, 1.3, 0.3) *
         Within(bar.centre.x / gun.view.Span(), 0.07, 0.55, bar.centre.x < 0.07 * gun.view.Span() ? 0.04 : 0.14) *
         Within((gun.muzzle.y - bar.centre.y) / bar.radius, 1.5, 7, rake > 45 ? 1.4 : 0.9);
}

// Returns how well the best one fits, from 0 to 1.
double ChooseGrip(GunReading& gun, const Clues& clues) {
  double best = 0;
  gun.grip.reset();
  for (const Bar& bar : gun.outline.bars) {
    double fit = GripFit(bar, gun) * (kWithoutTrigger + (1 - kWithoutTrigger) * TriggerFit(bar, gun));
    if (clues.grip) {
      const double away = Length(bar.centre - gun.view.Project(clues.grip->point)) / bar.radius;
      fit = away > 2 ? 0 : (fit + 0.1 * bar.clarity) / (1 + away * away);
    }
    if (fit <= best) continue;
    best = fit;
    gun.grip = bar;
  }
  return best;
}

// From -1 to 1, and a half at `typical`.
double Vote(double value, double typical) { return value / (std::abs(value) + typical); }

// What the outline says, apart from the grip, for this way round: the muzzle end is the slimmer, the butt drops below
// it, and the bore lies above the bulk.
double Bearing(const GunReading& gun) {
  const SideView& view = gun.view;
  double votes = 0;
  for (const double share : {0.03, 0.08, 0.16}) {
    const Band rear = BandOf(view, 0, share), front = BandOf(view, 1 - share, 1);
    votes +=
        Vote(front.low - rear.low, 0.15 * view.Rows()) + Vote(rear.Height() - front.Height(), 0.3 * view.Rows()) / 2;
  }
  return votes / 3 + Vote(gun.muzzle.y - BandOf(view, 0, 1).Middle(), 0.1 * view.Rows()) / 2;
}

// Far outweighs the shape.
double Agreement(const SideView& view, const Clues& clues) {
  const auto along = [&](const Landmark& mark) { return view.Project(mark.point).x / view.Span(); };
  const auto weight = [](const Landmark& mark) { return mark.by == rig::Evidence::kUser ? 100 : 10; };
  double sum = 0;
  if (clues.front && along(*clues.front) > 0.55) sum += weight(*clues.front);
  if (clues.stock && along(*clues.stock) < 0.5) sum += weight(*clues.stock);
  if (clues.grip && clues.handguard && along(*clues.grip) < along(*clues.handguard)) sum += weight(*clues.handguard);
  if (clues.handguard && along(*clues.handguard) > 0.5) sum += 1;
  if (clues.grip && along(*clues.grip) < 0.35) sum += 1;
  if (clues.grip && view.Project(clues.grip->point).y < MuzzleOf(view).y) sum += 5;
  return sum;
}

// The share of the picture that is blade: far thinner than the outline about it is wide, or than the grip.
double BladeShare(const SideView& view, const Bar& grip) {
  double filled = 0, thin = 0;
  for (int x = 1; x <= view.Last(); ++x) {
    for (const Run& run : view.Runs(x)) {
      filled += run.Height();
      for (int y = run.low; y <= run.high; ++y) {
        thin += view.Thickness(x, y) < std::max(0.17 * run.Height(), 0.6 * grip.roundness * grip.radius) ? 1 : 0;
      }
    }
  }
  return thin / filled;
}

// Deep and flat, and dropped below the bore.
bool EndsInAButt(const GunReading& gun) {
  const Band rear = BandOf(gun.view, 0.02, 0.1), front = BandOf(gun.view, 0.9, 1);
  const double thickness = gun.view.Thickness(Vec2{0.06 * gun.view.Span(), rear.Middle()});
  return rear.Height() > 2 * std::max(front.Height(), thickness) && thickness > 0.15 * rear.Height() &&
         rear.high < front.high + 0.15 * rear.Height() && rear.Height() < 0.2 * gun.view.Span();
}

// A trigger settles it. Without one, a crossguard or an axe's beard could pass for a grip: but the one stands out on
// both sides, the other is a sliver, and both come with a blade.
bool Convinces(const GunReading& gun) {
  if (!gun.grip) return false;
  const Bar& grip = *gun.grip;
  const double fit = GripFit(grip, gun), from = grip.centre.x / gun.view.Span();
  if (fit * TriggerFit(grip, gun) > 0.08) return true;
  const Band here = BandOf(gun.view, from, from), body = BandOf(gun.view, 0.3 + 0.7 * from, 0.7 + 0.3 * from);
  if (RakeOf(grip) > kWristRake) return fit > 0.1 && EndsInAButt(gun) && BladeShare(gun.view, grip) < 0.2;
  return fit > 0.2 && body.Height() > 1.6 * grip.radius &&
         body.low - here.low > std::max(grip.radius, 1.7 * (here.high - body.high)) &&
         grip.radius > 0.12 * body.Height() && BladeShare(gun.view, grip) < 0.4;
}

// A club or a staff has its middle on one straight line, a hammer's head is deep, and a blade is thin. A gun's stock
// and magazine hang below its bore.
bool CouldBeAGun(const SideView& view) {
  constexpr int kSlices = 10;
  double lowest = kInfinity, highest = -kInfinity, deepest = 0;
  for (int slice = 0; slice < kSlices; ++slice) {
    const Band band = BandOf(view, 1.0 * slice / kSlices, (slice + 1.0) / kSlices);
    lowest = std::min(lowest, band.Middle());
    highest = std::max(highest, band.Middle());
    deepest = std::max(deepest, band.Height());
  }
  return highest - lowest > 0.25 * deepest && deepest < 0.3 * view.Span() && BladeShare(view, {}) < 0.3;
}

}  // namespace

double RakeOf(const Bar& bar) { return Degrees(Atan2(bar.axis.x, bar.axis.y)); }

GunReading ReadAsGun(const SideView& view, const Clues& clues) {
  const Outline outline = OutlineOf(view);
  const auto read = [&](bool forward, bool up) {
    GunReading gun{.view = view.Flipped(forward, up), .outline = Flipped(outline, view, forward, up)};
    gun.muzzle = MuzzleOf(gun.view);
    // The likeliest grip tells the way round even if the hand is to go elsewhere.
    const double fit = ChooseGrip(gun, {});
    const double marked_fit = clues.grip ? ChooseGrip(gun, clues) : fit;
    gun.convincing = fit > kSureGrip;
    const double score = 3 * std::sqrt(fit) + 2 * std::sqrt(marked_fit) + Bearing(gun) + Agreement(gun.view, clues);
    return std::pair(score, std::move(gun));
  };
  auto best = read(false, false);
  for (const auto& [forward, up] : {std::pair(true, false), std::pair(false, true), std::pair(true, true)}) {
    if ((forward && clues.forward_known) || (up && clues.up_known)) continue;
    if (auto other = read(forward, up); other.first > best.first) best = std::move(other);
  }
  GunReading& gun = best.second;
  gun.convincing |= Convinces(gun);
  gun.possible = gun.convincing || CouldBeAGun(gun.view);
  if (gun.grip) gun.grip = Trued(gun.view, *gun.grip);
  return std::move(gun);
}

}  // namespace vix::fit::anatomy
