#include "kernel/fit/necklace/contact.h"

#include <array>
#include <span>

#include "kernel/spatial/triangle_distance.h"

namespace vix::fit::necklace {
namespace {

using Corners = std::array<Vec3, 3>;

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
      const double distance = DistanceBetween(own, other);
      contact.clearance = std::min(contact.clearance, distance);
      crosses |= distance == 0;
    });
    contact.crossing_faces += crosses ? 1 : 0;
  }
  return contact;
}

}  // namespace vix::fit::necklace
