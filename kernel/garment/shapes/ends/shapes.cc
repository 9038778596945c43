#include "kernel/garment/shapes/ends/shapes.h"

#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {

std::vector<Shape> EndShapes() { return {ends::BootShape()}; }

}  // namespace vix::garment
