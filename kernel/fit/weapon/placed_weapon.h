// A weapon's surface, asked about wherever and at whatever size it is put.
#pragma once

#include <optional>

#include "kernel/scene/quaternion.h"
#include "kernel/scene/scene.h"
#include "kernel/spatial/triangle_tree.h"
#include "kernel/spatial/winding_number.h"

namespace vix::fit::hold {

// From the weapon's file to the world: scales, then turns, then shifts.
struct Placing {
  Quaternion turn = {0, 0, 0, 1};
  double scale = 1;
  Vec3 shift;

  Vec3 Point(const Vec3& p) const { return scale * Turned(turn, p) + shift; }
  Vec3 InFile(const Vec3& p) const { return Turned(Inverse(turn), p - shift) / scale; }
  // The same turn and scale, with the file's point `p` at `place`.
  Placing With(const Vec3& p, const Vec3& place) const { return {turn, scale, shift + place - Point(p)}; }
  Transform AsTransform() const { return Transform::FromParts(shift, turn, {scale, scale, scale}); }
};

// In the weapon's file's space. It may be open, inside out, or made of parts that overlap.
struct WeaponSurface {
  explicit WeaponSurface(const TriangleMesh& soup) : tree(soup), winding(soup) {}

  TriangleTree tree;
  WindingNumber winding;
};

// Every argument and answer is in world space.
struct PlacedWeapon {
  const WeaponSurface& surface;
  Placing placing;

  bool Contains(const Vec3& p) const { return std::abs(surface.winding.At(placing.InFile(p))) > 0.5; }
  double DistanceTo(const Vec3& p) const { return placing.scale * surface.tree.Closest(placing.InFile(p)).distance; }
  double SignedDistanceTo(const Vec3& p) const { return Contains(p) ? -DistanceTo(p) : DistanceTo(p); }

  // How far from `from` the segment first meets the surface.
  std::optional<double> Meets(const Vec3& from, const Vec3& to) const {
    const Vec3 a = placing.InFile(from), b = placing.InFile(to);
    if (a == b) return std::nullopt;
    const std::optional<SurfacePoint> hit = surface.tree.FirstHit(a, Normalized(b - a), Distance(a, b));
    return hit ? std::optional(placing.scale * hit->distance) : std::nullopt;
  }
};

}  // namespace vix::fit::hold
