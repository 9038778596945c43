#include "kernel/fit/necklace/contact.h"

#include <array>
#include <span>

#include "kernel/spatial/closest_point.h"

namespace vix::fit::necklace {
namespace {

using Corners = std::array<Vec3, 3>;

Corners CornersOf(const TriangleMesh& mesh, int face) {
  return {mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2)};
}

Box BoxAbout(std::span<const Vec3> points, double margin) {
  Box box;
  for (const Vec3& point : points) box.Add(point);
  return {box.low - Vec3{margin, margin, margin}, box.high + Vec3{margin, margin, margin}};
}

// Whether the triangle's plane alone shows that the points' hull is at least that far from it.
bool IsBeyond(std::span<const Vec3> points, const Corners& triangle, double distance) {
  const Vec3 normal = Normalized(AreaVector(triangle[0], triangle[1], triangle[2]));
  double low = kInfinity, high = -kInfinity;
  for (const Vec3& point : points) {
    low = std::min(low, Dot(point - triangle[0], normal));
    high = std::max(high, Dot(point - triangle[0], normal));
  }
  return low > distance || high < -distance;
}

bool Pierces(const Segment& segment, const Corners& triangle) {
  const Vec3 normal = AreaVector(triangle[0], triangle[1], triangle[2]);
  const double from = Dot(segment[0] - triangle[0], normal), to = Dot(segment[1] - triangle[0], normal);
  if ((from > 0) == (to > 0)) return false;
  const Vec3 point = Lerp(segment[0], segment[1], from / (from - to));
  for (const int i : {0, 1, 2}) {
    if (Dot(AreaVector(triangle[i], triangle[(i + 1) % 3], point), normal) < 0) return false;
  }
  return true;
}

// From the edge to the segment (Ericson, Real-Time Collision Detection, 5.1.9).
Vec3 FromEdge(const Segment& segment, const Vec3& a, const Vec3& b) {
  const Vec3 along = segment[1] - segment[0], normal = Cross(along, b - a);
  const double area = SquaredLength(normal);
  const double share = area > 0 ? std::clamp(Dot(Cross(a - segment[0], b - a), normal) / area, 0.0, 1.0) : 0;
  const Vec3 on_edge = ClosestOnSegment(segment[0] + share * along, a, b);
  return ClosestOnSegment(on_edge, segment[0], segment[1]) - on_edge;
}

Vec3 FromTriangle(const Segment& segment, const Corners& triangle) {
  if (Pierces(segment, triangle)) return {};
  const auto& [a, b, c] = triangle;
  return std::ranges::min(
      {segment[0] - ClosestOnTriangle(segment[0], a, b, c), segment[1] - ClosestOnTriangle(segment[1], a, b, c),
       FromEdge(segment, a, b), FromEdge(segment, b, c), FromEdge(segment, c, a)},
      {}, [](const Vec3& way) { return SquaredLength(way); });
}

double Between(const Corners& one, const Corners& other) {
  double least = kInfinity;
  for (const int i : {0, 1, 2}) {
    least = std::min({least, SquaredLength(FromTriangle({one[i], one[(i + 1) % 3]}, other)),
                      SquaredLength(FromTriangle({other[i], other[(i + 1) % 3]}, one))});
  }
  return std::sqrt(least);
}

}  // namespace

std::optional<Vec3> NearestApproach(const TriangleTree& surface, const Segment& segment, double within) {
  std::optional<Vec3> nearest;
  surface.ForEachNear(BoxAbout(segment, within), [&](int face) {
    const Corners triangle = CornersOf(surface.mesh(), face);
    if (IsBeyond(segment, triangle, within)) return;
    const Vec3 away = FromTriangle(segment, triangle);
    if (Length(away) >= within) return;
    within = Length(away);
    nearest = away;
  });
  return nearest;
}

Contact MeasureContact(const TriangleTree& surface, const TriangleMesh& mesh, double limit) {
  Contact contact{.clearance = limit};
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Corners own = CornersOf(mesh, face);
    bool crosses = false;
    surface.ForEachNear(BoxAbout(own, contact.clearance), [&](int near) {
      const Corners other = CornersOf(surface.mesh(), near);
      if (IsBeyond(own, other, contact.clearance) || IsBeyond(other, own, contact.clearance)) return;
      const double distance = Between(own, other);
      contact.clearance = std::min(contact.clearance, distance);
      crosses |= distance == 0;
    });
    contact.crossing_faces += crosses ? 1 : 0;
  }
  return contact;
}

}  // namespace vix::fit::necklace
