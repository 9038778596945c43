// What is known of a weapon before its shape is read.
#pragma once

#include <optional>

#include "kernel/fit/weapon/anatomy.h"

namespace vix::fit::anatomy {

struct Landmark {
  Vec3 point;
  rig::Evidence by = rig::Evidence::kName;
  bool exact = false;  // It marks the very place. A mesh's centre only tells where to look.
};

struct Clues {
  std::optional<WeaponKind> kind;
  bool forward_known = false, up_known = false;  // The axis already points the right way.
  std::optional<Landmark> front;                 // A muzzle or a tip, or else a barrel or a blade.
  std::optional<Landmark> grip, handguard, stock;
  std::optional<Landmark> handle;  // Of a sword it is the grip, but a gun has several.
  std::optional<int> hands;
};

// From whole words in the names of the shown nodes. A name that covers most of the model, as "Pump_Shotgun" does,
// marks no part.
Clues CluesInNames(const Scene& scene, double whole_area);

}  // namespace vix::fit::anatomy
