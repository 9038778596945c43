// Where a panel lies on its stuff's maps.
#pragma once

#include <array>
#include <vector>

#include "kernel/garment/panel.h"

namespace vix::garment {

// Every map repeats along u after about this many metres. All but fabric's do so along v too.
inline constexpr double kMapRepeat = 0.4;

// Fabric's maps hold a hem and the cloth, one over the other, so that one material serves both. These are values of v,
// with room between them for what filtering spreads.
inline constexpr double kHemEdge = 0.03, kHemSeam = 0.15, kClothTop = 0.25, kClothBottom = 0.97;
inline constexpr double kClothLength = 1.2;  // Metres from its top to its bottom. A longer panel stretches it.

// For each face's corners. A piece that meets itself, as a tube does, takes a whole number of repeats, so no seam
// shows.
std::vector<std::array<Vec2, 3>> MapCoordinates(const Panel& panel);

}  // namespace vix::garment
