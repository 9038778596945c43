// The families of shape that recipes can name.
#pragma once

#include <vector>

#include "kernel/garment/recipe.h"

namespace vix::garment {

std::vector<Shape> BandShapes();

std::vector<Shape> TopShapes();

std::vector<Shape> HangingShapes();

std::vector<Shape> BeltShapes();
std::vector<Shape> TrunkPlateShapes();
std::vector<Shape> LimbPlateShapes();
std::vector<Shape> TileShapes();

std::vector<Shape> EndShapes();

}  // namespace vix::garment
