// Places figures one after another, each at the turn and in the place where it lies lowest.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/uv/pack/arrangement.h"
#include "kernel/uv/pack/board.h"
#include "kernel/uv/pack/grain.h"
#include "kernel/uv/pack/stencil.h"

namespace vix::packer {

// One figure's turn to be placed.
struct Move {
  int figure = 0;
  uint32_t whim = 0;  // Unless 0, it seeds a liking for some turns over others.

  friend bool operator==(const Move&, const Move&) = default;
};

struct Recipe {
  std::vector<Move> moves;
  double lean = 0;   // How much a place further left is worth, against one as much lower.
  double crown = 0;  // How much a figure's top counts as its height, against its centroid.
  double slant = 0;  // The height added to a turn that leaves its box askew, as a share of its radius.
};

// Every figure from `first` on, in order.
Recipe PlainRecipe(const Puzzle& puzzle, int first = 0);

// A figure at one turn.
struct Stance {
  Vec2 axis;
  Stencil stencil;
  bool askew = false;
};

struct Choice {
  const Stance* stance = nullptr;  // Owned by the Nester.
  Spot spot;

  friend bool operator==(const Choice&, const Choice&) = default;
};

struct Nest {
  Recipe recipe;
  std::vector<std::optional<Choice>> choices;  // For each figure.
  Arrangement arrangement;
  double left_out = 0;  // The room needed by the figures that found no place, as a share of a tile.
};

// Holds the stencils for one scale, so that many recipes can be tried cheaply.
class Nester {
 public:
  Nester(const Puzzle& puzzle, const Grain& grain, double scale);

  // Nests in a square of `rows` rows, no more than the grain's, and enlarges the result to a tile. Gives up once more
  // than `most_left_out` is left out. `earlier` is a whole nest of as many rows: while the board is as it was there, a
  // move that it has too needs no search.
  Nest Fill(Recipe recipe, int rows, double most_left_out, const Nest* earlier = nullptr);

  // Places the figures that follow those of `poses`, which stay.
  std::optional<Arrangement> FillAround(std::span<const Pose> poses);

  // Opens a new tile for each figure that fits no earlier one, up to `most_tiles`.
  std::optional<Arrangement> Spill(int most_tiles);

  bool FitsEmptyTile(int figure);

  int64_t steps() const { return steps_; }

 private:
  struct Tile {
    Board board;
    Spot sweep;             // Where the last of the crowd was put.
    double sweep_room = 0;  // The room needed by the figure that began the sweep.
    int laps = 0;           // How often it has reached the top since.
  };

  std::span<const Stance> Stances(int figure);
  Stencil Cut(int figure, Vec2 axis);
  std::optional<Choice> Lowest(const Board& board, Move move, const Recipe& recipe);
  std::optional<Choice> NextInSweep(Tile& tile, int figure);
  std::optional<Choice> Choose(Tile& tile, Move move, const Recipe& recipe);
  Pose Place(Board& board, const Choice& choice);

  const Puzzle& puzzle_;
  const Grain& grain_;
  double scale_;
  std::vector<std::vector<Stance>> stances_;  // For each figure, once it is needed.
  int64_t steps_ = 0, pass_start_ = 0;
};

// About how much of a tile the figure takes, with its share of the gaps.
double RoomNeeded(const Figure& figure, double scale, double gap);

// How hard it is to find a place for: a sprawling figure is harder than its area says.
double Bulk(const Figure& figure, double scale, double gap);

}  // namespace vix::packer
