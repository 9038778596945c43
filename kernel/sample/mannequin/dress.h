// Hair and a skirt, measured on the skin that they go over. Each is the left half, as the skin is.
#pragma once

#include "kernel/sample/mannequin/figure.h"

namespace vix::mannequin {

Cage Hair(const Physique& physique, const Figure& figure);
Cage Skirt(const Figure& figure);

}  // namespace vix::mannequin
