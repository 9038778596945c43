#include "kernel/uv/pack/board.h"

#include <algorithm>
#include <limits>

namespace vix::packer {
namespace {

constexpr int kBeyond = std::numeric_limits<int>::max();
constexpr int kShortRow = 12;  // Up to this many stretches, reading them all is quicker than bisecting.

}  // namespace

Board::Board(int rows) : free_(rows, {{0, rows * kTicks}}), widest_(rows, rows * kTicks) {}

inline int Board::Slide(const Run& run, int row, int x) const {
  const int width = run.width(), end = x + run.end;
  if (widest_[row + run.row] < width) return kBeyond;
  const std::vector<Stretch>& stretches = free_[row + run.row];
  auto stretch = stretches.begin();
  if (stretches.size() > kShortRow) stretch = std::ranges::lower_bound(stretches, end, {}, &Stretch::end);
  for (; stretch != stretches.end(); ++stretch) {
    if (stretch->end >= end && stretch->end - stretch->begin >= width) return std::max(x, stretch->begin - run.begin);
  }
  return kBeyond;
}

inline int Board::Hopeless(const Stencil& stencil, int probe, int row) const {
  const int room = widest_[row + probe];
  int count = 0;
  while (count <= probe && stencil.widest[probe - count] > room) ++count;
  return count;
}

std::optional<Spot> Board::Find(const Stencil& stencil, Spot from, int last_row, int64_t& steps) const {
  const std::vector<Run>& runs = stencil.runs;
  const int last_x = rows() * kTicks - stencil.width;
  last_row = std::min(last_row, rows() - stencil.rows);
  int64_t tests = 0;
  std::optional<Spot> found;
  size_t blocker = 0;  // The run that ended the last row is likely to end this one.
  for (int row = from.row; row <= last_row && !found; ++row) {
    ++tests;
    if (const int skip = std::max(Hopeless(stencil, runs[0].row, row), Hopeless(stencil, runs[blocker].row, row))) {
      row += skip - 1;
      continue;
    }
    int x = Slide(runs[blocker], row, row == from.row ? from.x : 0);
    for (size_t i = 0; x <= last_x && !found; ++tests) {
      const int slid = Slide(runs[i], row, x);
      if (slid > x) {
        x = slid;
        blocker = i;
        i = i == 0 ? 1 : 0;
      } else {
        ++i;
      }
      if (i == runs.size() && x <= last_x) found = Spot{row, x};
    }
  }
  steps += tests;
  return found;
}

void Board::Take(const Stencil& stencil, Spot spot) {
  for (const Run& run : stencil.runs) {
    const int row = spot.row + run.row;
    if (row >= 0 && row < rows()) TakeRun(row, spot.x + run.begin, spot.x + run.end);
  }
}

void Board::TakeRun(int row, int begin, int end) {
  std::vector<Stretch>& stretches = free_[row];
  const auto first = std::ranges::upper_bound(stretches, begin, {}, &Stretch::end);
  auto last = first;
  bool cuts_widest = false;
  for (; last != stretches.end() && last->begin < end; ++last) cuts_widest |= last->end - last->begin == widest_[row];
  if (first == last) return;
  const Stretch left{first->begin, begin}, right{end, (last - 1)->end};
  auto place = stretches.erase(first, last);
  // Slivers between neighbours would only slow the search.
  if (right.end - right.begin >= kTicks) place = stretches.insert(place, right);
  if (left.end - left.begin >= kTicks) stretches.insert(place, left);
  if (!cuts_widest) return;
  widest_[row] = 0;
  for (const Stretch& stretch : stretches) widest_[row] = std::max(widest_[row], stretch.end - stretch.begin);
}

}  // namespace vix::packer
