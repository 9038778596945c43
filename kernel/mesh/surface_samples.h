#pragma once

#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

struct SurfaceSample {
  Vec3 position;
  int face = kNone;
};

std::vector<double> FaceAreas(const TriangleMesh& mesh);

// `count` seeded points in order of face, each face having its share by weight. None if the weights are all 0.
std::vector<SurfaceSample> SampleSurface(const TriangleMesh& mesh, std::span<const double> weights, int count);

inline std::vector<SurfaceSample> SampleSurface(const TriangleMesh& mesh, int count) {
  return SampleSurface(mesh, FaceAreas(mesh), count);
}

}  // namespace vix
