#include "kernel/lod/meshlet_hierarchy.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "kernel/base/parallel.h"
#include "tests/kernel/lod/models.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

using models::OpenEdges;
using models::SampledDistance;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

Mesh Built(Mesh mesh, MeshletSummary* summary = nullptr) {
  Scene scene = models::Showing(std::move(mesh));
  Progress progress;
  const MeshletReport report = AddMeshlets(scene, progress).value();
  if (summary != nullptr) *summary = report.meshes.at(0);
  return scene.meshes[0];
}

struct Drawn {
  TriangleMesh soup;
  std::vector<float> u;  // Of each vertex, if the mesh has coordinates.

  void Add(const Mesh& mesh, const Meshlet& meshlet) {
    const VertexSet& set = mesh.vertex_sets[mesh.primitives[meshlet.primitive].vertex_set];
    const int first = static_cast<int>(soup.positions.size());
    for (const int vertex : std::span(mesh.meshlets->vertices).subspan(meshlet.first_vertex, meshlet.vertex_count)) {
      soup.positions.push_back(set.positions.at(vertex));
      if (!set.attributes.empty()) u.push_back(set.attributes[0].values.at(2 * vertex));
    }
    for (int i = 0; i < meshlet.triangle_count; ++i) {
      const uint8_t* corners = &mesh.meshlets->triangles[3 * (meshlet.first_triangle + i)];
      soup.faces.push_back({first + corners[0], first + corners[1], first + corners[2]});
      soup.regions.push_back(meshlet.primitive);
    }
  }
};

// What a renderer draws, which judges each meshlet alone.
Drawn Cut(const Mesh& mesh, const std::function<bool(const MeshletGroup&)>& fine_enough) {
  Drawn drawn;
  const Meshlets& all = *mesh.meshlets;
  for (const Meshlet& meshlet : all.meshlets) {
    if (meshlet.made_from >= 0 && !fine_enough(all.groups[meshlet.made_from])) continue;
    if (meshlet.merged_into < 0 || !fine_enough(all.groups[meshlet.merged_into])) drawn.Add(mesh, meshlet);
  }
  return drawn;
}

Drawn CutAt(const Mesh& mesh, double tolerance) {
  return Cut(mesh, [&](const MeshletGroup& group) { return group.error <= tolerance; });
}

Drawn RandomView(const Mesh& mesh, Random& random) {
  const Vec3 eye = 3 * shapes::RandomPoint(random);
  const double angle = 0.2 * Square(Square(random.Uniform()));
  return Cut(mesh, [&](const MeshletGroup& group) {
    return group.error <= angle * (Distance(eye, group.bounds.centre) - group.bounds.radius);
  });
}

AssertionResult Nests(const Meshlets& all) {
  const auto contains = [](const Sphere& a, const Sphere& b) {
    return Distance(a.centre, b.centre) + b.radius <= a.radius;
  };
  for (const Meshlet& meshlet : all.meshlets) {
    if (meshlet.merged_into < 0) continue;
    const MeshletGroup& above = all.groups[meshlet.merged_into];
    if (!contains(above.bounds, meshlet.bounds)) return AssertionFailure() << "a meshlet sticks out of its group";
    if (meshlet.made_from < 0) continue;
    const MeshletGroup& below = all.groups[meshlet.made_from];
    if (below.error > above.error) return AssertionFailure() << "an error falls";
    if (!contains(above.bounds, below.bounds)) return AssertionFailure() << "a group sticks out of the next";
  }
  return AssertionSuccess();
}

// Counts in `culled` how often a cone hid its meshlet.
AssertionResult CullsSafely(const Mesh& mesh, int& culled) {
  Random random(9);
  for (const Meshlet& meshlet : mesh.meshlets->meshlets) {
    if (meshlet.vertex_count > 64 || meshlet.triangle_count > 124) return AssertionFailure() << "too large";
    Drawn drawn;
    drawn.Add(mesh, meshlet);
    for (const Vec3& p : drawn.soup.positions) {
      if (Distance(p, meshlet.bounds.centre) > meshlet.bounds.radius) return AssertionFailure() << "outside its sphere";
    }
    for (int i = 0; i < 60; ++i) {
      const Vec3 eye =
          meshlet.bounds.centre + (i % 2 == 0 ? 1 : 20) * meshlet.bounds.radius * shapes::RandomPoint(random);
      if (Dot(Normalized(meshlet.cone_apex - eye), meshlet.cone_axis) < meshlet.cone_cutoff) continue;
      ++culled;
      for (int face = 0; face < drawn.soup.faces.size(); ++face) {
        if (Dot(drawn.soup.AreaVector(face), eye - drawn.soup.Corner(face, 0)) > 0)
          return AssertionFailure() << "a front is culled";
      }
    }
  }
  return AssertionSuccess();
}

std::multiset<std::array<double, 9>> Faces(const TriangleMesh& soup) {
  std::multiset<std::array<double, 9>> faces;
  for (int face = 0; face < soup.faces.size(); ++face) {
    std::array<double, 9> numbers{};
    for (int i = 0; i < 9; ++i) numbers[i] = soup.Corner(face, i / 3)[i % 3];
    faces.insert(numbers);
  }
  return faces;
}

class SeededMeshlets : public testing::TestWithParam<int> {};

TEST_P(SeededMeshlets, HaveNoCrackInAnyCut) {
  const int seed = GetParam();
  const TriangleMesh full = models::Bumpy(9000, seed);
  MeshletSummary summary;
  const Mesh mesh =
      Built(seed == 0 ? models::Plain(full) : models::InIslands(full, seed == 1 ? 700 : 20, seed, seed == 3), &summary);
  EXPECT_LE(summary.roots, 2);
  EXPECT_TRUE(Nests(*mesh.meshlets));
  int culled = 0;
  EXPECT_TRUE(CullsSafely(mesh, culled));
  EXPECT_GT(culled, 0);
  EXPECT_TRUE(Faces(CutAt(mesh, -1).soup) == Faces(full));
  EXPECT_EQ(CutAt(mesh, kInfinity).soup.faces.size(), summary.root_triangles);

  Random random(seed);
  std::set<size_t> sizes;
  for (int i = 0; i < 12; ++i) {
    const Drawn drawn = RandomView(mesh, random);
    sizes.insert(drawn.soup.faces.size());
    EXPECT_TRUE(OpenEdges(drawn.soup).empty());
    EXPECT_TRUE(seed == 0 || models::StaysInIslands(drawn.soup, drawn.u));
  }
  EXPECT_GE(sizes.size(), 4);
  for (int i = 0; i < 4; ++i) {
    const double tolerance = mesh.meshlets->groups[random.Below(static_cast<int>(mesh.meshlets->groups.size()))].error;
    const TriangleMesh soup = CutAt(mesh, tolerance).soup;
    EXPECT_TRUE(OpenEdges(soup).empty());
    EXPECT_LE(std::max(SampledDistance(soup, full), SampledDistance(full, soup)), tolerance);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, SeededMeshlets, testing::Range(0, 4));

TEST(Meshlets, AreWellFilledAndKeepAnOutline) {
  MeshletSummary summary;
  const Mesh mesh = Built(models::Plain(shapes::Unwelded(models::Wavy(70))), &summary);
  EXPECT_GT(summary.triangles, 85 * summary.leaves);
  EXPECT_EQ(summary.roots, 1);
  for (const MeshletGroup& group : mesh.meshlets->groups)
    EXPECT_TRUE(models::IsOpenOnlyRoundTheSquare(CutAt(mesh, group.error).soup));
}

TEST(Meshlets, ChecksRejectBrokenHierarchies) {
  const Mesh sound = Built(models::Plain(shapes::Ball({}, 1, 24)));
  const auto broken = [&](const std::function<void(Meshlets&)>& spoil) {
    Mesh mesh = sound;
    spoil(*mesh.meshlets);
    return mesh;
  };
  int culled = 0;
  EXPECT_FALSE(Nests(*broken([](Meshlets& all) { all.groups.back().error = 0; }).meshlets));
  EXPECT_FALSE(Nests(*broken([](Meshlets& all) { all.groups.back().bounds.radius /= 2; }).meshlets));
  EXPECT_FALSE(CullsSafely(broken([](Meshlets& all) { all.meshlets[0].bounds.radius *= 0.99; }), culled));
  EXPECT_FALSE(CullsSafely(broken([](Meshlets& all) { all.meshlets[0].cone_cutoff = -0.5; }), culled));
  const Mesh cracked =
      broken([](Meshlets& all) { all.meshlets[0].merged_into = static_cast<int>(all.groups.size()) - 1; });
  EXPECT_FALSE(
      OpenEdges(CutAt(cracked, sound.meshlets->groups[sound.meshlets->meshlets[0].merged_into].error).soup).empty());
}

TEST(Meshlets, OpenNoHairlineAtATinyEdge) {
  TriangleMesh ball = shapes::Ball({}, 1, 24);
  for (int face = 0; face < ball.faces.size(); face += 37) {
    ball.positions[ball.faces[face][0]] = Lerp(ball.Corner(face, 1), ball.Corner(face, 0), 1e-6);
  }
  const Mesh mesh = Built(models::Plain(ball));
  for (const MeshletGroup& group : mesh.meshlets->groups) EXPECT_TRUE(OpenEdges(CutAt(mesh, group.error).soup).empty());
}

TEST(Meshlets, NeverCullADoubleSidedFace) {
  Scene scene = models::Showing(models::Plain(models::Wavy(20)));
  scene.materials.push_back({.double_sided = true});
  scene.meshes[0].primitives[0].material = 0;
  Progress progress;
  ASSERT_TRUE(AddMeshlets(scene, progress).ok());
  int culled = 0;
  EXPECT_TRUE(CullsSafely(scene.meshes[0], culled));
  EXPECT_EQ(culled, 0);
}

TEST(Meshlets, GiveAddedVerticesTheWeightsAndMorphsOfTheirPlace) {
  Mesh mesh = models::InIslands(models::Bumpy(3000, 2), 300, 2);
  mesh.morph_weights = {0};
  for (VertexSet& set : mesh.vertex_sets) {
    set.influences = {.width = 1, .joints = std::vector<int>(set.positions.size())};
    set.targets = {{.offsets = {{.name = "POSITION", .width = 3}}}};
    for (const Vec3& p : set.positions) {
      set.influences.weights.push_back(static_cast<float>(10 + p.x));
      set.targets[0].offsets[0].values.insert(set.targets[0].offsets[0].values.end(), 3, static_cast<float>(p.y / 8));
    }
  }
  MeshletSummary summary;
  mesh = Built(mesh, &summary);
  EXPECT_GT(summary.added_vertices, 0);
  for (const VertexSet& set : mesh.vertex_sets) {
    for (int i = 0; i < set.positions.size(); ++i) {
      ASSERT_EQ(set.influences.weights.at(i), static_cast<float>(10 + set.positions[i].x));
      ASSERT_EQ(set.targets[0].offsets[0].values.at(3 * i), static_cast<float>(set.positions[i].y / 8));
    }
  }
}

TEST(Meshlets, TakeLooseAndDegenerateTriangles) {
  TriangleMesh soup = shapes::RandomSoup(2000, 0.05, 4);
  for (int i = 0; i < 200; ++i) soup.faces.push_back({i, i, i + 1});
  MeshletSummary summary;
  const Mesh mesh = Built(models::Plain(soup), &summary);
  EXPECT_TRUE(Faces(CutAt(mesh, -1).soup) == Faces(soup));
  EXPECT_TRUE(Nests(*mesh.meshlets));
  EXPECT_LE(summary.roots, 2);
}

TEST(Meshlets, AreTheSameAtAnyThreadCount) {
  const Mesh source = models::Plain(models::Bumpy(20000, 3));
  Mesh one, four;
  WithThreads(1, [&] { one = Built(source); });
  WithThreads(4, [&] { four = Built(source); });
  EXPECT_EQ(one.meshlets->vertices, four.meshlets->vertices);
  EXPECT_EQ(one.meshlets->triangles, four.meshlets->triangles);
  EXPECT_EQ(one.meshlets->groups.back().error, four.meshlets->groups.back().error);
}

}  // namespace
}  // namespace vix
