// Packs islands into an atlas by their true outlines. docs/packer.md describes the method.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/base/vec.h"

namespace vix {

// Its triangles may have any winding, be degenerate, overlap or be disconnected.
struct Island {
  std::vector<std::array<Vec2, 3>> triangles;
};

enum class Turning : uint8_t { kAny, kQuarter, kFixed };

struct PackOptions {
  int resolution = 2048;  // Texels along each side of a tile.
  double margin = 4;      // Texels between two islands; half of it at a tile's border.
  Turning turning = Turning::kAny;
  std::optional<double> density;  // Texels for each unit of the islands' coordinates. Unset: the most that fits a tile.
  bool udim = false;              // With a density: spill to more tiles.
  bool thorough = false;          // Search twice as long, for a little more coverage and never less.
};

struct IslandPlace {
  Vec2 x_axis{1, 0};  // Where the island's x axis points: a unit vector, exact for quarter turns.
  Vec2 shift;         // Where its origin lies in its tile, whose side is 1.
  int tile = 0;
};

struct Packing {
  std::vector<IslandPlace> places;  // One for each island, in order.
  double density = 0;
  int tiles = 1;
  double coverage = 0;  // The share of the tiles' area.
  double scale = 0;     // density / resolution.

  // A point of an island, turned, scaled and shifted into its tile. Tile t is at (t % 10, t / 10).
  Vec2 Move(int island, Vec2 p) const;
};

// Moves and turns the islands, and scales them all alike; none is mirrored. The margin holds as a Euclidean distance,
// even once the coordinates are rounded to floats. When they don't fit, the error is Aborted and says what would.
absl::StatusOr<Packing> Pack(std::span<const Island> islands, const PackOptions& options, Progress& progress);

}  // namespace vix
