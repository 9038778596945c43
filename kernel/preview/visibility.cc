#include "kernel/preview/visibility.h"

#include "kernel/mesh/mesh.h"

namespace vix {

Vec3 CornerWeights(const std::array<Vec3, 3>& corners, Vec2 point) {
  const auto from_point = [&](int i) { return Vec2{corners[i].x, corners[i].y} - point; };
  const Vec2 a = from_point(0), b = from_point(1), c = from_point(2);
  const Vec3 areas{Cross(b, c), Cross(c, a), Cross(a, b)};
  const double total = areas.x + areas.y + areas.z;
  return total != 0 ? areas / total : Vec3{-1, -1, -1};
}

std::array<int, 2> StepsBetween(double low, double high, int count) {
  const auto bounded = [&](double step) { return static_cast<int>(std::clamp<double>(step, 0, count)); };
  return {bounded(std::ceil(low - 0.5)), bounded(std::floor(high + 0.5))};
}

std::vector<int> NearestTriangles(std::span<const Vec3> projected, std::span<const std::array<int, 3>> triangles,
                                  std::span<const int> candidates, const SampleGrid& grid) {
  std::vector<int> nearest(static_cast<size_t>(grid.columns) * grid.rows, kNone);
  std::vector<double> depths(nearest.size(), -kInfinity);
  for (const int triangle : candidates) {
    const auto [a, b, c] = triangles[triangle];
    const std::array corners = {projected[a], projected[b], projected[c]};
    const Vec3 corner_depths{corners[0].z, corners[1].z, corners[2].z};
    Box box;
    for (const Vec3& corner : corners) box.Add((corner - Vec3{0, grid.top, 0}) / grid.spacing);
    const auto [left, right] = StepsBetween(box.low.x, box.high.x, grid.columns);
    const auto [top, bottom] = StepsBetween(box.low.y, box.high.y, grid.rows);

    for (int row = top; row < bottom; ++row) {
      for (int column = left; column < right; ++column) {
        const Vec3 weights = CornerWeights(corners, grid.Point(column, row));
        const double depth = Dot(weights, corner_depths);
        const int sample = row * grid.columns + column;
        if (std::min({weights.x, weights.y, weights.z}) < 0 || depth <= depths[sample]) continue;
        depths[sample] = depth;
        nearest[sample] = triangle;
      }
    }
  }
  return nearest;
}

}  // namespace vix
