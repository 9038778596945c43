#include "kernel/lod/bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace vix::lod {
namespace {

constexpr double kPadding = 1e-5;     // Covers a reader that tests in floats.
constexpr double kLeastCosine = 0.1;  // A wider cone would cull nothing, and its apex would be far away.

Vec3 Rounded(const Vec3& p) { return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)}; }

// Steps toward whatever reaches farthest, by less each time (Bădoiu and Clarkson 2003).
Vec3 Middle(std::span<const Sphere> spheres) {
  constexpr int kSteps = 6, kFirstDivisor = 6;
  Box box;
  for (const auto& [centre, radius] : spheres) {
    box.Add(centre - Vec3{radius, radius, radius});
    box.Add(centre + Vec3{radius, radius, radius});
  }
  Vec3 at = box.Centre();
  Sphere best{at, kInfinity};
  for (int step = 0; step < kSteps; ++step) {
    Sphere farthest{at, 0};
    for (const auto& [centre, radius] : spheres) {
      if (const double reach = Distance(at, centre) + radius; reach > farthest.radius) farthest = {centre, reach};
    }
    if (farthest.radius < best.radius) best = {at, farthest.radius};
    at = Lerp(at, farthest.centre, 1.0 / (kFirstDivisor + 2 * step));
  }
  return best.centre;
}

// The apex lies behind every face, and so does any eye that looks at it from within the cone.
void FitCone(std::span<const Vec3> vertices, std::span<const uint8_t> triangles, Meshlet& meshlet) {
  std::vector<Sphere> normals;
  std::vector<Vec3> on_face;
  for (size_t i = 0; i < triangles.size(); i += 3) {
    const Vec3 area = AreaVector(vertices[triangles[i]], vertices[triangles[i + 1]], vertices[triangles[i + 2]]);
    if (area == Vec3{}) continue;
    normals.push_back({Normalized(area)});
    on_face.push_back(vertices[triangles[i]]);
  }
  if (normals.empty()) return;
  const Vec3 axis = Rounded(Normalized(Middle(normals))), &centre = meshlet.bounds.centre;
  double cosine = 1, behind = 0;
  for (int i = 0; i < normals.size(); ++i) {
    const double along = Dot(axis, normals[i].centre);
    if (along < kLeastCosine) return;
    cosine = std::min(cosine, along);
    behind = std::max(behind, Dot(centre - on_face[i], normals[i].centre) / along);
  }
  constexpr double kCutoffPadding = 1e-3;  // The sine of a small angle magnifies the rounding of its cosine.
  meshlet.cone_axis = axis;
  meshlet.cone_apex = Rounded(centre - (behind + kPadding * (behind + meshlet.bounds.radius + Length(centre))) * axis);
  meshlet.cone_cutoff = RoundUp(std::sqrt(1 - Square(cosine)) + kCutoffPadding);
}

}  // namespace

double RoundUp(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest >= value ? nearest : std::nextafter(nearest, std::numeric_limits<float>::infinity());
}

Sphere Enclose(std::span<const Sphere> spheres) {
  Sphere all{.centre = Rounded(Middle(spheres))};
  for (const auto& [centre, radius] : spheres) all.radius = std::max(all.radius, Distance(all.centre, centre) + radius);
  all.radius = RoundUp(all.radius * (1 + kPadding));
  return all;
}

void FitBounds(std::span<const Vec3> vertices, std::span<const uint8_t> triangles, bool double_sided,
               Meshlet& meshlet) {
  std::vector<Vec3> stored;
  std::vector<Sphere> points;
  for (const Vec3& vertex : vertices)
    points.push_back({vertex, Distance(vertex, stored.emplace_back(Rounded(vertex)))});
  meshlet.bounds = Enclose(points);
  if (!double_sided) FitCone(stored, triangles, meshlet);
}

}  // namespace vix::lod
