#include "kernel/uv/pack/contacts.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "kernel/base/buckets.h"
#include "kernel/base/collect.h"
#include "kernel/uv/pack/plane.h"

namespace vix::packer {
namespace {

constexpr int kPointsOfRun = 512;

// Points sorted into the cells of a grid over the tile. Those outside it go to the nearest cell.
class PointGrid {
 public:
  PointGrid(std::span<const Vec2> points, double least_cell)
      : side_(static_cast<int>(std::max(1.0, std::min(1 / least_cell, 2 * std::sqrt(points.size()))))),
        cells_(Buckets::Sort(static_cast<size_t>(side_) * side_, points.size(),
                             [&](int i) { return Cell(points[i].y) * side_ + Cell(points[i].x); })) {}

  // Calls visit(points) with runs that hold every point within `range` of the segment.
  template <typename Visit>
  void Near(Vec2 a, Vec2 b, double range, const Visit& visit) const {
    if (a.y > b.y) std::swap(a, b);
    const int first = Cell(a.y - range), last = Cell(b.y + range);
    const bool steep = b.y - a.y > range;
    const double slope = steep ? (b.x - a.x) / (b.y - a.y) : 0;
    const auto x_at = [&](int line, double offset) {
      return a.x + slope * std::clamp(static_cast<double>(line) / side_ + offset - a.y, 0.0, b.y - a.y);
    };
    for (int row = first; row <= last; ++row) {
      const double enter = steep && row > first ? x_at(row, -range) : a.x;
      const double leave = steep && row < last ? x_at(row + 1, range) : b.x;
      const int begin = cells_.starts[row * side_ + Cell(std::min(enter, leave) - range)];
      const int end = cells_.starts[row * side_ + Cell(std::max(enter, leave) + range) + 1];
      visit(std::span(cells_.items).subspan(begin, end - begin));
    }
  }

 private:
  int Cell(double x) const { return static_cast<int>(std::clamp(x * side_, 0.0, side_ - 1.0)); }

  int side_;
  Buckets cells_;
};

}  // namespace

bool FindContacts(std::span<const RimPoint> points, std::span<const Vec2> positions, double scale, double range,
                  std::vector<Contact>& contacts, int64_t& steps, int64_t most_steps) {
  const double most_slack = std::ranges::max(points, {}, &RimPoint::corner_slack).corner_slack;
  const PointGrid grid(positions, range);
  // Once the steps have run out the answer is no, whichever points were reached.
  std::atomic<int64_t> taken = steps;
  const auto add_contacts = [&](int run, std::vector<Contact>& found) {
    const int end = std::min((run + 1) * kPointsOfRun, static_cast<int>(points.size()));
    int64_t own = 0;
    for (int from = run * kPointsOfRun; from < end && taken + own <= most_steps; ++from) {
      const RimPoint& edge = points[from];
      const Vec2 a = positions[from], b = positions[edge.next];
      grid.Near(a, b, range + scale * (edge.edge_slack + most_slack), [&](std::span<const int> corners) {
        own += 3 + static_cast<int64_t>(corners.size());
        for (const int corner : corners) {
          if (points[corner].figure == edge.figure) continue;
          const double slack = points[corner].corner_slack + edge.edge_slack;
          if (SquaredLength(FromSegment(a, b, positions[corner])) > Square(range + scale * slack)) continue;
          found.push_back({corner, from, edge.next, slack});
        }
      });
    }
    taken += own;
  };
  contacts = ParallelCollect<Contact>((points.size() + kPointsOfRun - 1) / kPointsOfRun, add_contacts, 1);
  steps = std::min(taken.load(), most_steps + 1);
  return steps <= most_steps;
}

}  // namespace vix::packer
