#include "kernel/uv/pack/nester.h"

#include <algorithm>
#include <cmath>

#include "kernel/base/random.h"

namespace vix::packer {
namespace {

// Once a pass has spent so many steps on searching whole boards, the figures that remain are a crowd. Each of those
// looks on from where the last was put, so that time stays near linear.
constexpr int64_t kThoroughSteps = 24'000'000;
// Figures after this many are always of the crowd, and only lie or stand.
constexpr int kCrowd = 4000;
// A sweep starts again from the bottom, where holes are left, once the figures have shrunk to this share.
constexpr double kSweepShrink = 0.85;
constexpr int kMostLaps = 4;
// A turn is worth trying if it moves the figure's far end by this share of a tile.
constexpr double kLeastSwing = 0.012;
// A whim shifts a turn's height by up to this share of the figure's radius.
constexpr double kWhim = 0.8;

int TurnCount(const Puzzle& puzzle, const Grain& grain, int figure, double scale) {
  if (puzzle.turning == Turning::kFixed) return 1;
  int turns = puzzle.turning == Turning::kAny && figure < kCrowd ? grain.turns : 4;
  while (turns > 4 && 2 * kPi * scale * puzzle.figures[figure].radius < kLeastSwing * turns) turns /= 2;
  return turns;
}

// Follows an earlier nest for as long as each figure lands where it did there, in whatever order.
class Precedent {
 public:
  Precedent(const Nest* nest, const Recipe& recipe) : nest_(nest) {
    if (nest == nullptr) return;
    const Recipe& old = nest->recipe;
    if (old.lean != recipe.lean || old.crown != recipe.crown || old.slant != recipe.slant) nest_ = nullptr;
    index_of_.resize(old.moves.size());
    for (size_t i = 0; i < old.moves.size(); ++i) index_of_[old.moves[i].figure] = i;
  }

  bool Decides(size_t index, Move move) const {
    return nest_ != nullptr && reached_ == index && nest_->recipe.moves[index] == move;
  }

  void Note(Move move, const std::optional<Choice>& choice) {
    if (nest_ == nullptr) return;
    reached_ = std::max(reached_, index_of_[move.figure] + 1);
    if (choice != nest_->choices[move.figure]) nest_ = nullptr;
  }

 private:
  const Nest* nest_;
  std::vector<size_t> index_of_;  // Of each figure's move.
  size_t reached_ = 0;            // The figures so far are all among so many of its first moves.
};

}  // namespace

double RoomNeeded(const Figure& figure, double scale, double gap) {
  return Square(scale) * figure.area + scale * gap * (figure.size.x + figure.size.y) + Square(gap);
}

double Bulk(const Figure& figure, double scale, double gap) {
  const double box = figure.size.x * figure.size.y,
               sprawl = 0.5 * (box - figure.area) + 0.03 * SquaredLength(figure.size);
  return RoomNeeded(figure, scale, gap) + Square(scale) * sprawl;
}

Recipe PlainRecipe(const Puzzle& puzzle, int first) {
  Recipe recipe{.lean = 0.05, .crown = 0.5};
  for (int i = first; i < puzzle.figures.size(); ++i) recipe.moves.push_back({.figure = i});
  return recipe;
}

Nester::Nester(const Puzzle& puzzle, const Grain& grain, double scale)
    : puzzle_(puzzle), grain_(grain), scale_(scale), stances_(puzzle.figures.size()) {}

Stencil Nester::Cut(int figure, Vec2 axis) {
  return CutStencil(grain_.rims[figure], (scale_ * grain_.rows) * axis, puzzle_.gap / 2 * grain_.rows, steps_);
}

std::span<const Stance> Nester::Stances(int figure) {
  std::vector<Stance>& stances = stances_[figure];
  if (!stances.empty()) return stances;
  const Figure& shape = puzzle_.figures[figure];
  const int turns = TurnCount(puzzle_, grain_, figure, scale_);
  const int quarters = std::min(turns, figure < kCrowd ? 4 : 2);
  for (int step = 0; step < std::max(1, turns / 4); ++step) {
    Vec2 axis = step == 0 ? shape.rest_axis : Turn(UnitVector(2 * kPi * step / turns), shape.rest_axis);
    for (int quarter = 0; quarter < quarters; ++quarter, axis = QuarterTurn(axis)) {
      if (scale_ * shape.BoundsAt(axis).LongSide() <= 1) stances.push_back({axis, Cut(figure, axis), step > 0});
    }
  }
  return stances;
}

std::optional<Choice> Nester::Lowest(const Board& board, Move move, const Recipe& recipe) {
  const double radius = scale_ * grain_.rows * puzzle_.figures[move.figure].radius;
  const double whim = move.whim == 0 ? 0 : kWhim * radius;
  Random random(move.whim);
  std::optional<Choice> best;
  double least = kInfinity;
  for (const Stance& stance : Stances(move.figure)) {
    const Stencil& stencil = stance.stencil;
    const double base = std::lerp(stencil.origin.y, stencil.rows, recipe.crown) + recipe.lean * stencil.origin.x +
                        whim * random.Uniform() + (stance.askew ? recipe.slant * radius : 0);
    const int last_row = static_cast<int>(std::min<double>(least - base, board.rows()));
    const std::optional<Spot> spot = board.Find(stencil, {}, last_row, steps_);
    if (!spot) continue;
    if (const double height = base + spot->row + recipe.lean * spot->x / kTicks; height < least) {
      least = height;
      best = {&stance, *spot};
    }
  }
  return best;
}

std::optional<Choice> Nester::NextInSweep(Tile& tile, int figure) {
  const double room = Bulk(puzzle_.figures[figure], scale_, puzzle_.gap);
  if (tile.sweep_room == 0 || room < kSweepShrink * tile.sweep_room) {
    tile.sweep = {};
    tile.sweep_room = room;
    tile.laps = 0;
  }
  for (; tile.laps < kMostLaps; ++tile.laps, tile.sweep = {}) {
    std::optional<Choice> best;
    for (const Stance& stance : Stances(figure)) {
      const int last_row = best ? best->spot.row - 1 : tile.board.rows();
      if (const auto spot = tile.board.Find(stance.stencil, tile.sweep, last_row, steps_)) best = {&stance, *spot};
    }
    if (!best) continue;
    tile.sweep = best->spot;
    return best;
  }
  return std::nullopt;
}

std::optional<Choice> Nester::Choose(Tile& tile, Move move, const Recipe& recipe) {
  if (move.figure >= kCrowd || steps_ - pass_start_ > kThoroughSteps) return NextInSweep(tile, move.figure);
  return Lowest(tile.board, move, recipe);
}

Pose Nester::Place(Board& board, const Choice& choice) {
  const Stencil& stencil = choice.stance->stencil;
  board.Take(stencil, choice.spot);
  steps_ += static_cast<int64_t>(stencil.runs.size());
  const Vec2 corner{static_cast<double>(choice.spot.x) / kTicks, static_cast<double>(choice.spot.row)};
  return {choice.stance->axis, (corner + stencil.origin) / board.rows()};
}

Nest Nester::Fill(Recipe recipe, int rows, double most_left_out, const Nest* earlier) {
  const size_t count = puzzle_.figures.size();
  Nest nest{.choices = std::vector<std::optional<Choice>>(count),
            .arrangement = {scale_ * grain_.rows / rows, std::vector<Pose>(count)}};
  Tile tile{.board = Board(rows)};
  pass_start_ = steps_ += rows;
  Precedent precedent(earlier, recipe);
  for (size_t i = 0; i < recipe.moves.size() && nest.left_out <= most_left_out; ++i) {
    const Move move = recipe.moves[i];
    std::optional<Choice>& choice = nest.choices[move.figure];
    choice = precedent.Decides(i, move) ? earlier->choices[move.figure] : Choose(tile, move, recipe);
    precedent.Note(move, choice);
    if (choice) {
      nest.arrangement.poses[move.figure] = Place(tile.board, *choice);
    } else {
      nest.left_out += RoomNeeded(puzzle_.figures[move.figure], scale_, puzzle_.gap);
    }
  }
  nest.recipe = std::move(recipe);
  return nest;
}

std::optional<Arrangement> Nester::FillAround(std::span<const Pose> poses) {
  Tile tile{.board = Board(grain_.rows)};
  for (int i = 0; i < poses.size(); ++i) {
    Stencil stencil = Cut(i, poses[i].axis);
    const Vec2 corner = grain_.rows * poses[i].centre - stencil.origin;
    const Spot spot{static_cast<int>(std::floor(corner.y)), static_cast<int>(std::floor(corner.x * kTicks))};
    // It lies between two rows and two ticks, so it takes both.
    for (Run& run : stencil.runs) ++run.end;
    tile.board.Take(stencil, spot);
    tile.board.Take(stencil, {spot.row + 1, spot.x});
  }
  Arrangement arrangement{scale_, {poses.begin(), poses.end()}};
  const Recipe recipe = PlainRecipe(puzzle_, static_cast<int>(poses.size()));
  for (const Move move : recipe.moves) {
    const std::optional<Choice> choice = Choose(tile, move, recipe);
    if (!choice) return std::nullopt;
    arrangement.poses.push_back(Place(tile.board, *choice));
  }
  return arrangement;
}

std::optional<Arrangement> Nester::Spill(int most_tiles) {
  Arrangement arrangement{.scale = scale_};
  std::vector<Tile> tiles;
  const Recipe recipe = PlainRecipe(puzzle_);
  for (const Move move : recipe.moves) {
    for (int t = 0;; ++t) {
      if (t == most_tiles) return std::nullopt;
      if (t == tiles.size()) tiles.push_back({.board = Board(grain_.rows)});
      const std::optional<Choice> choice = Choose(tiles[t], move, recipe);
      if (!choice) continue;
      arrangement.poses.push_back(Place(tiles[t].board, *choice));
      arrangement.poses.back().tile = t;
      break;
    }
    stances_[move.figure].clear();
  }
  return arrangement;
}

bool Nester::FitsEmptyTile(int figure) {
  return std::ranges::any_of(Stances(figure), [&](const Stance& stance) {
    return stance.stencil.rows <= grain_.rows && stance.stencil.width <= grain_.rows * kTicks;
  });
}

}  // namespace vix::packer
