// Which way round a gun is, and where its grip is. Each decides the other, so all four ways round are tried.
#pragma once

#include <optional>

#include "kernel/fit/weapon/anatomy/clues.h"
#include "kernel/fit/weapon/anatomy/outline.h"
#include "kernel/fit/weapon/anatomy/side_view.h"

namespace vix::fit::anatomy {

struct GunReading {
  SideView view;  // With the muzzle forward and the sights up.
  Outline outline;
  Vec2 muzzle;
  std::optional<Bar> grip;
  bool convincing = false;  // The shape alone says that this is a gun.
  bool possible = false;    // It has no blade and is deeper at one end, as a gun with an odd grip would be.
};

GunReading ReadAsGun(const SideView& view, const Clues& clues);

// How far a bar's top leans toward the muzzle, in degrees.
double RakeOf(const Bar& bar);

}  // namespace vix::fit::anatomy
