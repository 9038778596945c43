// Weapons to try the fit job on. They are in metres and point along +Z, with +Y up. No name tells their parts.
#pragma once

#include "kernel/scene/scene.h"

namespace vix {

Scene MakeSampleRifle();   // 0.84 m long, with a stock, a pistol grip, a curved magazine and a handguard.
Scene MakeSamplePistol();  // 0.2 m long.
Scene MakeSampleSword();   // 0.95 m long, for one hand. Its edges face up and down.

}  // namespace vix
