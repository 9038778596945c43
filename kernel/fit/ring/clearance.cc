#include "kernel/fit/ring/clearance.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/spatial/closest_point.h"

namespace vix::fit::ring {
namespace {

using Corners = std::array<Vec3, 3>;

Corners CornersOf(const TriangleMesh& mesh, int face) {
  return {mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2)};
}

// Infinite unless the nearest points are inside both segments: the other cases are those of a corner and a face.
double BetweenEdges(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  const Vec3 normal = Cross(b - a, d - c);
  const double squared = SquaredLength(normal);
  if (squared == 0) return kInfinity;
  const double s = Dot(Cross(c - a, d - c), normal) / squared, t = Dot(Cross(c - a, b - a), normal) / squared;
  return s < 0 || s > 1 || t < 0 || t > 1 ? kInfinity : Distance(Lerp(a, b, s), Lerp(c, d, t));
}

// From the corners of one triangle to the other, or 0 if one of its edges pierces it.
double FromCorners(const Corners& from, const Corners& to) {
  const Vec3 normal = AreaVector(to[0], to[1], to[2]);
  double least = kInfinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3 &a = from[i], &b = from[(i + 1) % 3];
    least = std::min(least, Distance(a, ClosestOnTriangle(a, to[0], to[1], to[2])));
    const double above = Dot(a - to[0], normal), below = Dot(b - to[0], normal);
    if (above * below >= 0) continue;
    const Vec3 point = Lerp(a, b, above / (above - below));
    const auto within = [&](int edge) {
      return Dot(Cross(to[(edge + 1) % 3] - to[edge], point - to[edge]), normal) >= 0;
    };
    if (within(0) && within(1) && within(2)) return 0;
  }
  return least;
}

double Between(const Corners& a, const Corners& b) {
  double least = std::min(FromCorners(a, b), FromCorners(b, a));
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) least = std::min(least, BetweenEdges(a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3]));
  }
  return least;
}

Box Around(const Corners& corners, double margin) {
  Box box;
  for (const Vec3& corner : corners) box.Add(corner);
  return {box.low - Vec3{margin, margin, margin}, box.high + Vec3{margin, margin, margin}};
}

// Behind every face that has the nearest point: outside a sharp edge, a point is behind one of the two.
bool IsBehind(const Vec3& point, const SurfacePoint& nearest, const TriangleTree& hand) {
  const TriangleMesh& mesh = hand.mesh();
  const auto behind = [&](int face) { return Dot(point - nearest.position, mesh.AreaVector(face)) < 0; };
  if (!behind(nearest.face)) return false;
  const double slack = 1e-6 * nearest.distance;
  const Vec3& foot = nearest.position;
  bool all = true;
  hand.ForEachNear(Around({foot, foot, foot}, slack), [&](int face) {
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
    hand.ForEachNear(Around(corners, least), [&](int other) {
      const Corners skin = CornersOf(hand.mesh(), other);
      if (Distance(centre, ClosestOnTriangle(centre, skin[0], skin[1], skin[2])) - radius < least)
        least = std::min(least, Between(corners, skin));
    });
  });
  return clearances;
}

}  // namespace vix::fit::ring
