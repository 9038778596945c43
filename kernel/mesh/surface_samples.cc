#include "kernel/mesh/surface_samples.h"

#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"

namespace vix {

std::vector<double> FaceAreas(const TriangleMesh& mesh) {
  std::vector<double> areas(mesh.faces.size());
  ParallelFor(areas.size(), [&](int face) { areas[face] = Length(mesh.AreaVector(face)); }, 16384);
  return areas;
}

std::vector<SurfaceSample> SampleSurface(const TriangleMesh& mesh, std::span<const double> weights, int count) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<SurfaceSample> samples;
  if (total <= 0) return samples;
  samples.reserve(count);
  Random random(1);
  double passed = 0;
  for (int face = 0; face < weights.size(); ++face) {
    passed += weights[face];
    while (static_cast<double>(samples.size()) + 0.5 < passed / total * count) {
      double u = random.Uniform(), v = random.Uniform();
      if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
      }
      const Vec3& a = mesh.Corner(face, 0);
      samples.push_back({a + u * (mesh.Corner(face, 1) - a) + v * (mesh.Corner(face, 2) - a), face});
    }
  }
  return samples;
}

}  // namespace vix
