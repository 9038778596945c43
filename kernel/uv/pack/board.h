#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernel/uv/pack/stencil.h"

namespace vix::packer {

// Where a stencil's lower left corner lies.
struct Spot {
  int row = 0;
  int x = 0;  // In ticks.
};

// The free stretches of each row of a square.
class Board {
 public:
  explicit Board(int rows);

  // The first spot where the stencil fits, reading the rows upwards from `from` to `last_row`, each from the left.
  // Adds the work done to `steps`.
  std::optional<Spot> Find(const Stencil& stencil, Spot from, int last_row, int64_t& steps) const;

  // The stencil may overlap what is taken, and the border.
  void Take(const Stencil& stencil, Spot spot);

  int rows() const { return static_cast<int>(free_.size()); }

 private:
  struct Stretch {
    int begin, end;
  };

  // The least place from x on at which the run is free, or a place beyond the board.
  int Slide(const Run& run, int row, int x) const;
  // For how many rows from `row` up the stencil is too wide for the board's row that its row `probe` now meets.
  int Hopeless(const Stencil& stencil, int probe, int row) const;
  void TakeRun(int row, int begin, int end);

  std::vector<std::vector<Stretch>> free_;
  std::vector<int> widest_;  // Of each row's stretches.
};

}  // namespace vix::packer
