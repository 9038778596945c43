#include "kernel/uv/pack/search.h"

#include <algorithm>
#include <cmath>

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"

namespace vix::packer {

Grain ChooseGrain(const Puzzle& puzzle, double scale, int tiles) {
  const double count = static_cast<double>(puzzle.figures.size()) / tiles;
  Grain grain{.rows = static_cast<int>(std::clamp(40 * std::sqrt(count), 160.0, 4096.0)), .turns = 16};
  grain.rims.resize(puzzle.figures.size());
  const double tolerance = 0.2 / (grain.rows * scale);
  ParallelFor(grain.rims.size(), [&](int i) { grain.rims[i] = SimplifyRim(puzzle.figures[i], tolerance); }, 16);
  return grain;
}

double ScaleCeiling(const Puzzle& puzzle) {
  double area = 0, sides = 0, longest = 0;
  for (const Figure& figure : puzzle.figures) {
    area += figure.area;
    sides += puzzle.gap * (figure.size.x + figure.size.y);
    longest = std::max({longest, figure.size.x, figure.size.y});
  }
  if (longest == 0) return 1;
  // Solves RoomNeeded, summed, for 1.
  const double spare = std::max(0.0, 1 - static_cast<double>(puzzle.figures.size()) * Square(puzzle.gap));
  const double by_room = 2 * spare / (sides + std::sqrt(Square(sides) + 4 * area * spare));
  return std::min(by_room, (puzzle.turning == Turning::kAny ? std::sqrt(2.0) : 1) / longest);
}

absl::StatusOr<Arrangement> Enlarge(const Puzzle& puzzle, Arrangement start, Progress& progress) {
  double high = ScaleCeiling(puzzle);
  const Grain grain = ChooseGrain(puzzle, high);
  for (int i = 0; i < 7; ++i) {
    VIX_RETURN_IF_ERROR(progress.Begin("pack", 0));
    const double scale = (start.scale + high) / 2;
    Nest nest = Nester(puzzle, grain, scale).Fill(PlainRecipe(puzzle), grain.rows, 0);
    if (nest.left_out == 0) {
      start = std::move(nest.arrangement);
    } else {
      high = scale;
    }
  }
  return start;
}

}  // namespace vix::packer
