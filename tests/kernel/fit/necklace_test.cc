#include "kernel/fit/necklace/necklace.h"

#include <gmock/gmock.h>

#include "kernel/base/portable_math.h"
#include "kernel/fit/item.h"
#include "kernel/fit/necklace/contact.h"
#include "kernel/fit/necklace/tube.h"
#include "kernel/rig/wear.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/necklace.h"
#include "kernel/spatial/closest_point.h"
#include "tests/support/rolled_bones.h"
#include "tests/support/status_matchers.h"

namespace vix::fit::necklace {
namespace {

using absl::StatusCode;
using rig::Role;

Transform RandomPlacing(Random& random, double scale) {
  const auto any = [&] { return random.Uniform(-1, 1); };
  return Transform::FromParts(scale * Vec3{any(), any(), any()}, {any(), any(), any(), any()}, {scale, scale, scale});
}

Pendant SamplePendant() { return ReadPendant(ItemOf(MakeSampleNecklace(SampleCord::kLeather))).value(); }

struct Dressed {
  explicit Dressed(Mannequin body) : scene(std::move(body.scene)), character(rig::CharacterOf(scene)) {
    sidecar.roles = body.roles;
    sidecar.labels = rig::ClassifySurfaces(scene, character, body.roles, {});
    const Wearer wearer{scene, character, sidecar, rig::MeasureAxes(character.skeleton, body.roles)};
    bust = IndexBust(wearer);
    if (bust.ok()) fit = FitNecklace(wearer, *bust, SamplePendant()).value();
  }

  Scene scene;
  rig::Character character;
  rig::Sidecar sidecar;
  absl::StatusOr<Bust> bust;
  Necklace fit;
};

// The heights over the skin of points all over the piece's triangles, the least first. Negative inside.
std::vector<double> Heights(const TriangleMesh& skin, const TriangleMesh& piece) {
  const TriangleTree tree(skin);
  Random random(1);
  std::vector<double> heights;
  for (int face = 0; face < piece.faces.size(); ++face) {
    for (int sample = 0; sample < 4; ++sample) {
      const Vec3 point = Lerp(piece.Corner(face, 0),
                              Lerp(piece.Corner(face, 1), piece.Corner(face, 2), random.Uniform()), random.Uniform());
      const Vec3 sight = Normalized({0.01, 0.02, 1});
      const auto hit = tree.FirstHit(point, sight);
      const bool inside = hit && Dot(skin.AreaVector(hit->face), sight) > 0;
      heights.push_back((inside ? -1 : 1) * tree.Closest(point).distance);
    }
  }
  std::ranges::sort(heights);
  return heights;
}

TEST(Necklace, RestsOnEveryBuild) {
  for (const MannequinBuild build : kMannequinBuilds) {
    SCOPED_TRACE(NameOf(build));
    const Dressed body(MakeMannequin({.build = build}));
    const Necklace& fit = body.fit;
    const std::vector<double> cord = Heights(body.character.mesh, SoupOf(fit.cord));
    const std::vector<double> pendant = Heights(body.character.mesh, SoupOf(fit.pendant));
    EXPECT_GT(cord.front(), 0);
    EXPECT_GT(pendant.front(), 0);
    EXPECT_LT(cord[cord.size() / 2], 0.008);
    EXPECT_LT(pendant[pendant.size() / 2], 0.015);
    EXPECT_NEAR(fit.hanging.top_distance, fit.hanging.tip_distance, 0.002);
    ASSERT_EQ(fit.line.points.size(), 72);
    EXPECT_LT(Distance(fit.line.points[0], fit.hanging.placing.origin), 0.2 * fit.cord_radius);
    for (int i = 1; i < kCordPoints; ++i) {
      EXPECT_GT(Dot(fit.line.points[i] - fit.line.points[0], body.bust->trunk.up), 0) << i;
      EXPECT_LT(Degrees(fit.line.BendAt(i)), 40) << i;
    }
  }
}

TEST(Necklace, AStraightCordAndAPlumbPendantFailTheSameChecks) {
  const Dressed body(MakeMannequin({.build = MannequinBuild::kDwarf}));
  const CordLine& line = body.fit.line;
  const std::vector corners{line.points[0], line.points[27], line.points[36], line.points[45]};
  const TriangleMesh straight = SoupOf(TubeAbout(corners, std::vector(4, line.outward[0]), 1e-4));
  const TriangleTree& skin = body.bust->support;
  for (const Vec3& vertex : straight.positions) EXPECT_GT(skin.Closest(vertex).distance, 0.001);
  EXPECT_LT(Heights(body.character.mesh, straight).front(), -0.002);
  EXPECT_GT(MeasureContact(skin, straight, 1).crossing_faces, 0);
  EXPECT_EQ(MeasureContact(skin, SoupOf(body.fit.cord), 1).crossing_faces, 0);

  Mesh plumb = body.fit.pendant;
  MoveItem(plumb, Transform{.origin = line.points[0]} * InverseOrIdentity(body.fit.hanging.placing));
  EXPECT_LT(Heights(body.character.mesh, SoupOf(plumb)).front(), -0.002);
  EXPECT_GT(MeasureContact(skin, SoupOf(plumb), 1).crossing_faces, 0);
}

TEST(Necklace, IsTheSameOnABodyThatIsRolledTurnedMovedAndScaled) {
  const Necklace plain = Dressed(MakeMannequin({.detail = 0})).fit;
  for (const int seed : {1, 2, 3}) {
    Random random(seed);
    const double scale = seed == 1 ? 1 : 100;
    const Transform moved = RandomPlacing(random, scale);
    Mannequin mannequin = MakeMannequin({.detail = 0});
    RollBones(mannequin.scene, seed);
    for (const int root : mannequin.scene.roots) {
      mannequin.scene.nodes[root].transform = moved * mannequin.scene.nodes[root].transform;
    }
    const Necklace fit = Dressed(std::move(mannequin)).fit;
    for (int i = 0; i < kCordPoints; ++i) {
      EXPECT_LT(Distance(fit.line.points[i], moved.Point(plain.line.points[i])), 1e-4 * scale) << i;
    }
    EXPECT_NEAR(fit.hanging.swing, plain.hanging.swing, 1e-3);
  }
}

TEST(Necklace, FollowsTheSkinAndKeepsItsPendantInMotion) {
  const Mannequin mannequin = MakeMannequin({.detail = 0});
  Dressed body(mannequin);
  Scene worn = rig::BareSkeleton(body.scene);
  for (Mesh piece : {body.fit.cord, body.fit.pendant}) {
    for (Primitive& primitive : piece.primitives) primitive.material = kNone;
    rig::PutOn(worn, body.character.skeleton.world, piece);
  }
  for (Scene* const scene : {&worn, &body.scene}) {
    for (const Role role : {Role::kSpine, Role::kChest, Role::kUpperChest}) {
      Transform& bone = scene->nodes[mannequin.roles[role]].transform;
      bone = bone * Transform::FromParts({}, TurnAbout(Normalized({1, 1, 0}), 0.25), {1, 1, 1});
    }
  }
  const TriangleMesh moved = rig::CharacterOf(worn).mesh;
  EXPECT_GT(Heights(rig::CharacterOf(body.scene).mesh, moved).front(), -0.0005);
  const std::vector<Vec3> cord = SoupOf(body.fit.cord).positions, pendant = SoupOf(body.fit.pendant).positions;
  EXPECT_GT(Distance(moved.positions[0], cord[0]), 0.05);
  for (size_t i = 0; i < pendant.size(); ++i) {
    ASSERT_NEAR(Distance(moved.positions[0], moved.positions[cord.size() + i]), Distance(cord[0], pendant[i]), 0.001);
  }
}

TEST(Necklace, PassesUnderLongHair) {
  const Dressed bald(MakeMannequin({.build = MannequinBuild::kWoman}));
  const Dressed haired(MakeMannequin({.build = MannequinBuild::kWoman, .hair = true}));
  const std::vector<double> heights = Heights(bald.character.mesh, SoupOf(haired.fit.cord));
  EXPECT_GT(heights.front(), 0);
  EXPECT_LT(heights[heights.size() / 2], 0.008);
}

TEST(Necklace, LiesOverAShirt) {
  Mannequin mannequin = MakeMannequin({.detail = 0});
  Mesh& mesh = mannequin.scene.meshes[0];
  VertexSet shirt = mesh.vertex_sets[0];
  const TriangleMesh skin = rig::CharacterOf(mannequin.scene).mesh;
  const Vec3 middle = rig::SkeletonOf(mannequin.scene).At(mannequin.roles[Role::kChest]);
  for (Vec3& position : shirt.positions) position += 0.1 * Vec3{position.x, 0, position.z - middle.z};
  mesh.primitives.push_back(mesh.primitives[0]);
  mesh.primitives.back().vertex_set = static_cast<int>(mesh.vertex_sets.size());
  mesh.vertex_sets.push_back(shirt);
  const Dressed body(std::move(mannequin));
  const TriangleMesh outer{shirt.positions, skin.faces};
  EXPECT_GT(Heights(outer, SoupOf(body.fit.cord)).front(), 0);
  EXPECT_GT(Heights(outer, SoupOf(body.fit.pendant)).front(), 0);
}

TEST(Necklace, NamesAMissingBone) {
  Mannequin mannequin = MakeMannequin({.detail = 0});
  mannequin.roles.Set(Role::kLeftUpperArm, kNone, rig::Evidence::kUser);
  EXPECT_THAT(Dressed(std::move(mannequin)).bust, Fails(StatusCode::kFailedPrecondition, "leftUpperArm"));
}

TEST(Pendant, ComesOffAnyCordUprightAtAnyOrientation) {
  const size_t faces = SoupOf(ItemOf(MakeSampleNecklace(SampleCord::kAbsent))).faces.size();
  Random random(7);
  for (const SampleCord cord : {SampleCord::kChain, SampleCord::kLeather, SampleCord::kAbsent}) {
    for (const double scale : {0.01, 1.0, 300.0}) {
      Mesh item = ItemOf(MakeSampleNecklace(cord));
      const Transform moved = RandomPlacing(random, scale);
      MoveItem(item, moved);
      const Pendant pendant = ReadPendant(item).value();
      EXPECT_EQ(SoupOf(pendant.mesh).faces.size(), faces);
      const Transform back = pendant.from_item * moved;
      EXPECT_LT(Degrees(Angle(back.y, {0, 1, 0})), 1);
      EXPECT_LT(Degrees(Angle(back.z, {0, 0, 1})), 1);
      EXPECT_LT(Length(back.origin), 0.05);  // The sample's origin is in its bail.
    }
  }
}

// A loop that swells into a lump at its bottom, as one surface.
Mesh LoopWithLump(double swelling) {
  constexpr int kPoints = 160;
  std::vector<Vec3> loop(kPoints);
  for (int i = 0; i < kPoints; ++i) loop[i] = {Sin(2 * kPi * i / kPoints), Cos(2 * kPi * i / kPoints), 0};
  Mesh mesh = TubeAbout(loop, std::vector(kPoints, Vec3{0, 0, 1}), 0.015);
  for (Vec3& position : mesh.vertex_sets[0].positions) {
    if (std::abs(position.x) < 0.13 && position.y < 0 && Length(position) > 1.005) position.y -= swelling;
  }
  return mesh;
}

TEST(Pendant, IsCutFromACordOfTheSameSurface) {
  const Pendant pendant = ReadPendant(LoopWithLump(0.4)).value();
  Mesh cut = pendant.mesh;
  MoveItem(cut, InverseOrIdentity(pendant.from_item));
  const Box bounds = SoupOf(cut).Bounds();
  EXPECT_LT(bounds.low.y, -1.4);
  EXPECT_LT(bounds.high.x - bounds.low.x, 0.42);
  EXPECT_LT(Degrees(Angle(pendant.from_item.y, {0, 1, 0})), 5);
}

TEST(Pendant, TakesAThinCrossWhole) {
  Mesh cross;
  for (const Vec3& bar : {Vec3{0, 1, 0}, Vec3{0.7, 0, 0}}) {
    const Vec3 middle{0, 0.4 * bar.x, 0}, aside{0, 0, 0.01};
    const Mesh tube = TubeAbout(std::vector{middle - bar, middle + aside, middle + bar, middle - aside},
                                std::vector(4, Cross(Normalized(bar), {0, 0, 1})), 0.03);
    cross.primitives.push_back(
        {.vertex_set = static_cast<int>(cross.vertex_sets.size()), .faces = tube.primitives[0].faces});
    cross.vertex_sets.push_back(tube.vertex_sets[0]);
  }
  EXPECT_THAT(ReadPendant(cross).value().own_cord.primitives, testing::IsEmpty());
}

TEST(Pendant, RefusesABareCordAndAnItemWithoutArea) {
  EXPECT_THAT(ReadPendant(LoopWithLump(0)), Fails(StatusCode::kInvalidArgument, "no pendant"));
  Mesh line = LoopWithLump(0);
  for (Vec3& position : line.vertex_sets[0].positions) position = {position.x, 0, 0};
  EXPECT_THAT(ReadPendant(line), Fails(StatusCode::kInvalidArgument, "no surface"));
}

TEST(NecklaceContact, AgreesWithPointsAlongTheSegment) {
  Random random(3);
  const auto any = [&] { return Vec3{random.Uniform(), random.Uniform(), random.Uniform()}; };
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3 a = any(), b = any(), c = any();
    const Segment segment{any(), any()};
    double least = kInfinity;
    for (int step = 0; step <= 1000; ++step) {
      const Vec3 point = Lerp(segment[0], segment[1], step / 1000.0);
      least = std::min(least, Distance(point, ClosestOnTriangle(point, a, b, c)));
    }
    const std::optional<Vec3> away = NearestApproach(TriangleTree({{a, b, c}, {{0, 1, 2}}}), segment, 2);
    EXPECT_NEAR(away ? Length(*away) : kInfinity, least, 1e-3);
  }
}

}  // namespace
}  // namespace vix::fit::necklace
