#include "kernel/scene/flatten.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vix {
namespace {

using testing::ElementsAre;

// Two instances of a mesh whose three triangles are of the materials 1, none and 1.
Scene TwoFlags() {
  Mesh flag{.name = "flag", .vertex_sets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 2, 0}}}}};
  flag.primitives = {{.material = 1, .faces = Polygons({0, 1, 2})},
                     {.faces = Polygons({0, 2, 3})},
                     {.material = 1, .faces = Polygons({3, 2, 4})}};
  return {.nodes = {{.name = "near", .mesh = 0}, {.name = "far", .transform = {.origin = {0, 0, -5}}, .mesh = 0}},
          .roots = {0, 1},
          .meshes = {flag},
          .materials = {{.name = "unused"}, {.name = "silk"}}};
}

TEST(Flatten, MakesARegionOfEachMaterialOfEachInstance) {
  const FlatScene flat = Flatten(TwoFlags());
  EXPECT_THAT(flat.soup.regions, ElementsAre(0, 1, 0, 2, 3, 2));
  EXPECT_THAT(flat.legend.part_of_region, ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(flat.legend.material_of_region, ElementsAre(1, kNone, 1, kNone));
  EXPECT_EQ(flat.soup.Corner(5, 2), (Vec3{0, 2, -5}));
}

TEST(Unflatten, GivesEachPartItsNamesAndOnlyItsOwnVertices) {
  const FlatScene flat = Flatten(TwoFlags());
  const Scene scene = Unflatten(flat.soup, flat.legend);
  ASSERT_EQ(scene.nodes.size(), 2);
  const Mesh& mesh = scene.meshes.at(scene.nodes[1].mesh);
  EXPECT_EQ(scene.nodes[1].name, "far");
  EXPECT_EQ(mesh.name, "flag");
  EXPECT_EQ(mesh.vertex_sets.at(0).positions.size(), 5);
  EXPECT_EQ(scene.materials.at(mesh.primitives.at(0).material).name, "silk");
  EXPECT_EQ(Flatten(scene).soup.Corner(4, 2), (Vec3{0, 2, -5}));
}

TEST(Transform, TurnsCounterClockwiseAfterScaling) {
  const Transform transform = Transform::FromParts({0, 0, 7}, {0, 0, 3, 3}, {2, 1, 1});
  EXPECT_LT(Distance(transform.Point({1, 0, 0}), {0, 2, 7}), 1e-15);
}

}  // namespace
}  // namespace vix
