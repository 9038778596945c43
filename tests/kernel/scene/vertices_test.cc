#include "kernel/scene/vertices.h"

#include <gmock/gmock.h>

#include "kernel/lod/vertex_cache.h"
#include "kernel/scene/flatten.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

using testing::ElementsAre;

// A quad and a triangle that share an edge, and agree on the coordinates of only one of its ends.
Mesh TornFlag() {
  Mesh mesh{.vertex_sets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 2, 0}},
                             .influences = {1, {0, 1, 2, 3, 4}, {1, 1, 1, 1, 1}},
                             .targets = {{{{"POSITION", 1, {10, 11, 12, 13, 14}}}}}}}};
  mesh.primitives = {{.corner_attributes = {{"_U", 1, {0, 1, 2, 3}}}},
                     {.faces = Polygons({3, 2, 4}), .corner_attributes = {{"_U", 1, {3, 7, 4}}}, .lines = {0, 4}}};
  mesh.primitives[0].faces.Add(std::array{0, 1, 2, 3});
  return mesh;
}

TEST(UnfoldCorners, SplitsOnlyWhereCornersDifferAndCopiesAllThatAVertexCarries) {
  Mesh mesh = TornFlag();
  UnfoldCorners(mesh);
  ASSERT_EQ(mesh.primitives.size(), 3);
  EXPECT_EQ(mesh.primitives[0].faces.Count(), 2);
  EXPECT_EQ(mesh.primitives[0].vertex_set, mesh.primitives[1].vertex_set);
  const VertexSet& set = mesh.vertex_sets[mesh.primitives[1].vertex_set];
  EXPECT_THAT(set.influences.joints, ElementsAre(0, 1, 2, 2, 3, 4));
  EXPECT_THAT(set.targets.at(0).offsets.at(0).values, ElementsAre(10, 11, 12, 12, 13, 14));
  std::vector<float> at_corners;
  for (const int vertex : mesh.primitives[1].faces.Corners()) at_corners.push_back(set.attributes.at(0).values[vertex]);
  EXPECT_THAT(at_corners, ElementsAre(3, 7, 4));

  const Primitive& line = mesh.primitives[2];
  EXPECT_EQ(mesh.vertex_sets[line.vertex_set].positions.at(line.lines.at(1)), (Vec3{0, 2, 0}));
}

TEST(ReverseFaces, TakesCornerAttributesAlong) {
  Primitive quad = TornFlag().primitives[0];
  ReverseFaces(quad);
  EXPECT_THAT(std::vector(quad.faces[0].begin(), quad.faces[0].end()), ElementsAre(0, 3, 2, 1));
  EXPECT_THAT(quad.corner_attributes[0].values, ElementsAre(0, 3, 2, 1));
}

// By a cache that is simulated here.
double MissesPerTriangle(const TriangleMesh& mesh) {
  std::vector<int> cache;
  for (const auto& face : mesh.faces) {
    for (const int vertex : face) {
      const auto oldest = cache.end() - std::min<ptrdiff_t>(16, std::ssize(cache));
      if (std::find(oldest, cache.end(), vertex) == cache.end()) cache.push_back(vertex);
    }
  }
  return static_cast<double>(cache.size()) / static_cast<double>(mesh.faces.size());
}

TEST(VertexCache, ReordersTheSameTrianglesUnlessTheyBlend) {
  const TriangleMesh ball = shapes::Scrambled(shapes::Ball({}, 1, 20), 1);
  Scene scene = Unflatten(ball, {.parts = {{}}, .materials = {{}}, .part_of_region = {0}, .material_of_region = {0}});
  scene.materials[0].alpha_mode = AlphaMode::kBlend;
  OrderForVertexCache(scene);
  EXPECT_EQ(Flatten(scene).soup.faces, ball.faces);

  scene.materials[0].alpha_mode = AlphaMode::kOpaque;
  const CacheMisses misses = OrderForVertexCache(scene);
  const TriangleMesh ordered = Flatten(scene).soup;
  EXPECT_EQ(std::multiset(ordered.faces.begin(), ordered.faces.end()),
            std::multiset(ball.faces.begin(), ball.faces.end()));
  EXPECT_NEAR(misses.before, MissesPerTriangle(ball), 1e-9);
  EXPECT_NEAR(misses.after, MissesPerTriangle(ordered), 1e-9);
  EXPECT_LT(misses.after, 0.75);

  OrderForVertexCache(scene);
  EXPECT_EQ(Flatten(scene).soup.faces, ordered.faces);
}

}  // namespace
}  // namespace vix
