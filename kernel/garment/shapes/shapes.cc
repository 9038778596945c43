#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {

std::span<const Shape> AllShapes() {
  static const std::vector<Shape> kShapes = [] {
    std::vector<Shape> all;
    const auto add = [&](const std::vector<Shape>& family) { all.insert(all.end(), family.begin(), family.end()); };
    add(BandShapes());

    add(TopShapes());

    add(HangingShapes());

    add(BeltShapes());
    add(TrunkPlateShapes());
    add(LimbPlateShapes());
    add(TileShapes());

    add(EndShapes());

    return all;
  }();
  return kShapes;
}

}  // namespace vix::garment
