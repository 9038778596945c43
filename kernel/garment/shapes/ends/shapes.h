// What is worn on the head, the neck, the hands and the feet.
#pragma once

#include "kernel/garment/recipe.h"

namespace vix::garment::ends {

Shape BootShape();
Shape GloveShape();
Shape HoodShape();
Shape HelmetShape();
Shape HatShape();
Shape ScarfShape();

}  // namespace vix::garment::ends
