#include "kernel/uv/flatten/projection.h"

#include <algorithm>
#include <array>

#include "kernel/scene/transform.h"

namespace vix::charting {
namespace {

// The main axis of the faces' normals. Their mean would not do: that of a tube is zero.
Vec3 BestNormal(const Patch& patch) {
  constexpr int kSquarings = 10;  // A symmetric matrix to a high power has only its main axis in each column.
  Transform spread{.x = {}, .y = {}, .z = {}};
  Vec3 mean;
  for (int face = 0; face < patch.faces.Count(); ++face) {
    const Vec3 area = patch.AreaVector(face), normal = Normalized(area);
    spread = {spread.x + normal.x * area, spread.y + normal.y * area, spread.z + normal.z * area};
    mean += area;
  }
  for (int i = 0; i < kSquarings; ++i) {
    const double trace = spread.x.x + spread.y.y + spread.z.z;
    if (!(trace > 0)) return {0, 0, 1};
    spread = {spread.x / trace, spread.y / trace, spread.z / trace};
    spread = spread * spread;
  }
  const auto length = [](const Vec3& column) { return SquaredLength(column); };
  const Vec3 axis = Normalized(std::ranges::max(std::array{spread.x, spread.y, spread.z}, {}, length));
  return Dot(axis, mean) < 0 ? -axis : axis;
}

}  // namespace

std::vector<Vec2> ProjectOnBestPlane(const Patch& patch) {
  const Vec3 normal = BestNormal(patch), across = Perpendicular(normal), up = Cross(normal, across);
  std::vector<Vec2> map;
  map.reserve(patch.positions.size());
  for (const Vec3& position : patch.positions) {
    const Vec3 offset = position - patch.positions[0];
    map.push_back({Dot(offset, across), Dot(offset, up)});
  }
  return map;
}

}  // namespace vix::charting
