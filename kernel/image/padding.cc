#include "kernel/image/padding.h"

#include <algorithm>
#include <span>

namespace vix {
namespace {

constexpr int kNoRow = -(1 << 20);  // Farther from every row than any other row is.

// For each texel, the nearest covered row in its column, or kNoRow.
std::vector<int> NearestRows(const CoverageMask& covered) {
  RasterOf<int> rows = RasterOf<int>::Filled(covered.width, covered.height);
  ParallelChunks(covered.width, 256, [&](int begin, int end) {
    for (int y = 0; y < covered.height; ++y) {
      for (int x = begin; x < end; ++x) rows.At(x, y) = covered.At(x, y) != 0 ? y : y > 0 ? rows.At(x, y - 1) : kNoRow;
    }
    for (int y = covered.height - 2; y >= 0; --y) {
      for (int x = begin; x < end; ++x) {
        const int below = rows.At(x, y + 1);
        if (std::abs(below - y) < y - rows.At(x, y)) rows.At(x, y) = below;
      }
    }
  });
  return std::move(rows.pixels);
}

// A column's nearest texel, which is the nearest of all from `from` on, until the next such.
struct Stretch {
  int column, row;
  int64_t constant;  // The squared distance from x is x * x - 2 * x * column + constant.
  int64_t from;
};

// Turns one row of nearest rows into nearest texels, by the lower envelope of the columns' parabolas.
void ChooseColumns(int y, std::span<int> row, std::vector<Stretch>& envelope) {
  const int width = static_cast<int>(row.size());
  envelope.clear();
  for (int x = 0; x < width; ++x) {
    const bool inside = row[x] == y && x > 0 && row[x - 1] == y && x + 1 < width && row[x + 1] == y;
    if (row[x] == kNoRow || inside) continue;
    Stretch next{x, row[x], int64_t{x} * x + int64_t{row[x] - y} * (row[x] - y), 0};
    for (; !envelope.empty(); envelope.pop_back()) {
      const Stretch& last = envelope.back();
      const int64_t lead = next.constant - last.constant, gain = int64_t{2} * (x - last.column);
      if (lead < gain * last.from) continue;
      next.from = lead / gain + 1;
      break;
    }
    envelope.push_back(next);
  }
  for (int x = 0, i = 0; x < width; ++x) {
    while (i + 1 < envelope.size() && envelope[i + 1].from <= x) ++i;
    row[x] = row[x] == y ? y * width + x : envelope[i].row * width + envelope[i].column;
  }
}

}  // namespace

IslandPadding::IslandPadding(const CoverageMask& covered) {
  if (std::ranges::all_of(covered.pixels, [](uint8_t mark) { return mark == 0; })) return;
  nearest_ = NearestRows(covered);
  const size_t width = covered.width;
  ParallelChunks(covered.height, 32, [&](int begin, int end) {
    std::vector<Stretch> envelope;
    for (int y = begin; y < end; ++y) ChooseColumns(y, std::span(nearest_).subspan(y * width, width), envelope);
  });
}

}  // namespace vix
