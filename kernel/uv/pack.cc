#include "kernel/uv/pack.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/uv/pack/nester.h"
#include "kernel/uv/pack/search.h"
#include "kernel/uv/pack/shelves.h"
#include "kernel/uv/pack/tighten.h"
#include "kernel/uv/rows.h"

namespace vix {
namespace {

using packer::Arrangement;
using packer::Figure;
using packer::Puzzle;

constexpr int kTilesAcross = 10;
constexpr int kMostTiles = 100;
// Added to the gap, for rounding to floats or to six decimals. In the tenth tile a float's last bit is 1e-6.
constexpr double kRounding = 2e-6;
// No float reaches this, and below it no product of coordinates and densities overflows.
constexpr double kLargestNumber = 1e50;
// A density is offered in four digits, so up to a thousandth below the one found. The gap shrinks by as much.
constexpr double kOfferHeadroom = 1.0011;

absl::Status CheckInput(std::span<const Island> islands, const PackOptions& options) {
  const double density = options.density.value_or(1);
  if (options.resolution < 1 || !std::isfinite(options.margin) || options.margin < 0 || !(density > 0) ||
      density > kLargestNumber) {
    return absl::InvalidArgumentError(
        "The resolution and the density must be finite and above 0, and the margin 0 or more.");
  }
  const auto sound = [](Vec2 p) { return std::abs(p.x) < kLargestNumber && std::abs(p.y) < kLargestNumber; };
  for (size_t i = 0; i < islands.size(); ++i) {
    for (const std::array<Vec2, 3>& triangle : islands[i].triangles) {
      if (std::ranges::all_of(triangle, sound)) continue;
      return absl::AbortedError(absl::StrFormat("Island %d has a coordinate that is not a finite number.", i));
    }
  }
  return absl::OkStatus();
}

// The islands' figures, those that need the most room first.
struct Lineup {
  std::vector<Figure> figures;
  std::vector<int> islands;
};

Lineup LineUp(std::span<const Island> islands, double gap, Turning turning) {
  std::vector<Figure> figures(islands.size());
  ParallelFor(islands.size(), [&](int i) { figures[i] = packer::TraceFigure(islands[i], turning); }, 4);
  const double scale = packer::ScaleCeiling({figures, gap, turning});
  std::vector<double> bulk;
  bulk.reserve(figures.size());
  for (const Figure& figure : figures) bulk.push_back(packer::Bulk(figure, scale, gap));
  Lineup lineup{.islands = std::vector<int>(islands.size())};
  std::iota(lineup.islands.begin(), lineup.islands.end(), 0);
  std::ranges::stable_sort(lineup.islands, std::greater(), [&](int i) { return bulk[i]; });
  for (const int i : lineup.islands) lineup.figures.push_back(std::move(figures[i]));
  return lineup;
}

// Rounds down to so many digits.
double Truncate(double value, int digits) {
  double top = 1, unit = 1;
  for (int i = 0; i < digits; ++i) top *= 10;
  while (value / unit >= top) unit *= 10;
  while (value > 0 && value / unit < top / 10) unit /= 10;
  return std::floor(value / unit) * unit;
}

absl::Status NoRoomError(size_t count, const PackOptions& options) {
  // What is offered leaves half of each side to the islands.
  const double across = 2 * std::ceil(std::sqrt(static_cast<double>(count)));
  double resolution = 16;
  while (resolution < across * options.margin) resolution *= 2;
  return absl::AbortedError(absl::StrFormat(
      "Margins of %g texels around %d %s leave no room at a resolution of %d. Use --margin %g%s.", options.margin,
      count, count == 1 ? "island" : "islands", options.resolution, Truncate(options.resolution / across, 1),
      resolution <= 16384 ? absl::StrFormat(" or --resolution %g", resolution) : ""));
}

// This does not depend on the density, so a density that it has reached or offered is reached again when asked for.
absl::StatusOr<Arrangement> PackLargest(Puzzle puzzle, const PackOptions& options, Progress& progress) {
  puzzle.gap *= kOfferHeadroom;
  std::optional<Arrangement> shelved = packer::ShelveLargest(puzzle, packer::ScaleCeiling(puzzle));
  if (!shelved) return NoRoomError(puzzle.figures.size(), options);
  return packer::Enlarge(puzzle, *std::move(shelved), options.thorough, progress);
}

// Shrinks everything towards the tile's centre, gaps included.
Arrangement Shrink(Arrangement arrangement, double scale) {
  constexpr Vec2 kCentre{0.5, 0.5};
  for (packer::Pose& pose : arrangement.poses) {
    pose.centre = kCentre + (scale / arrangement.scale) * (pose.centre - kCentre);
  }
  arrangement.scale = scale;
  return arrangement;
}

double RoomNeeded(const Puzzle& puzzle, double scale) {
  double room = 0;
  for (const Figure& figure : puzzle.figures) room += packer::RoomNeeded(figure, scale, puzzle.gap);
  return room;
}

// The largest scale at which each figure's box fits a tile.
double ScaleOfLongest(const Puzzle& puzzle) {
  double longest = 0;
  for (const Figure& figure : puzzle.figures) longest = std::max({longest, figure.size.x, figure.size.y});
  return (1 - puzzle.gap) / longest;
}

absl::StatusOr<Arrangement> PackInOneTile(const Puzzle& puzzle, double density, const PackOptions& options,
                                          Progress& progress) {
  const double scale = density / options.resolution;
  if (scale <= packer::ScaleCeiling(puzzle)) {
    const packer::Grain grain = packer::SpillGrain(puzzle, scale, 1);
    if (auto nested = packer::Nester(puzzle, grain, scale).Spill(1)) return *std::move(nested);
  }
  if (auto shelved = packer::Shelve(puzzle, scale)) return *std::move(shelved);

  VIX_ASSIGN_OR_RETURN(const Arrangement largest, PackLargest(puzzle, options, progress));
  if (density <= largest.scale * options.resolution) {
    Arrangement shrunk = Shrink(largest, scale);
    if (scale * kOfferHeadroom >= largest.scale) return shrunk;
    if (auto loosened = packer::Loosen(puzzle, shrunk, puzzle.gap * scale / largest.scale)) return *std::move(loosened);
  }
  const bool too_long = scale > ScaleOfLongest(puzzle);
  return absl::AbortedError(
      absl::StrFormat("At a density of %g %s of %d texels. Use --density %g or a higher --resolution%s.", density,
                      too_long ? "an island is larger than a tile" : "the islands do not fit one tile",
                      options.resolution, Truncate(largest.scale * options.resolution * (1 - 1e-9), 4),
                      too_long ? "; --udim cannot split an island" : ", or spill to more tiles with --udim"));
}

absl::StatusOr<Arrangement> PackInTiles(const Puzzle& puzzle, double density, const PackOptions& options,
                                        Progress& progress) {
  if (puzzle.gap >= 1) return NoRoomError(puzzle.figures.size(), options);
  const double scale = density / options.resolution, room = RoomNeeded(puzzle, scale);
  if (room <= 1) {
    absl::StatusOr<Arrangement> single = PackInOneTile(puzzle, density, options, progress);
    if (!absl::IsAborted(single.status())) return single;
  }
  const packer::Grain grain = packer::SpillGrain(puzzle, scale, room);
  packer::Nester nester(puzzle, grain, scale);
  for (int i = 0; i < puzzle.figures.size(); ++i) {
    const Vec2 size = scale * puzzle.figures[i].size;
    if (std::max(size.x, size.y) + puzzle.gap < 0.99 || nester.FitsEmptyTile(i)) continue;
    return absl::AbortedError(absl::StrFormat(
        "At a density of %g an island of %.5g by %.5g texels is larger than a tile of %d with its margin. Use "
        "--density %g or a higher --resolution.",
        density, size.x * options.resolution, size.y * options.resolution, options.resolution,
        Truncate(0.99 * ScaleOfLongest(puzzle) * options.resolution, 3)));
  }
  if (room <= kMostTiles) {
    if (auto spilled = nester.Spill(kMostTiles)) return *std::move(spilled);
  }
  return absl::AbortedError(absl::StrFormat(
      "At a density of %g the islands need more than %d tiles of %d texels. Use a lower --density or a higher "
      "--resolution.",
      density, kMostTiles, options.resolution));
}

Packing Describe(const Lineup& lineup, const Arrangement& arrangement, const PackOptions& options) {
  Packing packing{.places = std::vector<IslandPlace>(lineup.islands.size()),
                  .density = options.density.value_or(arrangement.scale * options.resolution),
                  .scale = arrangement.scale};
  double area = 0;
  for (size_t i = 0; i < lineup.islands.size(); ++i) {
    const packer::Pose& pose = arrangement.poses[i];
    const Vec2 shift = pose.centre - packing.scale * packer::Turn(pose.axis, lineup.figures[i].origin);
    packing.places[lineup.islands[i]] = {.x_axis = pose.axis, .shift = shift, .tile = pose.tile};
    packing.tiles = std::max(packing.tiles, pose.tile + 1);
    area += lineup.figures[i].area;
  }
  packing.coverage = area * Square(packing.scale) / packing.tiles;
  return packing;
}

}  // namespace

Vec2 Packing::Move(int island, Vec2 p) const {
  const IslandPlace& place = places[island];
  const int column = place.tile % kTilesAcross, row = place.tile / kTilesAcross;
  return scale * packer::Turn(place.x_axis, p) + place.shift +
         Vec2{static_cast<double>(column), static_cast<double>(row)};
}

absl::StatusOr<Packing> Pack(std::span<const Island> islands, const PackOptions& options, Progress& progress) {
  VIX_RETURN_IF_ERROR(CheckInput(islands, options));
  VIX_RETURN_IF_ERROR(progress.Begin("pack", 0));
  if (islands.empty()) return Describe({}, {.scale = options.density.value_or(1) / options.resolution}, options);
  const double gap = options.margin / options.resolution + kRounding;
  const Lineup lineup = LineUp(islands, gap, options.turning);
  const Puzzle puzzle{lineup.figures, gap, options.turning};
  VIX_ASSIGN_OR_RETURN(const Arrangement arrangement, !options.density ? PackLargest(puzzle, options, progress)
                                                      : options.udim
                                                          ? PackInTiles(puzzle, *options.density, options, progress)
                                                          : PackInOneTile(puzzle, *options.density, options, progress));
  return Describe(lineup, arrangement, options);
}

absl::StatusOr<Packing> PackInRows(std::span<const Island> islands, const PackOptions& options) {
  VIX_RETURN_IF_ERROR(CheckInput(islands, options));
  if (options.density) return absl::InvalidArgumentError("Islands in rows can't be given a density.");
  if (islands.empty()) return Describe({}, {.scale = 1.0 / options.resolution}, options);
  const double gap = options.margin / options.resolution + kRounding;
  const Lineup lineup = LineUp(islands, gap, options.turning);
  const Puzzle puzzle{lineup.figures, gap, options.turning};
  const std::optional<Arrangement> rows = packer::ShelveLargest(puzzle, packer::ScaleCeiling(puzzle));
  if (!rows) return NoRoomError(islands.size(), options);
  return Describe(lineup, *rows, options);
}

}  // namespace vix
