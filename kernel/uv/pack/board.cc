#include "kernel/uv/pack/board.h"

#include <algorithm>
#include <bit>
#include <span>

#include "kernel/base/lanes.h"
#include "kernel/base/wide.h"

namespace vix::packer {
namespace {

using lanes::Shorts;
using lanes::UnsignedShorts;

constexpr int kLanes = lanes::kCount<Shorts>;
constexpr size_t kGroup = 4;  // So many runs are tested between two looks at the outcome, which is hard to predict.
constexpr int kLayersPerStep = 6;

int16_t Short(int ticks) { return static_cast<int16_t>(ticks); }

}  // namespace

// Slides a stencil to the right in sixteen rows at once.
class Board::Search {
 public:
  Search(const Board& board, const Stencil& stencil)
      : board_(board), runs_(stencil.runs), beyond_(Short(board.rows_ * kTicks - stencil.width + 1)) {}

  std::optional<Spot> Scan(Spot from, int last_row) {
    constexpr Shorts kOffsets{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (int row = from.row; row <= last_row; row += kLanes) {
      Shorts x = ((kOffsets > Short(last_row - row)) & beyond_) |
                 ((kOffsets == Short(from.row - row)) & std::min(Short(from.x), beyond_));
      if (const unsigned left = Settle(row, x); left != 0) {
        const int lane = std::countr_zero(left);
        return Spot{row + lane, x[lane]};
      }
    }
    return std::nullopt;
  }

  int64_t steps() const { return layers_read_ / kLayersPerStep; }

 private:
  // For each x, the least place from there on at which the run is free, or the one beyond the last.
  Shorts Slide(const Run& run, int row, const Shorts& x) {
    const int depth = board_.depths_[row + run.row];
    const int16_t* begins = &board_.begins_[row + run.row];
    const int16_t* ends = &board_.ends_[row + run.row];
    const Shorts wanted = x + Short(run.begin);
    UnsignedShorts least = UnsignedShorts{} + static_cast<uint16_t>(beyond_ + run.begin);
    for (int layer = 0; layer < depth; ++layer, begins += board_.stride_, ends += board_.stride_) {
      const Shorts begin = lanes::Greater(wanted, lanes::Load<Shorts>(begins));
      const Shorts too_short = begin > lanes::Load<Shorts>(ends) - Short(run.width());
      least = lanes::Lesser(least, reinterpret_cast<UnsignedShorts>(begin | too_short));
    }
    layers_read_ += 3 + depth;
    return reinterpret_cast<Shorts>(least) - Short(run.begin);
  }

  // Slides until the lowest row that is still on the board fits. Gives a bit for each row that is on it.
  unsigned Settle(int row, Shorts& x) {
    x = Slide(runs_[0], row, x);
    unsigned left = lanes::Bits(x < beyond_);
    for (size_t next = 1; left != 0 && next < runs_.size();) {
      const Shorts before = x;
      for (const size_t end = std::min(next + kGroup, runs_.size()); next < end; ++next) x = Slide(runs_[next], row, x);
      if ((lanes::Bits(x > before) & left & -left) != 0) next = 0;
      left = lanes::Bits(x < beyond_);
    }
    return left;
  }

  const Board& board_;
  const std::span<const Run> runs_;
  const int16_t beyond_;
  int64_t layers_read_ = 0;
};

Board::Board(int rows)
    : rows_(rows),
      stride_(rows + kLanes),
      begins_(stride_),
      ends_(stride_, Short(rows * kTicks)),
      counts_(rows, 1),
      depths_(stride_, 1) {}

std::optional<Spot> Board::Find(const Stencil& stencil, Spot from, int last_row, int64_t& steps) const {
  if (stencil.width > rows_ * kTicks) return std::nullopt;
  Search search(*this, stencil);
  const std::optional<Spot> spot = RunWide([&] { return search.Scan(from, std::min(last_row, rows_ - stencil.rows)); });
  steps += 1 + search.steps();
  return spot;
}

void Board::Take(const Stencil& stencil, Spot spot) {
  for (const Run& run : stencil.runs) {
    const int row = spot.row + run.row;
    if (row >= 0 && row < rows_) TakeRun(row, spot.x + run.begin, spot.x + run.end);
  }
}

void Board::TakeRun(int row, int begin, int end) {
  for (int layer = counts_[row] - 1; layer >= 0; --layer) {
    const int slot = layer * stride_ + row, left = begins_[slot], right = ends_[slot];
    if (std::min(right, end) <= std::max(left, begin)) continue;
    // Slivers between neighbours would only slow the search.
    if (right - end >= kTicks) {
      begins_[slot] = Short(end);
      if (begin - left >= kTicks) Add(row, left, begin);
    } else if (begin - left >= kTicks) {
      ends_[slot] = Short(begin);
    } else {
      const int last = --counts_[row] * stride_ + row;
      begins_[slot] = begins_[last];
      ends_[slot] = ends_[last];
      ends_[last] = 0;
    }
    if (left <= begin && end <= right) return;
  }
}

void Board::Add(int row, int begin, int end) {
  const int16_t count = Short(++counts_[row]);
  const int slot = (count - 1) * stride_ + row;
  if (slot >= ends_.size()) {
    begins_.resize(begins_.size() + stride_);
    ends_.resize(begins_.size());
  }
  begins_[slot] = Short(begin);
  ends_[slot] = Short(end);
  int16_t* const depths = &depths_[std::max(0, row + 1 - kLanes)];
  for (int i = 0; i < kLanes; ++i) depths[i] = std::max(depths[i], count);
}

}  // namespace vix::packer
