#include "kernel/fit/weapon/anatomy/gun.h"

#include <algorithm>
#include <vector>

namespace vix::fit::anatomy {
namespace {

// A model has no true size, so these are in radii of its grip, which is some 22 mm from its middle to its back.
constexpr double kShortestStock = 4.5;
constexpr double kLongestPistol = 17;  // From the grip to the muzzle.
constexpr double kHalfPalm = 1.8;
constexpr double kNearestSupport = 4.5;  // Nearer, the two hands would touch.

// The middle of the rear face.
Vec2 ButtOf(const SideView& view) {
  const int depth = SideView::Round(0.05 * view.Span());
  std::vector<Vec2> face;
  for (int y = 1; y < view.Rows(); ++y) {
    int x = 1;
    while (x <= depth && !view.Filled(x, y)) ++x;
    if (view.Filled(x, y)) face.push_back({x - 0.5, 1.0 * y});
  }
  return face.empty() ? Vec2{1, 0.5 * view.Rows()} : face[face.size() / 2];
}

bool HasStock(const GunReading& gun, const Bar& grip) {
  return grip.centre.x > std::max(kShortestStock * grip.radius, 0.17 * gun.view.Span());
}

// A magazine or a foregrip.
bool HangsAhead(const Bar& bar, const GunReading& gun, const Bar& grip) {
  const std::optional<Run> beyond = gun.view.Extent(SideView::Round(bar.centre.x + 3 * bar.radius));
  if (beyond && beyond->low < bar.centre.y + 0.5 * bar.radius) return false;
  return bar.clarity > 0.7 && std::abs(RakeOf(bar)) < 45 && bar.radius > 0.55 * grip.radius &&
         bar.centre.x > grip.centre.x + 3 * grip.radius && bar.centre.y < gun.muzzle.y - 2 * bar.radius;
}

// Round, or else shaped and raked like the grip, as no magazine is.
bool LikeAForegrip(const Bar& bar, const Bar& grip) {
  const bool twin = RakeOf(bar) > 15 && bar.roundness > 0.85 * grip.roundness;
  return (bar.roundness > 0.7 || twin) && bar.radius < 1.15 * grip.radius &&
         bar.centre.x > grip.centre.x + 6 * grip.radius;
}

std::optional<Bar> FindForegrip(const GunReading& gun, const Bar& grip, const Clues& clues) {
  std::optional<Bar> best;
  const auto merit = [&](const Bar& bar) { return bar.clarity + 0.1 * bar.centre.y / gun.view.Span(); };
  for (const Bar& bar : gun.outline.bars) {
    if (!HangsAhead(bar, gun, grip)) continue;
    const bool fits = clues.handguard ? Length(bar.centre - gun.view.Project(clues.handguard->point)) < 2 * bar.radius
                                      : LikeAForegrip(bar, grip);
    if (fits && (!best || merit(bar) > merit(*best))) best = bar;
  }
  if (!best) return std::nullopt;
  return Trued(gun.view, *best);
}

// For each column, the lowest part that is stout enough to hold, unlike a sling or a trigger guard.
std::vector<std::optional<Run>> Undersides(const SideView& view, double grip_radius) {
  std::vector<std::optional<Run>> undersides(view.Columns());
  for (int x = 1; x <= view.Last(); ++x) {
    for (const Run& run : view.Runs(x)) {
      if (!undersides[x] || (undersides[x]->Height() < 0.7 * grip_radius && run.Height() > undersides[x]->Height())) {
        undersides[x] = run;
      }
    }
  }
  return undersides;
}

// The centre of the largest round section that rests on the underside.
Vec2 CuppedAt(const SideView& view, int x, const Run& run) {
  int rise = 0;
  while (rise < run.Height() / 2 && 2 * rise < std::max(view.Thickness(x, run.low + rise), 0.3 * run.Height())) ++rise;
  return {1.0 * x, 1.0 * run.low + rise};
}

// A palm's width of level underside, ahead of the magazine, about halfway from the grip to the muzzle.
std::optional<Vec2> FindForend(const GunReading& gun, const Bar& grip, const Clues& clues) {
  const SideView& view = gun.view;
  const std::vector<std::optional<Run>> undersides = Undersides(view, grip.radius);
  const double ahead = view.Last() - grip.centre.x;
  const double wanted = clues.handguard ? view.Project(clues.handguard->point).x : grip.centre.x + 0.54 * ahead;
  double nearest = grip.centre.x + std::min(kNearestSupport * grip.radius, 0.5 * ahead);
  const int half = SideView::Round(std::min(kHalfPalm * grip.radius, 0.15 * ahead));
  for (const Bar& bar : gun.outline.bars) {
    if (HangsAhead(bar, gun, grip)) nearest = std::max(nearest, bar.centre.x + bar.radius + half);
  }
  std::optional<Vec2> best;
  double least = kInfinity;
  for (int x = std::max(SideView::Round(grip.centre.x), 0) + half + 1; x + half <= view.Last(); ++x) {
    if (!undersides[x]) continue;
    const Run& run = *undersides[x];
    double uneven = 0;
    for (int other = x - half; other <= x + half; ++other) {
      uneven += undersides[other] ? std::abs(undersides[other]->low - run.low) : grip.radius;
    }
    const double hanging = std::max(0.0, (gun.muzzle.y - run.low) / grip.radius - 3);
    const double bare = std::max(0.0, 1.5 - run.Height() / grip.radius);
    const double cost = (clues.handguard ? 100 : 4) * std::abs(x - wanted) / ahead +
                        2 * uneven / ((2 * half + 1) * grip.radius) + 0.25 * hanging + bare + (x < nearest ? 2 : 0);
    if (cost >= least) continue;
    least = cost;
    best = CuppedAt(view, x, run);
  }
  return best;
}

std::optional<Handle> FindHandguard(const GunReading& gun, const Bar& grip, const Clues& clues) {
  if (const std::optional<Bar> foregrip = FindForegrip(gun, grip, clues)) {
    return Handle{gun.view.Lift(foregrip->centre), gun.view.Direction(foregrip->axis)};
  }
  if (const std::optional<Vec2> forend = FindForend(gun, grip, clues)) {
    return Handle{gun.view.Lift(*forend), gun.view.Frame().forward};
  }
  return std::nullopt;
}

// Where the outline shows no bar, a grip of the usual rake and size.
Bar GripAt(const SideView& view, const Vec3& point) {
  const Vec2 centre = view.Project(point);
  return {.centre = centre,
          .axis = {0.28, 0.96},
          .radius = std::clamp(view.Room(centre), 0.02 * view.Span(), 0.06 * view.Span())};
}

}  // namespace

absl::StatusOr<WeaponAnatomy> GunParts(const GunReading& gun, const Clues& clues) {
  const SideView& view = gun.view;
  if (!gun.grip && !clues.grip) {
    return absl::InvalidArgumentError("the weapon shows no grip below its barrel. Say where it is held with --grip.");
  }
  const Bar grip = gun.grip ? *gun.grip : GripAt(view, clues.grip->point);
  WeaponAnatomy parts{.kind = WeaponKind::kGun,
                      .forward = view.Frame().forward,
                      .up = view.Frame().up,
                      .muzzle = view.Lift(gun.muzzle),
                      .grip = {view.Lift(grip.centre), view.Direction(grip.axis)}};
  if (clues.stock || HasStock(gun, grip)) parts.stock = view.Lift(ButtOf(view));
  const bool long_gun = parts.stock || clues.handguard || view.Last() - grip.centre.x > kLongestPistol * grip.radius;
  if (clues.hands ? *clues.hands == 2 : long_gun) parts.handguard = FindHandguard(gun, grip, clues);
  return parts;
}

}  // namespace vix::fit::anatomy
