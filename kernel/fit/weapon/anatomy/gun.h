#pragma once

#include "absl/status/statusor.h"
#include "kernel/fit/weapon/anatomy.h"
#include "kernel/fit/weapon/anatomy/clues.h"
#include "kernel/fit/weapon/anatomy/gun_grip.h"

namespace vix::fit::anatomy {

// The grip, the handguard and the stock, to within a cell. Fails if neither the shape nor the clues give a grip.
absl::StatusOr<WeaponAnatomy> GunParts(const GunReading& gun, const Clues& clues);

}  // namespace vix::fit::anatomy
