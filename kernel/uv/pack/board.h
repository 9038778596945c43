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

  friend bool operator==(const Spot&, const Spot&) = default;
};

// The free stretches of each row of a square. They lie in layers: the first stretch of every row, then the second, and
// so on, in no order along the row. So a run is tested against sixteen rows at once, without a branch.
class Board {
 public:
  explicit Board(int rows);

  // The first spot where the stencil fits, reading the rows upwards from `from` to `last_row`, each from the left.
  // Adds the work done to `steps`.
  std::optional<Spot> Find(const Stencil& stencil, Spot from, int last_row, int64_t& steps) const;

  // The stencil may overlap what is taken, and the border.
  void Take(const Stencil& stencil, Spot spot);

  int rows() const { return rows_; }

 private:
  class Search;

  void TakeRun(int row, int begin, int end);
  void Add(int row, int begin, int end);

  int rows_;
  int stride_;                          // From one layer to the next.
  std::vector<int16_t> begins_, ends_;  // Where a row has no stretch in a layer, its end is 0.
  std::vector<int> counts_;             // Of each row's stretches.
  std::vector<int16_t> depths_;         // For each row, no fewer than it or any of the rows tested with it have.
};

}  // namespace vix::packer
