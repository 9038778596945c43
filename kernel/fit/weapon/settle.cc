#include "kernel/fit/weapon/settle.h"

#include <algorithm>
#include <ranges>

#include "kernel/base/portable_math.h"

namespace vix::fit::hold {
namespace {

constexpr double kSoftness = 0.12;   // Of a finger's width: a gap or a dent that doesn't show.
constexpr double kStiffness = 0.02;  // A radian at a joint is as bad as a miss of 0.14 widths.
constexpr size_t kMostFaces = 96;
constexpr int kMostSweeps = 3;

// The skin past the first bone, thinned evenly if it is dense.
std::vector<int> FeelingFaces(const Digit& digit, const Flesh& flesh) {
  const rig::Role from = digit.bones[digit.bones.size() > 1 ? 1 : 0].role, last = digit.bones.back().role;
  const std::vector<int> all = flesh.Faces([&](rig::Role role) { return from <= role && role <= last; });
  std::vector<int> some;
  for (size_t i = 0; i < all.size(); i += (all.size() + kMostFaces - 1) / kMostFaces) some.push_back(all[i]);
  return some;
}

// In widths, squared. Every point inside counts, so a finger that is buried has a way out.
double Misfit(const TriangleMesh& skin, double width, bool must_touch, const PlacedWeapon& weapon, double give_up) {
  double gap = kInfinity, deepest = 0, sum = 0;
  const auto feel = [&](const Vec3& p) {
    const double distance = weapon.SignedDistanceTo(p) / width, depth = Square(std::max(0.0, -distance - kSoftness));
    gap = std::min(gap, distance);
    deepest = std::max(deepest, depth);
    sum += depth;
    return 2 * deepest > give_up;
  };
  if (std::ranges::any_of(skin.positions, feel)) return kInfinity;
  for (int face = 0; face < skin.faces.size(); ++face) {
    const Vec3 &a = skin.Corner(face, 0), &b = skin.Corner(face, 1), &c = skin.Corner(face, 2);
    const bool wide = std::max({Distance(a, b), Distance(b, c), Distance(c, a)}) > 0.7 * width;
    if (wide && feel((a + b + c) / 3)) return kInfinity;
  }
  return 2 * deepest + 4 * sum / skin.positions.size() + (must_touch ? Square(std::max(0.0, gap - kSoftness)) : 0);
}

rig::Puppet Turning(rig::Puppet puppet, std::span<const Freedom> freedoms) {
  // From the tip, so that each axis is still where it was.
  for (const Freedom& freedom : std::views::reverse(freedoms)) puppet.Turn(freedom.role, freedom.axis, freedom.turned);
  return puppet;
}

}  // namespace

void Settle(const Digit& digit, double finger_width, bool must_touch, const Flesh& flesh, const PlacedWeapon& weapon,
            std::span<Freedom> freedoms, rig::Puppet& puppet) {
  constexpr double kGoodEnough = 0.004;
  const std::vector<int> faces = FeelingFaces(digit, flesh);
  if (faces.empty()) return;
  double least = Misfit(flesh.Posed(faces, puppet), finger_width, must_touch, weapon, kInfinity), misfit = least;
  const auto improves = [&](Freedom& freedom, double step) {
    const double before = freedom.turned;
    freedom.turned = std::clamp(before + step, freedom.least, freedom.most);
    double strain = 0;
    for (const Freedom& each : freedoms) strain += kStiffness * Square(each.turned);
    if (freedom.turned != before && strain < least) {
      const TriangleMesh skin = flesh.Posed(faces, Turning(puppet, freedoms));
      const double trial = Misfit(skin, finger_width, must_touch, weapon, least - strain);
      if (trial + strain < 0.99 * least) {
        misfit = trial;
        least = trial + strain;
        return true;
      }
    }
    freedom.turned = before;
    return false;
  };
  for (const double step : {Radians(24), Radians(10), Radians(4)}) {
    bool moved = true;
    for (int sweep = 0; moved && sweep < kMostSweeps; ++sweep) {
      moved = false;
      for (Freedom& freedom : freedoms) {
        if (misfit > kGoodEnough && (improves(freedom, -step) || improves(freedom, step))) moved = true;
      }
    }
  }
  puppet = Turning(puppet, freedoms);
}

}  // namespace vix::fit::hold
