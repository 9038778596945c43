#include "kernel/garment/shapes/ends/shapes.h"

#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {

std::vector<Shape> EndShapes() {
  return {ends::BootShape(),   ends::GloveShape(), ends::HoodShape(),
          ends::HelmetShape(), ends::HatShape(),   ends::ScarfShape()};
}

}  // namespace vix::garment
