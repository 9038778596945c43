#include "kernel/condition/mend.h"

#include <gtest/gtest.h>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/weld.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

class MendTest : public testing::Test {
 protected:
  TriangleMesh Mended(const TriangleMesh& soup, double hole_size = 0.05) {
    const TriangleMesh mesh = Weld(soup).mesh;
    report_ = {};
    pieces_ = Mend(mesh, HalfEdgesByEdge(mesh), mesh.Bounds().Diagonal(), hole_size, report_);
    TriangleMesh mended = Combine(pieces_);
    EXPECT_TRUE(shapes::IsOrientedManifold(mended));
    return mended;
  }

  static double LeastArea(const TriangleMesh& mesh) {
    double least = kInfinity;
    for (int face = 0; face < mesh.faces.size(); ++face) least = std::min(least, Length(mesh.AreaVector(face)));
    return least;
  }

  const TriangleMesh cube_ = shapes::Triangles(shapes::Cube(1));
  std::vector<Piece> pieces_;
  ConditionReport report_;
};

TEST_F(MendTest, ASolidEndsUpFacingOutward) {
  TriangleMesh ball = shapes::Ball({}, 1);
  const double volume = shapes::Volume(ball);
  Random random(1);
  for (auto& face : ball.faces) {
    if (random.Below(4) > 0) std::ranges::reverse(face);
  }
  EXPECT_NEAR(shapes::Volume(Mended(ball)), volume, 1e-9);
}

TEST_F(MendTest, ASheetKeepsTheSideOfMostOfItsFaces) {
  TriangleMesh sheet = shapes::Reversed(shapes::Triangles(shapes::Sheet(4)));
  std::ranges::reverse(sheet.faces[0]);
  const TriangleMesh mended = Mended(sheet);
  EXPECT_EQ(report_.flipped_faces, 1);
  EXPECT_LT(mended.AreaVector(0).z, 0);
}

TEST_F(MendTest, CopiesGoWhicheverWayTheyFace) {
  for (const TriangleMesh& copy : {cube_, shapes::Reversed(cube_)}) {
    EXPECT_NEAR(shapes::Volume(Mended(shapes::Both(copy, cube_))), 8, 1e-9);
    EXPECT_EQ(report_.duplicate_faces, 12);
    EXPECT_FALSE(pieces_[0].two_sided);
  }
}

TEST_F(MendTest, SolidsThatTouchAlongAnEdgeOrAtAPointComeApartClosed) {
  for (const Vec3& shift : {Vec3{2, 2, 0}, Vec3{2, 2, 2}}) {
    const TriangleMesh mended = Mended(shapes::Both(cube_, shapes::Placed(cube_, 1, shift)));
    EXPECT_EQ(shapes::TopologyOf(mended), (Topology{.pieces = 2}));
    EXPECT_NEAR(shapes::Volume(mended), 16, 1e-9);
  }
}

TEST_F(MendTest, AFinComesOffAndLeavesItsSolidClosed) {
  TriangleMesh ball = shapes::Ball({}, 1, 4);
  ball.positions.push_back(2 * ball.Corner(0, 0));
  ball.faces.insert(ball.faces.begin(),
                    {ball.faces[0][0], ball.faces[0][1], static_cast<int>(ball.positions.size()) - 1});
  Mended(ball);
  ASSERT_EQ(pieces_.size(), 2);
  EXPECT_EQ(pieces_[0].mesh.faces.size(), 1);
  EXPECT_EQ(pieces_[1].borders, 0);
}

TEST_F(MendTest, OnlyHolesUnderTheSizeClose) {
  TriangleMesh ball = shapes::Ball({}, 1, 24);
  RemoveFacesIf(ball, [&](int face) { return ball.Corner(face, 0).z > 0.9 || ball.Corner(face, 0).z < -0.995; });
  EXPECT_EQ(shapes::TopologyOf(Mended(ball, 0.4)), (Topology{.pieces = 1, .borders = 1}));
  EXPECT_EQ(report_.closed_holes, 1);
  EXPECT_FALSE(pieces_[0].torn);
}

TEST_F(MendTest, TheOutlineOfASmallSheetIsNoHole) {
  EXPECT_EQ(shapes::TopologyOf(Mended(shapes::Triangles(shapes::Sheet(2)), 10)).borders, 1);
}

TEST_F(MendTest, SidesThatWereTessellatedApartAreStitched) {
  TriangleMesh soup;
  for (int side = 0; side < 6; ++side) {
    TriangleMesh patch = shapes::Triangles(shapes::Cube(side + 1));
    RemoveFacesIf(patch, [&](int face) { return face / (2 * (side + 1) * (side + 1)) != side; });
    Append(soup, patch);
  }
  const TriangleMesh mended = Mended(soup);
  EXPECT_EQ(shapes::TopologyOf(mended), (Topology{.pieces = 1}));
  EXPECT_NEAR(mended.Area(), 24, 1e-9);
  EXPECT_NEAR(shapes::Volume(mended), 8, 1e-9);
  EXPECT_GT(LeastArea(mended), 1e-4);
}

TEST_F(MendTest, AStackOfFlatFacesGoesWithoutACrack) {
  TriangleMesh mesh = cube_;
  for (int i = 0; i < 3; ++i) {
    const auto [a, b, c] = mesh.faces[0];
    const int middle = static_cast<int>(mesh.positions.size());
    mesh.positions.push_back(Lerp(mesh.positions[a], mesh.positions[b], 0.5));
    mesh.faces[0] = {a, middle, c};
    mesh.faces.insert(mesh.faces.end(), {{middle, b, c}, {a, b, middle}});
  }
  const TriangleMesh mended = Mended(mesh);
  EXPECT_EQ(shapes::TopologyOf(mended), (Topology{.pieces = 1}));
  EXPECT_NEAR(shapes::Volume(mended), 8, 1e-9);
  EXPECT_GT(LeastArea(mended), 0.1);
}

TEST_F(MendTest, AnyFacesOverAFewVerticesBecomeAManifold) {
  for (int seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    TriangleMesh soup;
    const int vertices = 4 + random.Below(12);
    const auto coordinate = [&] { return seed % 2 == 0 ? random.Below(3) : random.Uniform(); };
    for (int i = 0; i < vertices; ++i) soup.positions.push_back({coordinate(), coordinate(), coordinate()});
    for (int i = random.Below(60); i >= 0; --i) {
      soup.faces.push_back({random.Below(vertices), random.Below(vertices), random.Below(vertices)});
      soup.regions.push_back(random.Below(2));
    }
    const TriangleMesh mended = Mended(soup, random.Uniform(0, 2));
    EXPECT_EQ(mended.regions.size(), mended.faces.size());
  }
}

}  // namespace
}  // namespace vix
