#include "kernel/preview/shadow_map.h"

#include <algorithm>
#include <limits>

#include "kernel/preview/scanline.h"

namespace vix {
namespace {

using shading::Lanes;

constexpr double kFinestTexel = 1.5;  // In pixels. With the filter it gives a soft edge about four pixels wide.
constexpr double kMostTexels = 768;
constexpr int kMargin = 4;

// In the light's axes, of the faces that reach into the picture, with their corners drawn in to its edges.
Box SeenBounds(std::span<const Vec3> points, std::span<const std::array<int, 3>> faces, std::span<const int> casters,
               const Vec3& frame, const Transform& to_light) {
  std::vector<uint8_t> seen(points.size());
  for (const int face : casters) {
    const auto [a, b, c] = faces[face];
    const Vec3 low = Min(Min(points[a], points[b]), points[c]), high = Max(Max(points[a], points[b]), points[c]);
    if (high.x >= 0 && high.y >= 0 && low.x <= frame.x && low.y <= frame.y) seen[a] = seen[b] = seen[c] = 1;
  }
  Box bounds;
  for (size_t i = 0; i < points.size(); ++i) {
    if (seen[i] != 0) bounds.Add(to_light.Direction(Min(Max(points[i], {0, 0, -kInfinity}), frame)));
  }
  return bounds;
}

}  // namespace

ShadowMap::ShadowMap(std::span<const Vec3> points, std::span<const std::array<int, 3>> faces,
                     std::span<const int> casters, int width, int height, shading::Lanes light) {
  const Vec3 w{light[0], -light[1], light[2]}, u = Normalized(Cross({0, 1, 0}, w)), v = Cross(w, u);
  const Transform to_light{{u.x, v.x, w.x}, {u.y, v.y, w.y}, {u.z, v.z, w.z}, {}};
  const Box bounds = SeenBounds(points, faces, casters, {1.0 * width, 1.0 * height, kInfinity}, to_light);
  if (bounds.Empty() || !std::isfinite(bounds.Diagonal())) return;
  const Vec3 size = bounds.high - bounds.low;
  texel_ = std::max(kFinestTexel, std::max(size.x, size.y) / kMostTexels);
  to_map_ = {to_light.x / texel_, to_light.y / texel_, to_light.z / texel_,
             Vec3{kMargin, kMargin, 0} - bounds.low / texel_};
  columns_ = static_cast<int>(size.x / texel_) + 2 * kMargin;
  rows_ = static_cast<int>(size.y / texel_) + 2 * kMargin;
  depths_.assign(static_cast<size_t>(columns_) * rows_ + 3, std::numeric_limits<float>::lowest());

  std::vector<Vec3> mapped(points.size());
  for (size_t i = 0; i < points.size(); ++i) mapped[i] = to_map_.Point(points[i]);
  const auto keep_nearest = [&](int row, int begin, int end, double depth, double step) {
    float* const line = &depths_[static_cast<size_t>(row) * columns_];
    Lanes own = static_cast<float>(depth) + static_cast<float>(step) * shading::kLaneSteps;
    for (int x = begin; x < end; x += 4, own += static_cast<float>(4 * step)) {
      const auto old = shading::LoadFour<Lanes>(line + x);
      shading::StoreFour((own > old) & (shading::kLaneNumbers < end - x) ? own : old, line + x);
    }
  };
  for (const int face : casters) {
    const auto [a, b, c] = faces[face];
    ScanTriangle(&mapped[a], &mapped[b], &mapped[c], 0, rows_, columns_, [](int) { return 0.0; }, keep_nearest);
  }
}

float ShadowMap::Lit(const Vec3& point, shading::Lanes normal) const {
  constexpr double kLift = 2, kBias = 1;  // In texels: they keep a surface from shadowing itself.
  const Vec3 at = to_map_.Point(point + kLift * texel_ * Vec3{normal[0], -normal[1], normal[2]});
  if (!(at.x >= 1 && at.y >= 1 && at.x < columns_ - 2 && at.y < rows_ - 2)) return 1;
  // A box three texels wide, which slides smoothly over four.
  const int column = static_cast<int>(at.x), row = static_cast<int>(at.y);
  const auto across = static_cast<float>(at.x - column), down = static_cast<float>(at.y - row);
  const Lanes row_weights{1 - down, 1, 1, down}, depth = Lanes{} + static_cast<float>(at.z + kBias);
  Lanes sum{};
  for (int i = 0; i < 4; ++i) {
    const float* const line = &depths_[static_cast<size_t>(row - 1 + i) * columns_ + column - 1];
    sum += shading::LoadFour<Lanes>(line) <= depth ? Lanes{} + row_weights[i] : Lanes{};
  }
  return (sum[0] * (1 - across) + sum[1] + sum[2] + sum[3] * across) / 9;
}

}  // namespace vix
