#include "kernel/scene/uv_seams.h"

#include <gtest/gtest.h>

namespace vix {
namespace {

// Two triangles with vertices of their own, which meet from (1, 0, 0) to (0, 1, 0).
Mesh SplitSquare() {
  return {.vertex_sets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}}}},
          .primitives = {{.faces = Polygons({0, 1, 2, 3, 4, 5})}}};
}

Attribute Coordinates(float gap) { return {"TEXCOORD_0", 2, {0, 0, 1, 0, 0, 1, 0, 1, 1 + gap, 0, 1, 1}}; }

UvSeams SeamsOf(Mesh mesh) {
  Scene scene;
  scene.AddRoot(std::move(mesh));
  scene.nodes[0].transform.origin = {0, 0, 5};
  return FindUvSeams(scene);
}

TEST(FindUvSeams, FindsABreakAtOneEndOfAnEdgeAndPlacesItInTheWorld) {
  Mesh by_vertex = SplitSquare(), by_corner = SplitSquare();
  by_vertex.vertex_sets[0].attributes = {Coordinates(0.01)};
  by_corner.primitives[0] = {.faces = Polygons({0, 1, 2, 2, 1, 5}), .corner_attributes = {Coordinates(0.01)}};
  const std::vector<Segment> diagonal = {{Vec3{1, 0, 5}, Vec3{0, 1, 5}}};
  EXPECT_EQ(SeamsOf(by_vertex).edges, diagonal);
  EXPECT_EQ(SeamsOf(by_corner).edges, diagonal);
}

TEST(FindUvSeams, TakesNeitherSplitVerticesNorRoundingForASeam) {
  Mesh mesh = SplitSquare();
  EXPECT_FALSE(SeamsOf(mesh).has_coordinates);
  mesh.vertex_sets[0].attributes = {Coordinates(1e-6)};
  EXPECT_TRUE(SeamsOf(mesh).has_coordinates);
  EXPECT_TRUE(SeamsOf(mesh).edges.empty());
}

}  // namespace
}  // namespace vix
