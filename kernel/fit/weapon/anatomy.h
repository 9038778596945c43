// Where a weapon is held and which way it points. Everything is in the weapon's own file's space.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "kernel/rig/role.h"
#include "kernel/scene/scene.h"

namespace vix::fit {

enum class WeaponKind : uint8_t {
  kGun,    // Its grip stands across the line of fire.
  kMelee,  // Its grip lies along it: a sword, an axe, a staff.
};

// A place for a hand.
struct Handle {
  Vec3 centre;  // Inside the solid, in the middle of what the hand closes on.
  Vec3 axis;    // Of unit length, from the little finger toward the index finger.
  rig::Evidence by = rig::Evidence::kShape;
};

struct WeaponAnatomy {
  WeaponKind kind = WeaponKind::kGun;
  bool may_be_gun = false;  // It is taken for a melee weapon only because no gun's grip was found.
  // Unit vectors at right angles. For a gun, the line of fire and the way from the grip to the sights. For a melee
  // weapon, the way from the grip to the tip, and that from its cutting edge to its back.
  Vec3 forward, up;
  rig::Evidence forward_by = rig::Evidence::kShape;
  double length = 0;  // Along `forward`.
  Vec3 muzzle;        // Or the tip.
  Handle grip;
  std::optional<Handle> handguard;  // For the support hand. None for a one-handed weapon.
  std::optional<Vec3> stock;        // The middle of the butt plate, on its surface.
  rig::Evidence stock_by = rig::Evidence::kShape;
};

// What a user says, over all that would be found.
struct WeaponHints {
  std::optional<Vec3> forward, up, grip, handguard, stock;
  std::optional<int> hands;
};

// From the hints, then the names of the scene's nodes, then the shape. `soup` is all that the scene shows.
absl::StatusOr<WeaponAnatomy> FindAnatomy(const Scene& scene, const TriangleMesh& soup, const WeaponHints& hints = {});

}  // namespace vix::fit
