#include "kernel/measure/quad_quality.h"

#include <gtest/gtest.h>

#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(QuadQuality, ACubeIsSoundWithEightPoles) {
  const QuadQuality quality = MeasureQuads(shapes::Cube(3));
  EXPECT_EQ(quality.quads, 54);
  EXPECT_EQ(quality.irregular, 8);
  EXPECT_EQ(quality.pieces, 1);
  EXPECT_NEAR(quality.angle_error, 0, 1e-9);
  EXPECT_NEAR(quality.jacobian_min, 1, 1e-9);
  EXPECT_EQ(quality.inverted + quality.open_edges + quality.nonmanifold_edges + quality.nonmanifold_vertices +
                quality.misoriented_edges,
            0);
}

TEST(QuadQuality, AShearedSheetHasItsAngleAndNoPoleOnItsBorder) {
  QuadMesh sheet = shapes::Sheet(3);
  for (Vec3& position : sheet.positions) position.x += position.y;
  const QuadQuality quality = MeasureQuads(sheet);
  EXPECT_NEAR(quality.angle_error, 45, 1e-9);
  EXPECT_NEAR(quality.jacobian_min, std::sqrt(0.5), 1e-9);
  EXPECT_EQ(quality.irregular, 0);
  EXPECT_EQ(quality.open_edges, 12);
}

TEST(QuadQuality, SeesADartACollapsedEdgeAndANumberThatIsNone) {
  for (const Vec3& corner : {Vec3{0.2, 0.2, 0}, Vec3{1, 0, 0}, Vec3{NAN, 1, 0}}) {
    QuadMesh quad = shapes::Sheet(1);
    quad.positions[3] = corner;
    EXPECT_EQ(MeasureQuads(quad).inverted, 1);
  }
}

TEST(QuadQuality, SeesAMissingAFlippedAndARepeatedFace) {
  QuadMesh holed = shapes::Cube(3), flipped = holed, repeated = holed;
  holed.faces.pop_back();
  std::ranges::reverse(flipped.faces[0]);
  repeated.faces.push_back(repeated.faces[0]);
  EXPECT_EQ(MeasureQuads(holed).open_edges, 4);
  EXPECT_EQ(MeasureQuads(flipped).misoriented_edges, 4);
  EXPECT_EQ(MeasureQuads(repeated).nonmanifold_edges, 4);
}

TEST(QuadQuality, SeesQuadsThatShareOnlyAVertexOrNothing) {
  QuadMesh sheet = shapes::Sheet(3);
  sheet.faces = {sheet.faces[0], sheet.faces[4]};
  EXPECT_EQ(MeasureQuads(sheet).nonmanifold_vertices, 1);
  sheet.faces[1] = shapes::Sheet(3).faces[8];
  EXPECT_EQ(MeasureQuads(sheet).pieces, 2);
}

}  // namespace
}  // namespace vix
