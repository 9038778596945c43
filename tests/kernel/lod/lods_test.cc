#include "kernel/lod/lods.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/lod/deviation.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/pose.h"
#include "tests/kernel/lod/models.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

using models::OpenEdges;
using models::Plain;
using models::SampledDistance;
using models::Showing;
using models::Soup;

LodReport Add(Scene& scene, const LodOptions& options) {
  Progress progress;
  const absl::StatusOr<LodReport> report = AddLods(scene, options, progress);
  EXPECT_TRUE(report.ok()) << report.status();
  return report.value();
}

std::vector<float> UOfCorners(const Mesh& mesh) {
  std::vector<float> u;
  for (const Primitive& primitive : mesh.primitives) {
    const Attribute& coordinates =
        *FindAttribute(mesh.vertex_sets[primitive.vertex_set].attributes, kTextureCoordinates);
    for (const int vertex : primitive.faces.Corners()) u.push_back(coordinates.values[2 * vertex]);
  }
  return u;
}

// The faces of a node's mesh where they are shown. The mesh has one vertex set.
TriangleMesh Placed(const Scene& scene, int node) {
  Mesh mesh = scene.meshes[scene.nodes[node].mesh];
  mesh.vertex_sets[0].positions = Place(scene, WorldTransforms(scene), node).positions;
  return Soup(mesh);
}

TEST(LodChecks, RejectBrokenResults) {
  const Mesh mesh = models::InIslands(models::Wavy(8), 6, 1);
  TriangleMesh soup = Soup(mesh);
  std::vector<float> u = UOfCorners(mesh);
  EXPECT_TRUE(models::StaysInIslands(soup, u));
  EXPECT_TRUE(models::IsOpenOnlyRoundTheSquare(soup));
  u[4] += 2;
  EXPECT_FALSE(models::StaysInIslands(soup, u));
  soup.positions[40].z += 0.5;
  EXPECT_FALSE(models::IsOpenOnlyRoundTheSquare(soup));
  EXPECT_GT(SampledDistance(soup, Soup(mesh)), 0.3);
}

TEST(Deviation, FindsAPeakInsideAFace) {
  // Every vertex of the lid lies on the frame. Its centre is 0.3 from the frame's inner edge.
  const TriangleMesh lid = shapes::Triangles(shapes::Sheet(1));
  TriangleMesh frame = shapes::Triangles(shapes::Sheet(5));
  std::erase_if(frame.faces, [&](const auto& face) {
    const Vec3 centre = (frame.positions[face[0]] + frame.positions[face[1]] + frame.positions[face[2]]) / 3;
    return std::max(std::abs(centre.x - 0.5), std::abs(centre.y - 0.5)) < 0.3;
  });
  frame = Soup(Plain(frame));
  const lod::IndexedShape a(lid), b(frame);
  EXPECT_NEAR(lod::MeasureDeviation(a, b, 64), 0.31, 0.01);
  EXPECT_NEAR(lod::MeasureDeviation(b, a, 64), 0.31, 0.01);
}

class SeededLods : public testing::TestWithParam<int> {};

TEST_P(SeededLods, ReachTheirCountsWithNoCrackOrSmearAndWithinTheirErrors) {
  const int seed = GetParam();
  Scene scene = Showing(models::InIslands(models::Bumpy(5000, seed), seed % 3 == 0 ? 900 : 30, seed, seed % 2 == 0));
  const TriangleMesh full = Soup(scene.meshes[0]);
  const LodChain chain = Add(scene, {.levels = 4}).chains.at(0);
  ASSERT_EQ(chain.levels.size(), 4);
  double error = 0;
  for (int i = 0; i < 4; ++i) {
    const Mesh& mesh = scene.meshes[chain.levels[i].mesh];
    const TriangleMesh soup = Soup(mesh);
    EXPECT_EQ(soup.faces.size(), chain.levels[i].triangles);
    EXPECT_LE(soup.faces.size(), full.faces.size() >> (i + 1));
    EXPECT_GE(soup.faces.size(), 0.95 * (full.faces.size() >> (i + 1)));
    EXPECT_TRUE(OpenEdges(soup).empty());
    EXPECT_TRUE(models::StaysInIslands(soup, UOfCorners(mesh)));
    const double sampled = std::max(SampledDistance(soup, full), SampledDistance(full, soup));
    EXPECT_GE(chain.levels[i].error, std::max(error, sampled));
    EXPECT_LE(chain.levels[i].error, std::max(error, 1.5 * sampled));
    error = chain.levels[i].error;
  }
  EXPECT_LT(error, 0.06 * chain.diagonal);
}

INSTANTIATE_TEST_SUITE_P(Seeds, SeededLods, testing::Range(0, 6));

TEST(Lods, KeepAnOutlineAndFlipNothing) {
  Scene scene = Showing(models::InIslands(models::Wavy(40), 12, 3));
  for (const LodReport report = Add(scene, {.levels = 4}); const LodLevel& level : report.chains[0].levels) {
    const TriangleMesh soup = Soup(scene.meshes[level.mesh]);
    EXPECT_TRUE(level.Reached());
    EXPECT_TRUE(models::IsOpenOnlyRoundTheSquare(soup));
    for (int face = 0; face < soup.faces.size(); ++face) EXPECT_GE(soup.AreaVector(face).z, 0);
  }
}

TEST(Lods, KeepAMaterialBorderOnAPlane) {
  const TriangleMesh sheet = shapes::Triangles(shapes::Sheet(20));
  Mesh mesh{.vertex_sets = {{.positions = sheet.positions}}, .primitives = {{}, {}}};
  for (int face = 0; face < sheet.faces.size(); ++face) {
    const Vec3 centre = (sheet.Corner(face, 0) + sheet.Corner(face, 1) + sheet.Corner(face, 2)) / 3;
    mesh.primitives[centre.x > 0.3 && centre.y > 0.6].faces.Add(sheet.faces[face]);
  }
  Scene scene = Showing(mesh);
  const LodLevel level = Add(scene, {.levels = 1, .ratio = 0.02}).chains[0].levels[0];
  const TriangleMesh soup = Soup(scene.meshes[level.mesh]);
  std::array<double, 2> areas{};
  for (int face = 0; face < soup.faces.size(); ++face) areas[soup.Region(face)] += soup.AreaVector(face).z;
  EXPECT_TRUE(level.Reached());
  EXPECT_NEAR(areas[0], 0.72, 1e-9);
  EXPECT_NEAR(areas[1], 0.28, 1e-9);
  EXPECT_LT(level.error, 1e-6);
}

TEST(Lods, KeepAPaintedStripe) {
  Mesh mesh = Plain(shapes::Triangles(shapes::Sheet(20)));
  Attribute& colours = mesh.vertex_sets[0].attributes.emplace_back(Attribute{.name = "COLOR_0", .width = 3});
  for (const Vec3& p : mesh.vertex_sets[0].positions)
    colours.values.insert(colours.values.end(), 3, p.x == 0.5 ? 1 : 0);
  Scene scene = Showing(mesh);
  Add(scene, {.levels = 1, .ratio = 0.05});
  const Mesh& level = scene.meshes[1];
  const TriangleMesh soup = Soup(level);
  double paint = 0;
  for (int i = 0; i < soup.positions.size(); ++i) {
    paint += soup.AreaVector(i / 3).z / 3 *
             level.vertex_sets[0].attributes[0].values[3 * level.primitives[0].faces.Corners()[i]];
  }
  EXPECT_NEAR(paint, 0.05, 1e-6);
}

// A straight tube from z = -1 to 1, on two joints that meet at the origin. A clip bends the second.
Scene Arm() {
  TriangleMesh tube = shapes::Triangles(shapes::Sheet(40));
  for (Vec3& p : tube.positions) p = {0.15 * Cos(2 * kPi * p.x), 0.15 * Sin(2 * kPi * p.x), 2 * p.y - 1};
  Scene scene = Showing(Plain(tube));
  Influences& influences = scene.meshes[0].vertex_sets[0].influences = {.width = 2};
  for (const Vec3& p : tube.positions) {
    const auto weight = static_cast<float>(std::clamp(0.5 + p.z / 0.4, 0.0, 1.0));
    influences.joints.insert(influences.joints.end(), {0, 1});
    influences.weights.insert(influences.weights.end(), {1 - weight, weight});
  }
  scene.nodes[0].skin = 0;
  scene.nodes.push_back({.children = {2}});
  scene.nodes.push_back({.parts = TransformParts{}});
  scene.roots.push_back(1);
  scene.skins.push_back({.joints = {1, 2}, .inverse_bind = {{}, {}}});
  scene.clips.push_back(
      {.tracks = {
           {.node = 2, .property = Property::kRotation, .times = {0}, .width = 4, .values = {0.6F, 0, 0, 0.8F}}}});
  return scene;
}

TEST(Lods, KeepTheLoopsOfAnElbow) {
  const auto bent_distance = [](bool weights_count) {
    Scene scene = Arm();
    if (!weights_count) scene.meshes[0].vertex_sets[0].influences = {};
    const int level = Add(scene, {.levels = 1, .ratio = 0.1}).chains[0].levels[0].mesh;
    scene.meshes[0] = Arm().meshes[0];
    if (const VertexSet& full = scene.meshes[0].vertex_sets[0]; !weights_count) {
      VertexSet& set = scene.meshes[level].vertex_sets[0];
      set.influences.width = 2;
      for (const Vec3& p : set.positions) {
        const auto weight =
            full.influences.weights.begin() + 2 * (std::ranges::find(full.positions, p) - full.positions.begin());
        set.influences.joints.insert(set.influences.joints.end(), {0, 1});
        set.influences.weights.insert(set.influences.weights.end(), weight, weight + 2);
      }
    }
    Pose(scene, scene.clips[0], 0);
    return SampledDistance(Placed(scene, 0), Placed(scene, scene.nodes[0].lower_levels[0].node));
  };
  EXPECT_LT(bent_distance(true), 0.02);
  EXPECT_LT(bent_distance(true), bent_distance(false) / 2);
}

// A flat sheet that a clip moves, and raises a hill on.
Scene Morphing() {
  Scene scene = Showing(Plain(shapes::Triangles(shapes::Sheet(24))));
  Attribute offsets{.name = "POSITION", .width = 3};
  for (const Vec3& p : scene.meshes[0].vertex_sets[0].positions) {
    offsets.values.insert(offsets.values.end(),
                          {0, 0, static_cast<float>(std::max(0.0, 0.2 - Distance(p, {0.3, 0.4, 0})))});
  }
  scene.meshes[0].vertex_sets[0].targets = {{.offsets = {offsets}}};
  scene.meshes[0].morph_weights = {0};
  scene.nodes[0].SetParts({});
  scene.clips.push_back(
      {.tracks = {{.node = 0, .property = Property::kMorphWeights, .times = {0}, .width = 1, .values = {1}},
                  {.node = 0, .times = {0}, .values = {5, 0, 0}}}});
  return scene;
}

TEST(Lods, FollowTheClipsOfTheirNode) {
  Scene scene = Morphing();
  Add(scene, {.levels = 2, .ratio = 0.3});
  Pose(scene, scene.clips[0], 0);
  ASSERT_EQ(scene.nodes[0].lower_levels.size(), 2);
  EXPECT_GT(Placed(scene, 0).Bounds().high.z, 0.15);
  for (const LowerLevel& level : scene.nodes[0].lower_levels) {
    EXPECT_LT(SampledDistance(Placed(scene, 0), Placed(scene, level.node)), 0.015);
  }
}

TEST(Lods, LeaveChildrenShown) {
  Scene scene = Morphing();
  scene.nodes[0].children = {1};
  scene.nodes.push_back({.mesh = 0});
  Pose(scene, scene.clips[0], 0);
  const TriangleMesh before = Placed(scene, 0);
  scene.nodes[0].morph_weights = {};
  EXPECT_EQ(Add(scene, {.levels = 1}).chains.size(), 1);
  EXPECT_EQ(scene.meshes.size(), 2);
  EXPECT_EQ(scene.nodes[0].mesh, kNone);
  ASSERT_EQ(scene.nodes[0].children.size(), 2);
  EXPECT_EQ(scene.nodes[1].lower_levels.size(), 1);
  Pose(scene, scene.clips[0], 0);
  const int holder = scene.nodes[0].children[1];
  EXPECT_EQ(Placed(scene, holder).positions, before.positions);
  EXPECT_EQ(scene.nodes[scene.nodes[holder].lower_levels.at(0).node].morph_weights, std::vector<double>{1});
}

TEST(Lods, KeepTheBorderThatTwoMeshesShare) {
  const TriangleMesh ball = shapes::Ball({}, 1, 16);
  std::array<TriangleMesh, 2> halves = {TriangleMesh{.positions = ball.positions}, {.positions = ball.positions}};
  for (int face = 0; face < ball.faces.size(); ++face)
    halves[ball.AreaVector(face).z > 0].faces.push_back(ball.faces[face]);
  Scene scene = Showing(Plain(Soup(Plain(halves[0]))));
  scene.AddRoot(Plain(Soup(Plain(halves[1]))));
  const LodReport report = Add(scene, {.levels = 3});
  EXPECT_TRUE(report.chains[0].levels[2].Reached());
  const TriangleMesh coarse = Soup(scene.meshes[report.chains[0].levels[2].mesh]);
  EXPECT_FALSE(OpenEdges(coarse).empty());
  EXPECT_TRUE(OpenEdges(shapes::Both(coarse, Soup(scene.meshes[report.chains[1].levels[0].mesh]))).empty());
}

TEST(Lods, TakeAnySoup) {
  TriangleMesh cone{.positions = {{0, 0, 1}}};
  for (int i = 0; i < 1000; ++i) {
    cone.positions.push_back({Cos(kPi * i / 500), Sin(kPi * i / 500), 0});
    cone.faces.push_back({0, 1 + i, 1 + (i + 1) % 1000});
  }
  TriangleMesh finned = models::Wavy(12);
  for (int i = 0; i < 40; ++i) {
    finned.faces.push_back({i, i, i + 1});
    finned.faces.push_back(finned.faces[3 * i]);
  }
  for (const TriangleMesh& shape : {cone, finned, shapes::RandomSoup(300, 0.1, 3)}) {
    Scene scene = Showing(Plain(shape));
    const LodLevel level = Add(scene, {.levels = 2}).chains[0].levels[1];
    EXPECT_TRUE(level.Reached()) << level.triangles << " of " << shape.faces.size();
    EXPECT_GE(level.error, SampledDistance(shape, Soup(scene.meshes[level.mesh])));
  }
}

TEST(Lods, SayWhereATangleFallsShort) {
  TriangleMesh tangle = shapes::RandomSoup(40, 0.5, 1);
  Random random(2);
  while (tangle.faces.size() < 400) tangle.faces.push_back({random.Below(120), random.Below(120), random.Below(120)});
  Scene scene = Showing(Plain(tangle));
  const LodLevel level = Add(scene, {.levels = 1, .ratio = 0.1}).chains[0].levels[0];
  const TriangleMesh soup = Soup(scene.meshes[level.mesh]);
  EXPECT_LT(soup.faces.size(), 300);
  EXPECT_EQ(level.Reached(), soup.faces.size() <= 40);
  EXPECT_GE(level.error, SampledDistance(tangle, soup));
}

TEST(Lods, KeepTheOutlineOfASheetWithABack) {
  const TriangleMesh front = shapes::Triangles(shapes::Sheet(12));
  Scene scene = Showing(Plain(shapes::Both(front, shapes::Reversed(front))));
  const LodLevel level = Add(scene, {.levels = 1, .ratio = 0.02}).chains[0].levels[0];
  EXPECT_TRUE(level.Reached());
  EXPECT_NEAR(Soup(scene.meshes[level.mesh]).Area(), 2, 1e-9);
}

TEST(Lods, ShareAMeshThatCannotShrink) {
  const TriangleMesh speck = {.positions = {{1, 1, 1}}, .faces = std::vector<std::array<int, 3>>(20)};
  Scene scene = Showing(Plain(speck));
  scene.AddRoot(Plain(shapes::Triangles(shapes::Sheet(1))));
  const LodReport report = Add(scene, {.levels = 2});
  EXPECT_EQ(scene.meshes.size(), 2);
  EXPECT_FALSE(report.chains[0].levels[1].Reached());
  EXPECT_EQ(scene.nodes[scene.nodes[1].lower_levels[1].node].mesh, 1);
}

TEST(Lods, AreTheSameAtAnyThreadCount) {
  std::array<Scene, 2> scenes;
  scenes.fill(Showing(Plain(models::Bumpy(30000, 1))));
  WithThreads(1, [&] { Add(scenes[0], {.levels = 1}); });
  WithThreads(4, [&] { Add(scenes[1], {.levels = 1}); });
  EXPECT_EQ(Soup(scenes[0].meshes[1]).positions, Soup(scenes[1].meshes[1]).positions);
  EXPECT_EQ(scenes[0].nodes[0].lower_levels[0].error, scenes[1].nodes[0].lower_levels[0].error);
}

TEST(Lods, RefuseWhatTheyCannotDo) {
  Progress progress;
  Scene scene = Showing(Plain(models::Wavy(4)));
  EXPECT_EQ(AddLods(scene, {.levels = 0}, progress).status().code(), absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(AddLods(scene, {.ratio = 1}, progress).status().code(), absl::StatusCode::kInvalidArgument);
  Scene broken = scene;
  broken.meshes[0].vertex_sets[0].positions[3].x = std::nan("");
  EXPECT_EQ(AddLods(broken, {}, progress).status().code(), absl::StatusCode::kInvalidArgument);
  EXPECT_TRUE(AddLods(scene, {}, progress).ok());
  EXPECT_EQ(AddLods(scene, {}, progress).status().code(), absl::StatusCode::kFailedPrecondition);
}

}  // namespace
}  // namespace vix
