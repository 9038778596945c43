#include "kernel/fit/ring/ring.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "kernel/fit/item.h"
#include "kernel/fit/ring/cap.h"
#include "kernel/fit/ring/clearance.h"
#include "kernel/fit/ring/hole.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/ring.h"
#include "kernel/spatial/winding_number.h"
#include "tests/support/rolled_bones.h"

namespace vix::fit {
namespace {

using rig::Finger;
using rig::Side;
using ::testing::HasSubstr;

Mesh SampleRing() { return ItemOf(MakeSampleRing()); }

absl::StatusOr<FittedRing> Fit(const Mannequin& body, Mesh item = SampleRing(), Side side = Side::kLeft,
                               Finger finger = Finger::kRing, double metre = 1) {
  const rig::Character character = rig::CharacterOf(body.scene);
  const rig::Sidecar sidecar{.roles = body.roles};
  return FitRing({body.scene, character, sidecar, MeasureAxes(character.skeleton, body.roles), metre, 1.8 * metre},
                 std::move(item), side, finger);
}

Transform AnyPlacing(Random& random, double scale) {
  const auto any = [&] { return random.Uniform(-1, 1); };
  return Transform::FromParts(scale * Vec3{any(), any(), any()}, {any(), any(), any(), any()}, {scale, scale, scale});
}

int FacesInside(const TriangleMesh& ring, const WindingNumber& body) {
  int inside = 0;
  for (int face = 0; face < ring.faces.size(); ++face) {
    inside += body.At((ring.Corner(face, 0) + ring.Corner(face, 1) + ring.Corner(face, 2)) / 3) > 0.5 ? 1 : 0;
  }
  return inside;
}

// The sample's faces whose first corner passes the test.
template <typename Keep>
Mesh SamplePart(const Keep& keep) {
  const TriangleMesh soup = SoupOf(SampleRing());
  std::vector<bool> faces(soup.faces.size());
  for (int face = 0; face < faces.size(); ++face) faces[face] = keep(soup.Region(face), soup.Corner(face, 0));
  return PartOf(SampleRing(), faces);
}

void ExpectSound(const absl::StatusOr<FittedRing>& ring, const WindingNumber& body) {
  ASSERT_TRUE(ring.ok()) << ring.status();
  EXPECT_EQ(FacesInside(SoupOf(ring->mesh), body), 0);
  EXPECT_EQ(ring->cut_away, 0);
  for (const std::optional<double> gap : ring->gaps) {
    if (gap) {
      EXPECT_NEAR(*gap, 1, 0.5);
    }
  }
}

TEST(RingFit, ClearsEveryFinger) {
  for (const MannequinBuild build : {MannequinBuild::kWoman, MannequinBuild::kOrc, MannequinBuild::kGoblin}) {
    const Mannequin body = MakeMannequin({.build = build});
    const WindingNumber solid(rig::CharacterOf(body.scene).mesh);
    for (const Side side : rig::kSides) {
      for (const Finger finger : rig::kFingers) {
        SCOPED_TRACE(testing::Message() << NameOf(build) << " " << NameOf(FingerRole(side, finger, 1)));
        ExpectSound(Fit(body, SampleRing(), side, finger), solid);
      }
    }
  }
}

TEST(RingFit, TakesPlainOpenWideAndWeldedBands) {
  const Mannequin body = MakeMannequin();
  const WindingNumber solid(rig::CharacterOf(body.scene).mesh);
  const Mesh plain = SamplePart([](int part, const Vec3&) { return part == 0; });
  const Mesh open = SamplePart([](int part, const Vec3& p) { return part == 0 && p.y > -0.008; });
  Mesh wide = plain, signet = plain;
  MoveItem(wide, {.z = {0, 0, 8}});  // Wider than half the phalanx.
  for (Vec3& p : signet.vertex_sets[0].positions) {
    if (p.y > 0.0088 && Length(Vec2{p.x, p.y}) > 0.0096) p = {p.x, 0.0125, 2 * p.z};
  }
  for (const Mesh& item : {plain, open, wide, signet}) ExpectSound(Fit(body, item), solid);
  EXPECT_EQ(Fit(body, open)->gaps[3], std::nullopt);
  EXPECT_LT(Fit(body, wide)->width_kept, 1);
  EXPECT_EQ(Fit(body, signet)->heads, 1);
}

TEST(RingFit, FindsTheHoleOfARingPlacedAnyhow) {
  Random random(1);
  for (const double scale : {0.01, 1.0, 40.0, 3000.0}) {
    Mesh item = SampleRing();
    for (Vec3& p : item.vertex_sets[2].positions) p.z += 0.004;  // The ruby, off to one side.
    const Transform placing = AnyPlacing(random, scale);
    MoveItem(item, placing);
    const std::optional<Transform> hole = ring::FindHole(SoupOf(item));
    ASSERT_TRUE(hole);
    EXPECT_NEAR(Length(hole->x) / scale, 0.009, 1e-4);
    EXPECT_LT(Distance(hole->origin, placing.origin) / scale, 2e-4);
    EXPECT_LT(Length(Cross(Normalized(hole->z), Normalized(placing.z))), 0.02);
    EXPECT_LT(Angle(hole->y, placing.y), 0.03);
  }
}

TEST(RingFit, KeepsTheStonesShapeAndTurnsItOutward) {
  const Mannequin body = MakeMannequin();
  const Mesh item = SampleRing();
  const absl::StatusOr<FittedRing> ring = Fit(body);
  ASSERT_TRUE(ring.ok());
  const std::vector<Vec3>&before = item.vertex_sets[2].positions, &after = ring->mesh.vertex_sets[2].positions;
  ASSERT_EQ(before.size(), after.size());
  const double scale = Distance(after[0], after[1]) / Distance(before[0], before[1]);
  for (size_t i = 1; i < before.size(); ++i)
    EXPECT_NEAR(Distance(after[i], after[i / 2]), scale * Distance(before[i], before[i / 2]), 1e-9);
  const Vec3 palm = MeasureHand(rig::CharacterOf(body.scene), body.roles, Side::kLeft)->palm;
  EXPECT_LT(Dot(Normalized(after[0] - ring->frame.origin), palm), -0.8);
}

TEST(RingFit, IsTheSameOnADisguisedBody) {
  const absl::StatusOr<FittedRing> plain = Fit(MakeMannequin());
  ASSERT_TRUE(plain.ok());
  const TriangleTree expected(SoupOf(plain->mesh));
  for (int seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    Mannequin body = MakeMannequin();
    RollBones(body.scene, seed);
    const Transform placing = AnyPlacing(random, 100), back = InverseOrIdentity(placing);
    body.scene.nodes.push_back({.transform = placing, .children = body.scene.roots});
    body.scene.roots = {static_cast<int>(body.scene.nodes.size()) - 1};
    Mesh item = SampleRing();
    MoveItem(item, AnyPlacing(random, 7));
    const absl::StatusOr<FittedRing> ring = Fit(body, item, Side::kLeft, Finger::kRing, 100);
    ASSERT_TRUE(ring.ok());
    double farthest = 0;
    for (const Vec3& p : SoupOf(ring->mesh).positions)
      farthest = std::max(farthest, expected.Closest(back.Point(p)).distance);
    EXPECT_LT(farthest, 1e-4);
  }
}

// A round ring about the vertices that the bone moves, as wide as they are on average.
TEST(RingFit, AFingerMeasuredByVerticesFailsTheChecks) {
  const Mannequin body = MakeMannequin();
  const rig::Character character = rig::CharacterOf(body.scene);
  const absl::StatusOr<FittedRing> fitted = Fit(body);
  ASSERT_TRUE(fitted.ok());
  const Transform into = InverseOrIdentity(fitted->frame);
  std::vector<Vec3> moved;
  for (int vertex = 0; vertex < character.mesh.positions.size(); ++vertex) {
    if (std::ranges::count(character.WeightsOf(vertex), body.roles[fitted->role], &rig::BoneWeight::node) > 0) {
      moved.push_back(into.Point(character.mesh.positions[vertex]));
    }
  }
  const double share = 1 / static_cast<double>(moved.size());
  Vec3 centre;
  for (const Vec3& p : moved) centre += share * p;
  double radius = 1;
  for (const Vec3& p : moved) radius += share * Length(ring::Flat(p - centre));
  Mesh naive = SampleRing();
  MoveItem(naive, fitted->frame * Transform::FromParts(centre, {0, 0, 0, 1}, radius / 0.009 * Vec3{1, 1, 1}));
  const TriangleTree hand(character.mesh);
  EXPECT_GT(FacesInside(SoupOf(naive), WindingNumber(character.mesh)), 0);
  EXPECT_EQ(std::ranges::min(ring::Clearances(SoupOf(naive), hand, 0.002)), 0);
  EXPECT_NEAR(1000 * std::ranges::min(ring::Clearances(SoupOf(fitted->mesh), hand, 0.002)), fitted->clearance, 1e-6);
}

TEST(RingFit, GoesOverAGlove) {
  Mannequin body = MakeMannequin();
  const absl::StatusOr<FittedRing> bare = Fit(body, SampleRing(), Side::kLeft, Finger::kIndex);
  ASSERT_TRUE(bare.ok());
  Mesh& skin = body.scene.meshes[0];
  Primitive glove = skin.primitives[0];
  VertexSet set = skin.vertex_sets[glove.vertex_set];
  const Attribute* normals = FindAttribute(set.attributes, kNormals);
  ASSERT_NE(normals, nullptr);
  for (size_t i = 0; i < normals->values.size(); ++i)
    set.positions[i / 3][static_cast<int>(i % 3)] += 0.0012 * normals->values[i];
  glove.vertex_set = static_cast<int>(skin.vertex_sets.size());
  skin.vertex_sets.push_back(set);
  skin.primitives.push_back(glove);
  const absl::StatusOr<FittedRing> gloved = Fit(body, SampleRing(), Side::kLeft, Finger::kIndex);
  ASSERT_TRUE(gloved.ok());
  EXPECT_NEAR(gloved->section.y - bare->section.y, 2.4, 1);
  EXPECT_EQ(FacesInside(SoupOf(gloved->mesh), WindingNumber(rig::CharacterOf(body.scene).mesh)), 0);
}

TEST(RingFit, CapsACutBand) {
  const Mesh whole = SamplePart([](int part, const Vec3&) { return part == 0; });
  const TriangleMesh soup = SoupOf(whole);
  const Box bounds = soup.Bounds();
  std::vector<bool> kept(soup.faces.size());
  for (int face = 0; face < kept.size(); ++face)
    kept[face] = soup.Corner(face, 0).x < std::lerp(bounds.low.x, bounds.high.x, 0.7);
  Mesh far = whole;
  MoveItem(far, {.origin = {1, 1, 1}});
  // The faces of a closed surface cancel.
  const auto opening = [](const Mesh& mesh) {
    const TriangleMesh faces = SoupOf(mesh);
    Vec3 sum;
    for (int face = 0; face < faces.faces.size(); ++face) sum += faces.AreaVector(face);
    return Length(sum) / faces.Area();
  };
  EXPECT_GT(opening(PartOf(whole, kept)), 1e-3);
  EXPECT_LT(opening(ring::CutAndCap(whole, kept, TriangleTree(SoupOf(far)), 1e-5)), 1e-9);
  // No cap goes where it would touch the hand.
  EXPECT_GT(opening(ring::CutAndCap(whole, kept, TriangleTree(soup), 1e-5)), 1e-3);
}

TEST(RingFit, SaysWhatIsMissing) {
  Mannequin body = MakeMannequin({.detail = 0});
  const absl::Status stone = Fit(body, SamplePart([](int part, const Vec3&) { return part == 2; })).status();
  EXPECT_TRUE(absl::IsInvalidArgument(stone));
  EXPECT_THAT(std::string(stone.message()), HasSubstr("no hole"));
  EXPECT_TRUE(absl::IsInvalidArgument(Fit(body, Mesh()).status()));
  body.roles.Set(rig::Role::kLeftRingProximal, kNone, rig::Evidence::kUser);
  EXPECT_TRUE(absl::IsFailedPrecondition(Fit(body).status()));
  EXPECT_THAT(std::string(Fit(body).status().message()), HasSubstr("leftRingProximal"));
}

}  // namespace
}  // namespace vix::fit
