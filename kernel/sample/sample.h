// Meshes like the raw output of an image-to-3D model: marching cubes over a noisy field, with debris and holes.
#pragma once

#include <cstdint>

#include "kernel/mesh/mesh.h"
#include "kernel/sample/solid.h"

namespace vix {

struct SampleOptions {
  int triangles = 20000;  // Met within a few per cent. With too few, thin parts break up.
  double roughness = 0;   // The height of the bumps, as a share of the solid's diagonal.
  int specks = 0;         // Small closed pieces that float near the surface.
  int holes = 0;          // Missing triangles.
  uint64_t seed = 0;
};

// The flaws that generators commonly leave.
constexpr SampleOptions RawOutput(int triangles, uint64_t seed) {
  return {.triangles = triangles, .roughness = 0.0012, .specks = 40, .holes = 25, .seed = seed};
}

// Without holes, the mesh is a closed oriented manifold.
TriangleMesh MeshSample(const Solid& solid, const SampleOptions& options);

}  // namespace vix
