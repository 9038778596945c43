// Small meshes whose answers are known, ways to spoil them, and a slow, obvious check of a manifold.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <ostream>

#include "kernel/base/random.h"
#include "kernel/mesh/mesh.h"
#include "kernel/mesh/topology.h"

namespace vix {

inline void PrintTo(const Topology& topology, std::ostream* out) {
  *out << topology.pieces << " pieces, " << topology.handles << " handles, " << topology.borders << " borders";
}

namespace shapes {

QuadMesh Sheet(int n);                      // The unit square in z = 0, facing +z, as n by n quads.
QuadMesh Cube(int n);                       // From -1 to 1, with n by n quads a side.
QuadMesh Torus(int n, double tube_radius);  // Round the unit circle in z = 0.

TriangleMesh Triangles(const QuadMesh& quads);
TriangleMesh Ball(const Vec3& centre, double radius, int n = 12);
TriangleMesh Placed(TriangleMesh mesh, double scale, const Vec3& shift);
TriangleMesh Both(TriangleMesh a, const TriangleMesh& b);
TriangleMesh Reversed(TriangleMesh mesh);

// Every face gets vertices of its own, as in an STL file.
TriangleMesh Unwelded(const TriangleMesh& mesh);

// Turned, scaled by up to a million either way, moved, and with its faces in another order.
TriangleMesh Scrambled(TriangleMesh mesh, uint64_t seed);

Vec3 RandomPoint(Random& random);  // In the cube from -1 to 1.
TriangleMesh RandomSoup(int faces, double size, uint64_t seed);

double Volume(const TriangleMesh& mesh);
Topology TopologyOf(const TriangleMesh& mesh);

// Also that every vertex is used and finite. Shares no code with the kernel.
testing::AssertionResult IsOrientedManifold(const TriangleMesh& mesh);

}  // namespace shapes
}  // namespace vix
