#include "kernel/fit/weapon/anatomy.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/fit/weapon/anatomy/axes.h"
#include "kernel/fit/weapon/anatomy/clues.h"
#include "kernel/fit/weapon/anatomy/gun.h"
#include "kernel/fit/weapon/anatomy/melee.h"
#include "kernel/spatial/closest_point.h"

namespace vix::fit {
namespace {

using anatomy::Axes;
using anatomy::Clues;
using anatomy::Landmark;
using anatomy::SideView;
using rig::Evidence;

// Over the weapon's length: how far from its surface a point may be and still be on it, or in it.
constexpr double kOnTheModel = 0.04;

Vec3 NearestOn(const TriangleMesh& soup, const Vec3& point) {
  Vec3 nearest = soup.Corner(0, 0);
  for (int face = 0; face < soup.faces.size(); ++face) {
    const Vec3 other = ClosestOnTriangle(point, soup.Corner(face, 0), soup.Corner(face, 1), soup.Corner(face, 2));
    if (SquaredLength(other - point) < SquaredLength(nearest - point)) nearest = other;
  }
  return nearest;
}

Vec3 SizeAlong(const TriangleMesh& soup, const Axes& axes) {
  const Box box = anatomy::BoundsAlong(soup, axes);
  return box.high - box.low;
}

absl::Status CheckProportions(const Vec3& size) {
  if (size.z < 1e-3 * size.x) {
    return absl::InvalidArgumentError("the weapon is a flat sheet, with nothing for a hand to close on.");
  }
  if (size.x < 1.5 * size.z) {
    return absl::InvalidArgumentError(
        "the weapon is about as thick as it is long, so it points nowhere. Is it a weapon?");
  }
  return absl::OkStatus();
}

// A stray part, such as a cartridge parked out of sight, would pass for the muzzle and set the length.
absl::Status CheckWhole(const SideView& view) {
  int gaps = 0;
  for (int x = 1; x <= view.Last(); ++x) gaps += view.Extent(x) ? 0 : 1;
  if (gaps < 0.15 * view.Span()) return absl::OkStatus();
  return absl::InvalidArgumentError("the weapon's parts lie far apart. Its file should show one weapon and no more.");
}

// Makes the directions of unit length.
absl::StatusOr<WeaponHints> Checked(WeaponHints hints) {
  for (const auto& [way, setting] : {std::pair(&hints.forward, "--muzzle"), std::pair(&hints.up, "--weapon-up")}) {
    if (!*way) continue;
    if (!std::isnormal(Length(**way)))
      return absl::InvalidArgumentError(absl::StrFormat("%s is no direction.", setting));
    *way = Normalized(**way);
  }
  if (hints.forward && hints.up && std::abs(Dot(*hints.forward, *hints.up)) > 0.7) {
    return absl::InvalidArgumentError("--weapon-up lies along --muzzle. It must stand across it.");
  }
  if (hints.hands && *hints.hands != 1 && *hints.hands != 2) return absl::InvalidArgumentError("--hands is 1 or 2.");
  if (hints.hands == 1 && hints.handguard) {
    return absl::InvalidArgumentError("--handguard is for a second hand, but --hands is 1.");
  }
  return hints;
}

absl::Status CheckDirections(const WeaponHints& hints, double length, double longest) {
  if (length > 0.45 * longest) return absl::OkStatus();
  if (hints.forward) return absl::InvalidArgumentError("--muzzle points across the weapon, not along it.");
  if (hints.up) return absl::InvalidArgumentError("--weapon-up points along the weapon, not across it.");
  return absl::OkStatus();
}

// Hints take the place of names. A name that is off the model is dropped, and such a hint is refused.
absl::StatusOr<Clues> GatherClues(const Scene& scene, const TriangleMesh& soup, const WeaponHints& hints,
                                  const SideView& view, double length) {
  const auto on_model = [&](const Vec3& point) {
    if (!(Distance(point, soup.Corner(0, 0)) < 10 * length)) return false;
    const Vec2 at = view.Project(point);
    const bool inside = Distance(point, view.Lift(at)) * view.Span() < length * view.Thickness(at) / 2;
    return inside || Distance(point, NearestOn(soup, point)) < kOnTheModel * length;
  };
  Clues clues = anatomy::CluesInNames(scene, soup.Area());
  for (std::optional<Landmark>* mark : {&clues.front, &clues.grip, &clues.handguard, &clues.stock, &clues.handle}) {
    if (*mark && (*mark)->exact && !on_model((*mark)->point)) mark->reset();
  }
  for (const auto& [hint, mark, setting] :
       {std::tuple(hints.grip, &clues.grip, "--grip"), std::tuple(hints.handguard, &clues.handguard, "--handguard"),
        std::tuple(hints.stock, &clues.stock, "--stock")}) {
    if (!hint) continue;
    if (!on_model(*hint)) {
      const Box box = soup.Bounds();
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s %g,%g,%g is not on the weapon, which reaches from %.3g,%.3g,%.3g to %.3g,%.3g,%.3g in its file.", setting,
          hint->x, hint->y, hint->z, box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z));
    }
    *mark = Landmark{*hint, Evidence::kUser, true};
  }
  if (hints.stock) clues.kind = WeaponKind::kGun;
  clues.forward_known = hints.forward.has_value();
  clues.up_known = hints.up.has_value();
  clues.hands = hints.hands;
  return clues;
}

// Takes a node named "handle" for the grip, unless it is above a gun's bore.
absl::StatusOr<WeaponAnatomy> ReadShape(const SideView& view, Clues& clues) {
  bool may_be_gun = false;
  if (clues.kind != WeaponKind::kMelee) {
    const anatomy::GunReading gun = anatomy::ReadAsGun(view, clues);
    // Turned round by the user, a gun no longer looks like one, but it still is.
    const bool turned = (clues.forward_known || clues.up_known) && anatomy::ReadAsGun(view, {}).convincing;
    if (gun.convincing || turned || clues.kind == WeaponKind::kGun) {
      if (clues.grip || !clues.handle ||
          gun.view.Project(clues.handle->point).y > gun.muzzle.y - kOnTheModel * view.Span())
        return anatomy::GunParts(gun, clues);
      clues.grip = clues.handle;
      return anatomy::GunParts(anatomy::ReadAsGun(view, clues), clues);
    }
    may_be_gun = gun.possible;
  }
  if (!clues.grip) clues.grip = clues.handle;
  absl::StatusOr<WeaponAnatomy> parts = anatomy::MeleeParts(view, clues);
  if (parts.ok()) parts->may_be_gun = may_be_gun;
  return parts;
}

// Puts what was marked exactly in place of what was found near it, and says what each part rests on.
void Credit(const Clues& clues, const TriangleMesh& soup, WeaponAnatomy& parts) {
  const auto credit = [](const std::optional<Landmark>& mark, Vec3& point, Evidence& by) {
    if (!mark) return;
    by = mark->by;
    if (mark->exact) point = mark->point;
  };
  credit(clues.grip, parts.grip.centre, parts.grip.by);
  if (parts.handguard) credit(clues.handguard, parts.handguard->centre, parts.handguard->by);
  if (parts.stock) {
    credit(clues.stock, *parts.stock, parts.stock_by);
    if (parts.stock_by != Evidence::kUser) parts.stock = NearestOn(soup, *parts.stock);
  }
  if (clues.front && Dot(clues.front->point - parts.grip.centre, parts.forward) > 0) {
    credit(clues.front, parts.muzzle, parts.forward_by);
  }
  if (clues.forward_known) parts.forward_by = Evidence::kUser;
}

// A gun's stock, grip and handguard follow each other toward its muzzle.
absl::Status CheckOrder(const WeaponAnatomy& parts, const WeaponHints& hints) {
  const auto ahead = [&](const Vec3& point) { return Dot(point - parts.grip.centre, parts.forward) / parts.length; };
  const auto refuse = [&](const char* fault, const char* setting) {
    return absl::InvalidArgumentError(absl::StrFormat("the weapon's %s. Check %s against --grip%s.", fault, setting,
                                                      hints.forward ? " and --muzzle" : ""));
  };
  if (hints.hands == 2 && !parts.handguard) return refuse("grip leaves no room for a second hand", "--hands");
  if (hints.handguard && !parts.handguard) return refuse("grip leaves no room for a second hand", "--handguard");
  if (parts.handguard && Distance(parts.handguard->centre, parts.grip.centre) < 0.02 * parts.length) {
    return refuse("two hands would be in one place", hints.handguard ? "--handguard" : "--hands");
  }
  if (ahead(parts.muzzle) < 0.1) return refuse("grip is at its very front", "--muzzle");
  if (parts.kind == WeaponKind::kMelee) return absl::OkStatus();
  if (parts.handguard && ahead(parts.handguard->centre) <= 0)
    return refuse("handguard is behind its grip", "--handguard");
  if (parts.stock && ahead(*parts.stock) >= 0) return refuse("stock is ahead of its grip", "--stock");
  if (Dot(parts.grip.centre - parts.muzzle, parts.up) > kOnTheModel * parts.length && hints.up) {
    return refuse("grip is above its barrel", "--weapon-up");
  }
  return absl::OkStatus();
}

absl::StatusOr<WeaponAnatomy> Resolve(const TriangleMesh& soup, const SideView& view, Clues clues,
                                      const WeaponHints& hints) {
  VIX_ASSIGN_OR_RETURN(WeaponAnatomy parts, ReadShape(view, clues));
  parts.length = SizeAlong(soup, {parts.forward, parts.up, view.Frame().side}).x;
  Credit(clues, soup, parts);
  VIX_RETURN_IF_ERROR(CheckOrder(parts, hints));
  return parts;
}

Clues WithoutNames(Clues clues) {
  for (std::optional<Landmark>* mark : {&clues.front, &clues.grip, &clues.handguard, &clues.stock, &clues.handle}) {
    if (*mark && (*mark)->by == Evidence::kName) mark->reset();
  }
  if (!clues.stock) clues.kind.reset();
  return clues;
}

}  // namespace

absl::StatusOr<WeaponAnatomy> FindAnatomy(const Scene& scene, const TriangleMesh& soup, const WeaponHints& hints) {
  VIX_ASSIGN_OR_RETURN(const WeaponHints said, Checked(hints));
  if (!std::isnormal(soup.Area())) return absl::InvalidArgumentError("the weapon has no surface.");
  const Axes principal = anatomy::PrincipalAxes(soup);
  const Vec3 size = SizeAlong(soup, principal);
  VIX_RETURN_IF_ERROR(CheckProportions(size));
  const Axes axes = anatomy::BuiltAxes(soup, principal, said.forward, said.up);
  const double length = SizeAlong(soup, axes).x;
  VIX_RETURN_IF_ERROR(CheckDirections(said, length, size.x));
  const SideView view(soup, axes);
  VIX_RETURN_IF_ERROR(CheckWhole(view));
  VIX_ASSIGN_OR_RETURN(const Clues clues, GatherClues(scene, soup, said, view, length));
  // Names can mislead, and must not fail a weapon that its shape explains.
  const absl::StatusOr<WeaponAnatomy> named = Resolve(soup, view, clues, said);
  return named.ok() ? named : Resolve(soup, view, WithoutNames(clues), said);
}

}  // namespace vix::fit
