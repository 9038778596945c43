// The forms that are too fine for the cage: muscles, bust, seat and face.
#pragma once

#include <vector>

#include "kernel/sample/mannequin/cage.h"
#include "kernel/sample/mannequin/physique.h"

namespace vix::mannequin {

// How far each vertex of `skin` moves. The forms are placed once, on `man`, who has the same quads.
std::vector<Vec3> Sculpt(const Physique& physique, const Cage& skin, const Cage& man);

}  // namespace vix::mannequin
