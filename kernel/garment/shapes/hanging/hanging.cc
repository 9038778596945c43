#include "kernel/garment/shapes/hanging/hanging.h"

#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {

std::vector<Shape> HangingShapes() {
  return {hanging::TrousersShape(), hanging::SkirtShape(), hanging::ApronShape(), hanging::TabardShape(),
          hanging::CapeShape()};
}

}  // namespace vix::garment
