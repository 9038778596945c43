#include "kernel/spatial/triangle_distance.h"

#include <algorithm>

#include "kernel/spatial/closest_point.h"
#include "kernel/spatial/crossings.h"

namespace vix {
namespace {

// From the edge to the segment (Ericson, Real-Time Collision Detection, 5.1.9).
Vec3 FromEdge(const Segment& segment, const Vec3& a, const Vec3& b) {
  const Vec3 along = segment[1] - segment[0], normal = Cross(along, b - a);
  const double area = SquaredLength(normal);
  const double share = area > 0 ? std::clamp(Dot(Cross(a - segment[0], b - a), normal) / area, 0.0, 1.0) : 0;
  const Vec3 on_edge = ClosestOnSegment(segment[0] + share * along, a, b);
  return ClosestOnSegment(on_edge, segment[0], segment[1]) - on_edge;
}

}  // namespace

Box BoxAbout(std::span<const Vec3> points, double margin) {
  Box box;
  for (const Vec3& point : points) box.Add(point);
  return {box.low - Vec3{margin, margin, margin}, box.high + Vec3{margin, margin, margin}};
}

Vec3 FromTriangle(const Segment& segment, const std::array<Vec3, 3>& triangle) {
  if (Pierces(segment[0], segment[1], triangle)) return {};
  const auto& [a, b, c] = triangle;
  return std::ranges::min(
      {segment[0] - ClosestOnTriangle(segment[0], a, b, c), segment[1] - ClosestOnTriangle(segment[1], a, b, c),
       FromEdge(segment, a, b), FromEdge(segment, b, c), FromEdge(segment, c, a)},
      {}, [](const Vec3& way) { return SquaredLength(way); });
}

double DistanceBetween(const std::array<Vec3, 3>& one, const std::array<Vec3, 3>& other) {
  if (Intersect(one, other)) return 0;
  double least = kInfinity;
  for (const int i : {0, 1, 2}) {
    least = std::min({least, SquaredLength(one[i] - ClosestOnTriangle(one[i], other[0], other[1], other[2])),
                      SquaredLength(other[i] - ClosestOnTriangle(other[i], one[0], one[1], one[2]))});
    for (const int j : {0, 1, 2})
      least = std::min(least, SquaredLength(FromEdge({one[i], one[(i + 1) % 3]}, other[j], other[(j + 1) % 3])));
  }
  return std::sqrt(least);
}

}  // namespace vix
