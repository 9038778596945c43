#include "kernel/condition/reduce.h"

#include <gtest/gtest.h>

#include "kernel/base/parallel.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TriangleMesh Reduced(TriangleMesh mesh, const ReduceOptions& options) {
  Reduce(mesh, Twins(mesh), options);
  EXPECT_TRUE(shapes::IsOrientedManifold(mesh));
  return mesh;
}

TEST(Reduce, AveragesNoiseAway) {
  TriangleMesh ball = shapes::Ball({}, 1, 60);
  Random random(1);
  for (Vec3& position : ball.positions) position = random.Uniform(0.99, 1.01) * position;
  const auto roughness = [](const TriangleMesh& mesh) {
    double sum = 0;
    for (const Vec3& position : mesh.positions) sum += std::abs(Length(position) - 1);
    return sum / static_cast<double>(mesh.positions.size());
  };
  const TriangleMesh reduced = Reduced(ball, {.faces = 3000});
  EXPECT_NEAR(reduced.faces.size(), 3000, 300);
  EXPECT_LT(roughness(reduced), 0.75 * roughness(ball));
}

TEST(Reduce, AnExactCubeStaysACube) {
  const TriangleMesh reduced = Reduced(shapes::Triangles(shapes::Cube(30)), {.faces = 300, .exact = true});
  EXPECT_LT(reduced.faces.size(), 400);
  EXPECT_NEAR(shapes::Volume(reduced), 8, 1e-12);
  EXPECT_NEAR(reduced.Area(), 24, 1e-12);
}

TEST(Reduce, BordersAndRegionsStayWhereTheyAre) {
  TriangleMesh sheet = shapes::Triangles(shapes::Sheet(40));
  for (int face = 0; face < sheet.faces.size(); ++face) sheet.regions.push_back(face < 800);
  TriangleMesh reduced = Reduced(sheet, {.faces = 200});
  EXPECT_LT(reduced.faces.size(), 300);
  EXPECT_NEAR(reduced.Area(), 1, 1e-9);
  RemoveFacesIf(reduced, [&](int face) { return reduced.regions[face] == 0; });
  EXPECT_NEAR(reduced.Area(), 0.25, 1e-9);
}

TEST(Reduce, KeepsTheTopologyHoweverFarItIsPushed) {
  for (int seed = 0; seed < 20; ++seed) {
    TriangleMesh mesh = shapes::Both(shapes::Triangles(shapes::Torus(16, 0.2)), shapes::Ball({0.4, 0.3, 1}, 0.05, 4));
    mesh.faces.erase(mesh.faces.begin() + seed);
    mesh = shapes::Scrambled(mesh, seed);
    EXPECT_EQ(shapes::TopologyOf(Reduced(mesh, {.faces = 1, .exact = seed % 2 == 0})), shapes::TopologyOf(mesh));
  }
}

TEST(Reduce, GivesTheSameMeshOnAnyNumberOfThreads) {
  const TriangleMesh ball = shapes::Ball({}, 1, 40);
  TriangleMesh one, several;
  WithThreads(1, [&] { one = Reduced(ball, {.faces = 1000}); });
  WithThreads(7, [&] { several = Reduced(ball, {.faces = 1000}); });
  EXPECT_EQ(one.faces, several.faces);
  EXPECT_EQ(one.positions, several.positions);
}

}  // namespace
}  // namespace vix
