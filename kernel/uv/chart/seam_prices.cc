#include "kernel/uv/chart/seam_prices.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::charting {
namespace {

constexpr double kCreasePrice = 0.2;
constexpr double kHiddenPrice = 0.3;
constexpr int kRayBudget = 30000, kMostRaysOfVertex = 8, kSmoothingPasses = 4;

TriangleTree TreeOf(const Patch& whole) {
  TriangleMesh mesh{.positions = whole.positions};
  for (const auto [a, b, c] : Triangulate(whole.faces, whole.positions)) {
    mesh.faces.push_back({whole.Tail(a), whole.Tail(b), whole.Tail(c)});
  }
  return TriangleTree(std::move(mesh));
}

// From 0 to 1. Models are seen from above more than from below, and from the front, +z, more than from behind.
double ViewFrom(const TriangleTree& tree, const Vec3& point, const Vec3& normal, int rays, Random random) {
  double seen = 0;
  for (int ray = 0; ray < rays; ++ray) {
    const Vec3 scatter{random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)};
    const Vec3 direction = Normalized(normal + 0.95 * Normalized(scatter));
    seen += !tree.AnyHit(point, direction);
  }
  return seen / rays * std::clamp(0.8 + 0.5 * normal.y + 0.3 * normal.z, 0.0, 1.0);
}

// A few rays from each vertex, or from some of a dense mesh's, averaged over the neighbours.
std::vector<double> Exposure(const Surface& surface, const std::vector<Vec3>& face_normals) {
  const Patch& whole = surface.whole;
  const int count = whole.VertexCount();
  std::vector<Vec3> normals(count);
  for (int edge = 0; edge < whole.CornerCount(); ++edge) normals[whole.Tail(edge)] += face_normals[whole.face_of[edge]];
  const TriangleTree tree = TreeOf(whole);
  const int rays = std::clamp(kRayBudget / count, 1, kMostRaysOfVertex);
  std::vector<double> exposure(count);
  ParallelFor(count, [&](int vertex) {
    const Vec3 normal = Normalized(normals[vertex]);
    if (normal == Vec3{}) return;
    exposure[vertex] =
        ViewFrom(tree, whole.positions[vertex] + 1e-4 * surface.size * normal, normal, rays, Random(vertex));
  });
  for (int pass = 0; pass < kSmoothingPasses; ++pass) {
    std::vector<double> sum = exposure, weight(count, 1);
    for (int edge = 0; edge < whole.CornerCount(); ++edge) {
      sum[whole.Tail(edge)] += exposure[whole.Head(edge)];
      ++weight[whole.Tail(edge)];
    }
    for (int vertex = 0; vertex < count; ++vertex) exposure[vertex] = sum[vertex] / weight[vertex];
  }
  return exposure;
}

}  // namespace

std::vector<float> SeamPrices(const Surface& surface, double feature_angle) {
  const Patch& whole = surface.whole;
  if (whole.faces.Count() == 0) return {};
  std::vector<Vec3> normals(whole.faces.Count());
  ParallelFor(normals.size(), [&](int face) { normals[face] = Normalized(whole.AreaVector(face)); });
  const std::vector<double> exposure = Exposure(surface, normals);
  const double crease_cosine = Cos(Radians(feature_angle));
  std::vector<float> prices(whole.CornerCount(), 1);
  ParallelFor(prices.size(), [&](int edge) {
    if (whole.partner[edge] == kNone) return;
    const double cosine = Dot(normals[whole.face_of[edge]], normals[whole.face_of[whole.partner[edge]]]);
    const double seen = (exposure[whole.Tail(edge)] + exposure[whole.Head(edge)]) / 2;
    prices[edge] = static_cast<float>((cosine < crease_cosine ? kCreasePrice : 1) * std::lerp(kHiddenPrice, 1, seen));
  });
  return prices;
}

}  // namespace vix::charting
