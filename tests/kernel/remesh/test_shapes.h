// Exact shapes for the remesher's tests, and checks of a result that share no code with its making.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "kernel/remesh/retopo.h"

namespace vix::remesh_test {

// The image of the unit square, cut into a grid of triangles.
TriangleMesh Patch(int columns, int rows, const std::function<Vec3(double, double)>& place);

// These are welded manifolds.
TriangleMesh Cuboid(const Vec3& size);                           // Twelve triangles, from the origin.
TriangleMesh Ball(const Vec3& centre, const Vec3& radii);        // An ellipsoid.
TriangleMesh Doughnut(double radius, double tube_radius);        // Round the y axis.
TriangleMesh Washer(double inner, double outer, double height);  // Round the y axis, of slivers.

// Fails the test if there is no result.
Retopology MustRetopologize(const RetopoSource& source, const RetopoOptions& options);

// Manifold and oriented, no corner near flat, and about `quads` of them.
::testing::AssertionResult IsSound(const QuadMesh& mesh, int quads, double count_miss = 0.03);

int EulerCharacteristic(const QuadMesh& mesh);

// From a point to the nearest edge of the mesh.
double DistanceToEdges(const QuadMesh& mesh, const Vec3& point);

Vec3 CentreOf(const QuadMesh& mesh, int face);

}  // namespace vix::remesh_test
