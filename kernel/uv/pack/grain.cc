#include "kernel/uv/pack/grain.h"

#include <algorithm>
#include <cmath>

#include "kernel/base/parallel.h"
#include "kernel/uv/pack/stencil.h"

namespace vix::packer {
namespace {

constexpr double kRowsPerFigure = 30;  // Across a figure of average size.
constexpr double kToleranceInRows = 0.2;

Grain MakeGrain(const Puzzle& puzzle, double scale, double tiles, double least_rows) {
  const auto count = static_cast<double>(puzzle.figures.size());
  Grain grain{
      .rows = static_cast<int>(std::clamp<double>(kRowsPerFigure * std::sqrt(count / tiles), least_rows, kMostRows))};
  // The more figures, the likelier that one suits a place as it is.
  grain.turns = count > 300 ? 8 : count > 60 ? 16 : 32;
  grain.tolerance = kToleranceInRows / (grain.rows * scale);
  grain.rims = SimplifyRims(puzzle, grain.tolerance);
  return grain;
}

}  // namespace

Grain SearchGrain(const Puzzle& puzzle, double scale) { return MakeGrain(puzzle, scale, 1, 128); }

Grain SpillGrain(const Puzzle& puzzle, double scale, double tiles) {
  return MakeGrain(puzzle, scale, std::max(1.0, tiles), 1024);
}

std::vector<Rim> SimplifyRims(const Puzzle& puzzle, double tolerance) {
  std::vector<Rim> rims(puzzle.figures.size());
  ParallelFor(rims.size(), [&](int i) { rims[i] = SimplifyRim(puzzle.figures[i], tolerance); }, 16);
  return rims;
}

}  // namespace vix::packer
