#include "kernel/fit/weapon/butt.h"

#include <algorithm>

namespace vix::fit::hold {

std::vector<Vec3> ButtPlate(const WeaponSurface& surface, const WeaponAnatomy& anatomy) {
  constexpr double kDepth = 0.05;  // Of the weapon's length: enough for a plate that is hollow or slants.
  constexpr int kRows = 12, kColumns = 4;
  const Vec3 &middle = *anatomy.stock, side = Cross(anatomy.up, anatomy.forward);
  Box box;
  box.Add(Vec3());
  for (const Vec3& p : surface.tree.mesh().positions) {
    const Vec3 local = {Dot(p - middle, side), Dot(p - middle, anatomy.up), Dot(p - middle, anatomy.forward)};
    if (std::abs(local.z) < kDepth * anatomy.length) box.Add(local);
  }
  std::vector<Vec3> plate = {middle};
  for (int row = 0; row <= kRows; ++row) {
    for (int column = 0; column <= kColumns; ++column) {
      const Vec3 behind = middle + (box.low.x + (box.high.x - box.low.x) * column / kColumns) * side +
                          (box.low.y + (box.high.y - box.low.y) * row / kRows) * anatomy.up +
                          box.low.z * anatomy.forward;
      plate.push_back(surface.tree.Closest(behind).position);
    }
  }
  return plate;
}

std::optional<double> Standoff(const std::vector<Vec3>& plate, const Placing& weapon, const Vec3& aim,
                               const TriangleTree& skin, double reach) {
  std::optional<double> most;
  for (const Vec3& p : plate) {
    const std::optional<SurfacePoint> hit = skin.FirstHit(weapon.Point(p) + reach * aim, -aim, 1.2 * reach);
    if (hit) most = std::max(most.value_or(-kInfinity), reach - hit->distance);
  }
  return most;
}

}  // namespace vix::fit::hold
