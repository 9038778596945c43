#include "kernel/remesh/guides.h"

#include "kernel/base/portable_math.h"
#include "kernel/mesh/fan_triangles.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {
namespace {

// A share of the diagonal. A guide should outlive a regenerated mesh, but not steer a model that it was not drawn on.
constexpr double kReach = 0.15;
// Of a unit direction, the least that must remain along the surface.
constexpr double kLeastTangential = 0.3;
// Bounds the work on a guide that is vastly longer than the model.
constexpr double kMostSamplesPerSegment = 10000;

}  // namespace

ProjectedGuides ProjectGuides(std::span<const Guide> guides, const TriangleTree& surface, double spacing) {
  ProjectedGuides projected;
  const double reach = guides.empty() ? 0 : kReach * surface.mesh().Bounds().Diagonal();
  for (int g = 0; g < guides.size(); ++g) {
    double tried = 0, kept = 0;
    const auto project = [&](const Vec3& point, const Vec3& direction) {
      ++tried;
      const std::optional<SurfacePoint> foot = surface.ClosestWithin(point, reach);
      if (!foot) return;
      const Vec3 normal = Normalized(surface.mesh().AreaVector(foot->face));
      if (Length(Cross(direction, normal)) < kLeastTangential) return;
      projected.samples.push_back({foot->position, direction, guides[g].strength, g});
      ++kept;
    };
    for (const std::vector<Vec3>& polyline : guides[g].polylines) {
      double next = 0;  // From the start of a segment to its first sample.
      for (size_t i = 1; i < polyline.size(); ++i) {
        const double length = Distance(polyline[i - 1], polyline[i]);
        if (!std::isfinite(length)) continue;
        const Vec3 direction = Normalized(polyline[i] - polyline[i - 1]);
        while (next < length) {
          project(polyline[i - 1] + next * direction, direction);
          next += std::max(spacing, length / kMostSamplesPerSegment);
        }
        next -= length;
      }
    }
    projected.reached.push_back(tried > 0 ? kept / tried : 0);
  }
  return projected;
}

std::vector<GuideEffect> MeasureGuides(const ProjectedGuides& guides, const QuadMesh& quads) {
  std::vector<GuideEffect> effects;
  for (const double reached : guides.reached) effects.push_back({.reached = reached});
  if (guides.samples.empty()) return effects;
  const TriangleTree tree(FanTriangles(quads));
  std::vector<int> counts(effects.size());
  for (const GuideSample& sample : guides.samples) {
    const int f = tree.Closest(sample.position).face / 2;
    const Vec3 normal = Normalized(quads.AreaVector(f));
    const Vec3 direction = sample.direction - Dot(sample.direction, normal) * normal;
    double least = kPi / 2;
    for (int i = 0; i < 2; ++i) {
      const Vec3 row =
          quads.Corner(f, i + 1) - quads.Corner(f, i) + quads.Corner(f, i + 2) - quads.Corner(f, (i + 3) % 4);
      least = std::min({least, Angle(row, direction), Angle(-row, direction)});
    }
    effects[sample.guide].angle += Degrees(least);
    ++counts[sample.guide];
  }
  for (int g = 0; g < effects.size(); ++g) effects[g].angle /= std::max(counts[g], 1);
  return effects;
}

}  // namespace vix
