#include "kernel/fit/ring/clearance.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/spatial/closest_point.h"
#include "kernel/spatial/triangle_distance.h"

namespace vix::fit::ring {
namespace {

using Corners = std::array<Vec3, 3>;

// Behind every face that has the nearest point: outside a sharp edge, a point is behind one of the two.
bool IsBehind(const Vec3& point, const SurfacePoint& nearest, const TriangleTree& hand) {
  const TriangleMesh& mesh = hand.mesh();
  const auto behind = [&](int face) { return Dot(point - nearest.position, mesh.AreaVector(face)) < 0; };
  if (!behind(nearest.face)) return false;
  const double slack = 1e-6 * nearest.distance;
  const Vec3& foot = nearest.position;
  bool all = true;
  hand.ForEachNear(BoxAbout({&foot, 1}, slack), [&](int face) {
    const auto [a, b, c] = CornersOf(mesh, face);
    if (Length(mesh.AreaVector(face)) > 0 && Distance(foot, ClosestOnTriangle(foot, a, b, c)) <= slack)
      all = all && behind(face);
  });
  return all;
}

}  // namespace

std::vector<double> Clearances(const TriangleMesh& ring, const TriangleTree& hand, double reach) {
  std::vector<double> clearances(ring.faces.size(), reach);
  ParallelFor(ring.faces.size(), [&](int face) {
    const Corners corners = CornersOf(ring, face);
    const Vec3 centre = (corners[0] + corners[1] + corners[2]) / 3;
    const SurfacePoint nearest = hand.Closest(centre);
    if (nearest.face == kNone) return;
    double& least = clearances[face];
    least = IsBehind(centre, nearest, hand) ? 0 : std::min(reach, nearest.distance);
    const double radius =
        std::max({Distance(centre, corners[0]), Distance(centre, corners[1]), Distance(centre, corners[2])});
    if (least == 0 || nearest.distance - radius >= least) return;
    hand.ForEachNear(BoxAbout(corners, least), [&](int other) {
      const Corners skin = CornersOf(hand.mesh(), other);
      if (Distance(centre, ClosestOnTriangle(centre, skin[0], skin[1], skin[2])) - radius < least)
        least = std::min(least, DistanceBetween(corners, skin));
    });
  });
  return clearances;
}

}  // namespace vix::fit::ring
