#pragma once

#include "absl/status/statusor.h"
#include "kernel/fit/weapon/anatomy.h"
#include "kernel/fit/weapon/anatomy/clues.h"
#include "kernel/fit/weapon/anatomy/side_view.h"

namespace vix::fit::anatomy {

// Of a sword, an axe or a staff, lying either way round in the view. Fails if neither end could be held.
absl::StatusOr<WeaponAnatomy> MeleeParts(const SideView& either_way, const Clues& clues);

}  // namespace vix::fit::anatomy
