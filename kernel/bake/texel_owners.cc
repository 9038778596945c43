#include "kernel/bake/texel_owners.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "kernel/base/parallel.h"

namespace vix::bake {
namespace {

constexpr int kBandRows = 32;
constexpr double kGutter = 1.3;  // Filtering reads up to the square root of 2 away, but with next to no weight.

// A texel's claim is its squared distance from its owner, or one of these.
constexpr float kOnEdge = 0, kWellInside = -1, kStacked = -2;

struct Run {
  int begin, end;
};

// The texels of [0, count) whose centres are within the gutter of [low, high].
Run Around(double low, double high, int count) {
  const auto clamped = [&](double place) { return static_cast<int>(std::clamp<double>(place, 0, count)); };
  return {clamped(std::ceil(low - kGutter - 0.5)), clamped(std::floor(high + kGutter + 0.5))};
}

Run RowsOf(const FlatTriangle& triangle, int count) {
  const auto [low, high] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
  return Around(low, high, count);
}

// Not the whole of its box, which for a long sliver would be most of the image.
Run ColumnsOf(const FlatTriangle& triangle, double y, int count) {
  double low = kInfinity, high = -kInfinity;
  for (int k = 0; k < 3; ++k) {
    const Vec2 a = triangle[k], b = triangle[(k + 1) % 3];
    if (a.y == b.y || std::max(a.y, b.y) < y - kGutter || std::min(a.y, b.y) > y + kGutter) continue;
    for (const double level : {y - kGutter, y + kGutter}) {
      const double x = a.x + (b.x - a.x) * std::clamp((level - a.y) / (b.y - a.y), 0.0, 1.0);
      low = std::min(low, x);
      high = std::max(high, x);
    }
  }
  return Around(low, high, count);
}

// A triangle's texels in one row, with its gutter.
struct Sweep {
  int number, y;
  Run columns;
};

inline void Claim(const FlatTriangle& triangle, int number, Vec2 centre, float& claim, int& owner) {
  constexpr double kClearOfEdges = 1e-6;
  const double least = Least(WeightsAt(triangle, centre));
  if (!(least >= 0)) return;
  if (claim > 0) {
    claim = least > kClearOfEdges ? kWellInside : kOnEdge;
    owner = number;
  } else if (claim == kWellInside && least > kClearOfEdges) {
    claim = kStacked;
  }
}

void ClaimInGutter(const FlatTriangle& triangle, int number, Vec2 centre, float& claim, int& owner) {
  const auto own = static_cast<float>(SquaredLength(ClosestOnOutline(triangle, centre) - centre));
  if (own >= claim) return;
  claim = own;
  owner = number;
}

}  // namespace

Vec2 ClosestOnOutline(const FlatTriangle& triangle, Vec2 point) {
  Vec2 closest = triangle[0];
  for (int k = 0; k < 3; ++k) {
    const Vec2 from = triangle[k], edge = triangle[(k + 1) % 3] - from;
    const Vec2 foot = from + std::clamp(Dot(point - from, edge) / SquaredLength(edge), 0.0, 1.0) * edge;
    if (SquaredLength(foot - point) < SquaredLength(closest - point)) closest = foot;
  }
  return closest;
}

TexelOwners FindOwners(std::span<const FlatTriangle> triangles, int resolution) {
  std::vector<std::vector<int>> in_band((resolution + kBandRows - 1) / kBandRows);
  for (int number = 0; number < triangles.size(); ++number) {
    const Run rows = RowsOf(triangles[number], resolution);
    for (int band = rows.begin / kBandRows; band * kBandRows < rows.end; ++band) in_band[band].push_back(number);
  }
  RasterOf<int> owners = RasterOf<int>::Filled(resolution, resolution, kNone);
  std::atomic<int64_t> inside = 0, stacked = 0;
  ParallelChunks(resolution, kBandRows, [&](int top, int bottom) {
    auto claims = RasterOf<float>::Filled(resolution, bottom - top, static_cast<float>(Square(kGutter)));
    // Most of a triangle's gutter lies in its neighbours, and needs no distance once they have claimed it.
    std::vector<Sweep> sweeps;
    for (const int number : in_band[top / kBandRows]) {
      const FlatTriangle triangle = triangles[number];
      const Run rows = RowsOf(triangle, resolution);
      for (int y = std::max(top, rows.begin); y < std::min(bottom, rows.end); ++y) {
        const Run columns = sweeps.emplace_back(Sweep{number, y, ColumnsOf(triangle, y + 0.5, resolution)}).columns;
        for (int x = columns.begin; x < columns.end; ++x) {
          Claim(triangle, number, {x + 0.5, y + 0.5}, claims.At(x, y - top), owners.At(x, y));
        }
      }
    }
    for (const auto& [number, y, columns] : sweeps) {
      for (int x = columns.begin; x < columns.end; ++x) {
        float& claim = claims.At(x, y - top);
        if (claim > 0) ClaimInGutter(triangles[number], number, {x + 0.5, y + 0.5}, claim, owners.At(x, y));
      }
    }
    inside += std::ranges::count_if(claims.pixels, [](float claim) { return claim <= 0; });
    stacked += std::ranges::count(claims.pixels, kStacked);
  });
  return {std::move(owners), inside, stacked};
}

}  // namespace vix::bake
