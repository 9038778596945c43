#include "kernel/uv/pack/shelves.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace vix::packer {
namespace {

constexpr int kBisections = 40;

std::vector<int> TallestFirst(const Puzzle& puzzle) {
  std::vector<int> order(puzzle.figures.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return puzzle.figures[i].size.y; });
  return order;
}

// Calls put(figure, its box's lower left corner) for as long as the boxes fit, and tells whether all did.
template <typename Put>
bool FillShelves(const Puzzle& puzzle, std::span<const int> order, double scale, const Put& put) {
  Vec2 corner;
  double top = 0;
  for (const int i : order) {
    const Vec2 size = scale * puzzle.figures[i].size + Vec2{puzzle.gap, puzzle.gap};
    if (corner.x + size.x > 1) corner = {0, top};
    top = std::max(top, corner.y + size.y);
    if (size.x > 1 || top > 1) return false;
    put(i, corner + Vec2{puzzle.gap / 2, puzzle.gap / 2});
    corner.x += size.x;
  }
  return true;
}

}  // namespace

std::optional<Arrangement> Shelve(const Puzzle& puzzle, double scale) {
  Arrangement arrangement{.scale = scale, .poses = std::vector<Pose>(puzzle.figures.size())};
  const auto put = [&](int i, Vec2 corner) {
    const Figure& figure = puzzle.figures[i];
    arrangement.poses[i] = {figure.rest_axis, corner - scale * figure.BoundsAt(figure.rest_axis).low};
  };
  if (!FillShelves(puzzle, TallestFirst(puzzle), scale, put)) return std::nullopt;
  return arrangement;
}

std::optional<Arrangement> ShelveLargest(const Puzzle& puzzle, double most) {
  const std::vector<int> order = TallestFirst(puzzle);
  const auto fits = [&](double scale) { return FillShelves(puzzle, order, scale, [](int, Vec2) {}); };
  if (fits(most)) return Shelve(puzzle, most);
  double least = 0;
  for (int i = 0; i < kBisections; ++i) {
    const double middle = (least + most) / 2;
    (fits(middle) ? least : most) = middle;
  }
  return least > 0 ? Shelve(puzzle, least) : std::nullopt;
}

}  // namespace vix::packer
