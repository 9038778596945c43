#include "kernel/fit/necklace/tube.h"

#include <utility>

#include "kernel/base/portable_math.h"

namespace vix::fit::necklace {
namespace {

void Append(Attribute& attribute, std::initializer_list<double> values) {
  for (const double value : values) attribute.values.push_back(static_cast<float>(value));
}

Polygons TubeFaces(int segments) {
  std::vector<int> corners;
  for (int segment = 0; segment < segments; ++segment) {
    for (int side = 0; side < kTubeSides; ++side) {
      const int here = segment * (kTubeSides + 1) + side, ahead = here + kTubeSides + 1;
      corners.insert(corners.end(), {here, here + 1, ahead + 1, here, ahead + 1, ahead});
    }
  }
  return Polygons(std::move(corners));
}

}  // namespace

Mesh TubeAbout(std::span<const Vec3> points, std::span<const Vec3> outward, double radius) {
  const int count = static_cast<int>(points.size());
  std::vector<double> passed{0};
  for (int i = 0; i < count; ++i) passed.push_back(passed.back() + Distance(points[i], points[(i + 1) % count]));
  const double repeats = std::max(1.0, std::round(passed.back() / (2 * kPi * radius)));

  VertexSet set;
  Attribute normals{std::string(kNormals), 3}, tangents{std::string(kTangents), 4};
  Attribute coordinates{std::string(kTextureCoordinates), 2};
  for (int ring = 0; ring <= count; ++ring) {
    const int i = ring % count;
    const Vec3 along = Normalized(Normalized(points[(i + 1) % count] - points[i]) +
                                  Normalized(points[i] - points[(i + count - 1) % count]));
    const Vec3 across = Normalized(Cross(outward[i], along)), inward = Cross(across, along);
    for (int side = 0; side <= kTubeSides; ++side) {
      const double angle = 2 * kPi * (side % kTubeSides) / kTubeSides;
      const Vec3 normal = Cos(angle) * inward + Sin(angle) * across;
      set.positions.push_back(points[i] + radius * normal);
      Append(normals, {normal.x, normal.y, normal.z});
      Append(tangents, {along.x, along.y, along.z, 1});
      Append(coordinates, {repeats * passed[ring] / passed.back(), static_cast<double>(side) / kTubeSides});
    }
  }
  set.attributes = {std::move(normals), std::move(tangents), std::move(coordinates)};
  return {.vertex_sets = {std::move(set)}, .primitives = {{.faces = TubeFaces(count)}}};
}

}  // namespace vix::fit::necklace
