// Places figures one after another, each at the turn and in the place where it lies lowest.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/uv/pack/arrangement.h"
#include "kernel/uv/pack/board.h"
#include "kernel/uv/pack/stencil.h"

namespace vix::packer {

// How finely figures are nested.
struct Grain {
  int rows = 0;           // In a tile.
  int turns = 0;          // Tried for the largest figures, when any turn is allowed. A power of two, at least 4.
  std::vector<Rim> rims;  // Simplified to suit the rows.
};

// One figure's turn to be placed.
struct Move {
  int figure = 0;
  uint32_t whim = 0;  // Unless 0, it seeds a liking for some turns over others.
};

struct Recipe {
  std::vector<Move> moves;
  double lean = 0;   // How much a place further left is worth, against one as much lower.
  double crown = 0;  // How much a figure's top counts as its height, against its centroid.
};

// Every figure from `first` on, in order.
Recipe PlainRecipe(const Puzzle& puzzle, int first = 0);

struct Nest {
  Arrangement arrangement;
  double left_out = 0;  // The room needed by the figures that found no place, as a share of a tile.
};

// Holds the stencils for one scale, so that many recipes can be tried cheaply.
class Nester {
 public:
  Nester(const Puzzle& puzzle, const Grain& grain, double scale);

  // Nests in a square of `rows` rows, no more than the grain's, and enlarges the result to a tile. Gives up once more
  // than `most_left_out` is left out.
  Nest Fill(const Recipe& recipe, int rows, double most_left_out);

  // Places the figures that follow those of `poses`, which stay.
  std::optional<Arrangement> FillAround(std::span<const Pose> poses);

  // Opens a new tile for each figure that fits no earlier one, up to `most_tiles`.
  std::optional<Arrangement> Spill(int most_tiles);

  bool FitsEmptyTile(int figure);

  int64_t steps() const { return steps_; }

 private:
  struct Stance {
    Vec2 axis;
    Stencil stencil;
  };
  struct Tile {
    Board board;
    Spot sweep;             // Where the last of the crowd was put.
    double sweep_room = 0;  // The room needed by the figure that began the sweep.
  };
  struct Choice {
    const Stance* stance;
    Spot spot;
  };

  std::span<const Stance> Stances(int figure);
  Stencil Cut(int figure, Vec2 axis);
  std::optional<Choice> Lowest(const Board& board, Move move, const Recipe& recipe);
  std::optional<Choice> NextInSweep(Tile& tile, int figure);
  std::optional<Pose> Place(Tile& tile, Move move, const Recipe& recipe);

  const Puzzle& puzzle_;
  const Grain& grain_;
  double scale_;
  std::vector<std::vector<Stance>> stances_;  // For each figure, once it is needed.
  int64_t steps_ = 0;
};

// About how much of a tile the figure takes, with its share of the gaps.
double RoomNeeded(const Figure& figure, double scale, double gap);

// How hard it is to find a place for: a sprawling figure is harder than its area says.
double Bulk(const Figure& figure, double scale, double gap);

}  // namespace vix::packer
