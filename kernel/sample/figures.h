// Solids to try the kernel on.
#pragma once

#include <cstdint>

#include "kernel/sample/solid.h"

namespace vix {

// About a metre tall, with Y up, facing +Z. Its ears, tusks and tail are thin.
Solid Elephant();

// What RandomSolid grows on its body, each from a random place on what is there already.
struct Growths {
  int limbs = 4;
  int rings = 1;       // Each is a handle, unless it happens to sink into the rest.
  int thin_parts = 1;  // Plates and spikes.
};

// One connected piece, two or three units across.
Solid RandomSolid(uint64_t seed, const Growths& growths = {});

}  // namespace vix
