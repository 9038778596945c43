#include "kernel/transfer/inherit.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/pose.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Shape = std::function<Vec3(double, double)>;

// The image of the unit square. If `closed`, its last column of vertices is its first.
QuadMesh Grid(int columns, int rows, const Shape& shape, bool closed = false) {
  QuadMesh mesh;
  const int stride = columns + (closed ? 0 : 1);
  for (int j = 0; j <= rows; ++j) {
    for (int i = 0; i < stride; ++i) mesh.positions.push_back(shape(1.0 * i / columns, 1.0 * j / rows));
    for (int i = 0; i < columns && j < rows; ++i) {
      const int a = j * stride + i, b = j * stride + (i + 1) % stride;
      mesh.faces.push_back({a, b, b + stride, a + stride});
    }
  }
  mesh.regions.resize(mesh.faces.size());
  return mesh;
}

QuadMesh Both(QuadMesh a, const QuadMesh& b) {
  for (std::array<int, 4> face : b.faces) {
    for (int& vertex : face) vertex += static_cast<int>(a.positions.size());
    a.faces.push_back(face);
  }
  a.positions.insert(a.positions.end(), b.positions.begin(), b.positions.end());
  a.regions.resize(a.faces.size());
  return a;
}

// Along z, from 0 to 4, facing out.
Shape Tube(double x, double radius, double phase = 0) {
  return [=](double u, double v) {
    return Vec3{x + radius * Cos(2 * kPi * u + phase), radius * Sin(2 * kPi * u + phase), 4 * v};
  };
}

// Two units wide and one high, facing +z.
Shape Sheet(double left, double z = 0) {
  return [=](double u, double v) { return Vec3{left + 2 * u, v, z}; };
}

Mesh MeshOf(const QuadMesh& quads) {
  Mesh mesh{.vertex_sets = {{.positions = quads.positions}}, .primitives = {{}}};
  for (const auto& face : quads.faces) mesh.primitives[0].faces.Add(face);
  return mesh;
}

void Weigh(Mesh& mesh, const std::function<int(int)>& joint_of) {
  Influences& influences = mesh.vertex_sets[0].influences = {.width = 1};
  for (int v = 0; v < mesh.vertex_sets[0].positions.size(); ++v) {
    influences.joints.push_back(joint_of(v));
    influences.weights.push_back(1);
  }
}

void AddTarget(Mesh& mesh, const std::string& name, double at_rest, const std::function<Vec3(Vec3)>& offset_at) {
  Attribute offsets{std::string(kPositions), 3};
  for (const Vec3& position : mesh.vertex_sets[0].positions) {
    for (int axis = 0; axis < 3; ++axis) offsets.values.push_back(static_cast<float>(offset_at(position)[axis]));
  }
  mesh.vertex_sets[0].targets.push_back({{offsets}});
  mesh.morph_names.push_back(name);
  mesh.morph_weights.push_back(at_rest);
}

int AddNode(Scene& scene, const Transform& transform = {}) {
  scene.roots.push_back(static_cast<int>(scene.nodes.size()));
  scene.nodes.push_back({.transform = transform});
  return scene.roots.back();
}

Transform AnyTransform(Random& random) {
  const auto any = [&] { return random.Uniform(-0.5, 0.5); };
  return Transform::FromParts({any(), any(), any()}, {any(), any(), any(), 1}, {1 + any(), 1 + any(), 1 + any()});
}

Inheritance MustInherit(const Scene& source, const QuadMesh& quads, const InheritOptions& options = {}) {
  Progress progress;
  absl::StatusOr<Inheritance> result = Inherit(source, quads, Flatten(source).legend, options, progress);
  EXPECT_TRUE(result.ok()) << result.status();
  return result.ok() ? *std::move(result) : Inheritance{};
}

// Where each remeshed vertex is shown. Fails the test if two meshes show one at different places.
std::vector<Vec3> Shown(const Scene& scene) {
  std::map<int, Vec3> places;
  for (const int node : Instances(scene)) {
    const std::vector<int>& numbers = scene.meshes[scene.nodes[node].mesh].vertex_sets[0].pool_numbers;
    const std::vector<Vec3> positions = Place(scene, WorldTransforms(scene), node).positions;
    for (int i = 0; i < positions.size(); ++i) {
      const Vec3& first = places.emplace(numbers.empty() ? i : numbers[i], positions[i]).first->second;
      EXPECT_LT(Distance(first, positions[i]), 1e-5) << "A crack opens.";
    }
  }
  std::vector<Vec3> shown;
  shown.reserve(places.size());
  for (const auto& [number, place] : places) shown.push_back(place);
  return shown;
}

double Farthest(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  if (a.size() != b.size()) return kInfinity;
  double farthest = 0;
  for (size_t i = 0; i < a.size(); ++i) farthest = std::max(farthest, Distance(a[i], b[i]));
  return farthest;
}

// One mesh of two surfaces, each on its own joint: nodes 1 and 2.
Scene TwoLimbs(const QuadMesh& first, const QuadMesh& second) {
  Scene scene;
  scene.AddRoot(MeshOf(Both(first, second)));
  Weigh(scene.meshes[0], [&](int v) { return v < first.positions.size() ? 0 : 1; });
  scene.skins = {{.joints = {AddNode(scene), AddNode(scene)}, .inverse_bind = {{}, {}}}};
  scene.nodes[0].skin = 0;
  return scene;
}

// Lifts the second joint, and expects just the vertices from `first_moved` on to follow.
void ExpectNoBleed(const Scene& source, const QuadMesh& quads, size_t first_moved) {
  Scene result = MustInherit(source, quads).scene;
  result.nodes[2].transform.origin = {0, 5, 0};
  std::vector<Vec3> expected = quads.positions;
  for (size_t v = first_moved; v < expected.size(); ++v) expected[v].y += 5;
  EXPECT_LT(Farthest(Shown(result), expected), 1e-6);

  const TriangleTree tree(Flatten(source).soup);
  int misled = 0;
  for (size_t v = 0; v < expected.size(); ++v) {
    const int nearest = tree.mesh().faces[tree.Closest(quads.positions[v]).face][0];
    misled += (source.meshes[0].vertex_sets[0].influences.joints[nearest] == 1) != (v >= first_moved);
  }
  EXPECT_GT(misled, 0) << "The nearest point would do as well, so this proves nothing.";
}

TEST(InheritTest, AStillModelIsJustUnflattened) {
  Scene source;
  source.AddRoot(MeshOf(Grid(4, 4, Sheet(0))));
  source.nodes[0].transform.origin = {0.1, 0, 0};
  source.distance_field.emplace();
  AddNode(source);
  const QuadMesh quads = Grid(3, 3, Sheet(0.1));
  const Inheritance result = MustInherit(source, quads);
  ASSERT_EQ(result.scene.nodes.size(), 1);
  EXPECT_EQ(result.scene.meshes[0].vertex_sets[0].positions, quads.positions);
  EXPECT_FALSE(result.scene.distance_field);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("distance field")));
}

TEST(InheritTest, TouchingLimbsDoNotBleed) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double x = random.Uniform(1.002, 1.008), swell = random.Uniform(1.03, 1.06);
    QuadMesh left = Grid(40, 20, Tube(-x, 1), true);
    // The remesher turns over what is inside out.
    if (seed % 2 == 0) std::ranges::for_each(left.faces, [](auto& face) { std::swap(face[1], face[3]); });
    const QuadMesh first = Grid(16, 9, Tube(-x, swell, random.Uniform(-0.05, 0.05)), true);
    ExpectNoBleed(TwoLimbs(left, Grid(40, 20, Tube(x, 1), true)),
                  Both(first, Grid(14, 11, Tube(x, swell, random.Uniform(-0.1, 0.1)), true)), first.positions.size());
  }
}

TEST(InheritTest, AVertexThatStraysToAnotherLayerStaysWithItsNeighbours) {
  QuadMesh upper = Grid(10, 5, Sheet(0, 0.02));
  upper.positions[27].z = upper.positions[28].z = 0.001;
  const QuadMesh lower = Grid(8, 4, Sheet(0));
  ExpectNoBleed(TwoLimbs(Grid(14, 7, Sheet(0)), Grid(14, 7, Sheet(0, 0.02))), Both(lower, upper),
                lower.positions.size());
}

TEST(InheritTest, FusedLayersMoveWithTheVisibleOne) {
  ExpectNoBleed(TwoLimbs(Grid(14, 7, Sheet(0)), Grid(14, 7, Sheet(0, 0.02))), Grid(9, 5, Sheet(0, 0.005)), 0);
}

TEST(InheritTest, AVertexFarFromTheSourceIsInpainted) {
  const Scene source = TwoLimbs(Grid(4, 4, Sheet(0, 0.5)), Grid(14, 7, Sheet(0)));
  QuadMesh quads = Grid(10, 5, Sheet(0));
  quads.positions[27].z = 0.5;
  ExpectNoBleed(source, quads, 0);
  EXPECT_GT(MustInherit(source, quads).report.inpainted_vertices, 0);
}

TEST(InheritTest, RestIsUndoneAndMotionKeptUnderAnyBindPose) {
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const QuadMesh grid = Grid(12, 6, Sheet(0));
    Scene source;
    source.AddRoot(MeshOf(grid));
    AddTarget(source.meshes[0], "bulge", 0.4, [](Vec3 p) { return Vec3{0, 0, 0.2 * p.x * p.y}; });
    Influences& influences = source.meshes[0].vertex_sets[0].influences = {.width = 2};
    for (const Vec3& p : grid.positions) {
      influences.joints.insert(influences.joints.end(), {0, 1});
      influences.weights.insert(influences.weights.end(), {static_cast<float>(p.x), static_cast<float>(2 - p.x)});
    }
    const Transform mirror{.x = {seed % 2 == 0 ? -1.0 : 1.0, 0, 0}}, bind = AnyTransform(random);
    const Transform bent = Transform::FromParts({}, {0, 0.2, 0, 1}, {1, 1, 1});
    source.skins = {
        {.joints = {AddNode(source, mirror), AddNode(source, mirror * bent)}, .inverse_bind = {bind, bind}}};
    source.nodes[0].skin = 0;

    // With the source's own vertices, the result must move just as it does.
    QuadMesh quads = grid;
    quads.positions = Flatten(source).soup.positions;
    if (mirror.Mirrors()) std::ranges::for_each(quads.faces, [](auto& face) { std::swap(face[1], face[3]); });
    Scene result = MustInherit(source, quads).scene;
    EXPECT_LT(Farthest(Shown(result), quads.positions), 1e-12);
    EXPECT_GT(Dot(Flatten(result).soup.AreaVector(0), quads.AreaVector(0)), 0);
    const std::vector<float>& weights = result.meshes[0].vertex_sets[0].influences.weights;
    ASSERT_EQ(weights.size(), 2 * grid.positions.size());
    for (size_t i = 0; i < weights.size(); i += 2) EXPECT_NEAR(weights[i] + weights[i + 1], 1, 1e-6);

    source.nodes[2].transform = result.nodes[2].transform = AnyTransform(random);
    source.nodes[0].morph_weights = result.nodes[0].morph_weights = {1};
    EXPECT_LT(Farthest(Shown(result), Shown(source)), 1e-5);
  }
}

// One surface over two meshes that lie side by side.
QuadMesh AcrossBoth() {
  QuadMesh quads = Grid(10, 3, [](double u, double v) { return Vec3{4 * u, v, 0}; });
  for (int face = 0; face < quads.faces.size(); ++face) quads.regions[face] = face % 10 >= 4 ? 1 : 0;
  return quads;
}

Scene SideBySide() {
  Scene scene;
  scene.AddRoot(MeshOf(Grid(6, 4, Sheet(0))));
  scene.AddRoot(MeshOf(Grid(6, 4, Sheet(2))));
  return scene;
}

TEST(InheritTest, ASurfaceThatRunsAcrossSkinsAndPropsOpensNoCrack) {
  for (const bool rigid : {false, true}) {
    Random random(3);
    Scene source = SideBySide();
    const int left = AddNode(source), right = rigid ? 1 : AddNode(source);
    for (int part = 0; part < (rigid ? 1 : 2); ++part) {
      Weigh(source.meshes[part], [](int) { return 0; });
      source.nodes[part].skin = part;
      source.skins.push_back({.joints = {part == 0 ? left : right}, .inverse_bind = {{}}});
    }
    source.clips = {{.tracks = {{.node = right, .times = {0}, .values = {0, 0, 0}}}}};
    const QuadMesh quads = AcrossBoth();
    Scene result = MustInherit(source, quads).scene;
    EXPECT_LT(Farthest(Shown(result), quads.positions), 1e-12);

    const Transform a = AnyTransform(random), b = AnyTransform(random);
    result.nodes[left].transform = a;
    result.nodes[right].transform = b;
    const std::vector<Vec3> shown = Shown(result);
    for (size_t v = 0; v < shown.size(); ++v) {
      const Vec3& p = quads.positions[v];
      EXPECT_TRUE(p.x == 2 || Distance(shown[v], (p.x < 2 ? a : b).Point(p)) < 1e-6) << v;
    }
  }
}

TEST(InheritTest, AClipDrivesOnlyTheShapeThatItDrove) {
  Scene source = SideBySide();
  for (Mesh& mesh : source.meshes) {
    AddTarget(mesh, "slide", 0, [](Vec3) { return Vec3{0, 1, 0}; });
    AddTarget(mesh, "lift", 0, [](Vec3) { return Vec3{0, 0, 1}; });
  }
  const auto drive = [](int node, std::vector<float> weights) {
    return Track{node, Property::kMorphWeights, Interpolation::kStep, {0}, 2, std::move(weights)};
  };
  source.clips = {{.name = "lift the right", .tracks = {drive(1, {0, 1})}},
                  {.name = "slide both", .tracks = {drive(0, {1, 0}), drive(1, {1, 0})}}};
  const QuadMesh quads = AcrossBoth();
  const Inheritance result = MustInherit(source, quads);
  EXPECT_THAT(result.scene.meshes[1].morph_names, ElementsAre("slide", "lift"));
  for (const int clip : {0, 1}) {
    Scene posed = result.scene;
    Pose(posed, posed.clips[clip], 0);
    const std::vector<Vec3> shown = Shown(posed);
    for (size_t v = 0; v < shown.size(); ++v) {
      const Vec3& p = quads.positions[v];
      const Vec3 offset = clip == 1 ? Vec3{0, 1, 0} : Vec3{0, 0, p.x > 2 ? 1.0 : 0.0};
      EXPECT_TRUE((clip == 0 && p.x == 2) || Distance(shown[v], p + offset) < 1e-6) << v;
    }
  }
}

TEST(InheritTest, InstancesGetMeshesOfTheirOwnAndLevelsGo) {
  Scene source;
  source.AddRoot(MeshOf(Grid(6, 4, Sheet(0))));
  // Mirrored, and pressed flat.
  source.nodes[AddNode(source, {.x = {-1, 0, 0}, .z = {}, .origin = {-1, 0, 0}})].mesh = 0;
  source.meshes.push_back(MeshOf(Grid(1, 1, Sheet(0))));
  source.nodes.push_back({.mesh = 1});
  source.nodes[0].lower_levels = {{.node = 2}};
  source.annex.json = R"({"extensions":{"VRM":{}}})";
  QuadMesh quads = Both(Grid(3, 2, Sheet(0)), Grid(4, 2, Sheet(-3)));
  std::fill(quads.regions.begin() + 6, quads.regions.end(), 1);

  const Inheritance result = MustInherit(source, quads);
  EXPECT_LT(Farthest(Shown(result.scene), quads.positions), 1e-12);
  EXPECT_EQ(result.scene.annex.json, source.annex.json);
  EXPECT_EQ(result.scene.nodes[0].mesh, 0);
  EXPECT_EQ(result.scene.nodes[1].mesh, 2);
  EXPECT_EQ(result.scene.nodes[2].mesh, kNone);
  EXPECT_TRUE(result.scene.skins.empty());
  EXPECT_FALSE(result.scene.meshes[0].primitives[0].faces.AllTriangles());
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("levels of detail")));
}

// A tube whose one island meets itself at a seam. Red rises along it.
Scene MappedTube() {
  Scene scene{.materials = {{.base_colour_map = {.texture = 0}}}, .textures = {{.image = 0}}, .images = {{"skin"}}};
  scene.AddRoot(MeshOf(Grid(64, 10, Tube(0, 1))));
  scene.meshes[0].primitives[0].material = 0;
  Attribute uv{std::string(kTextureCoordinates), 2}, colour{std::string(kColours), 3};
  for (const Vec3& p : Grid(64, 10, [](double u, double v) { return Vec3{u, v, 0}; }).positions) {
    uv.values.insert(uv.values.end(), {static_cast<float>(p.x), static_cast<float>(p.y)});
    colour.values.insert(colour.values.end(), {static_cast<float>(p.y), 0, 1});
  }
  scene.meshes[0].vertex_sets[0].attributes = {uv, colour};
  return scene;
}

TEST(InheritTest, EachCornerTakesItsOwnSideOfASeam) {
  for (const double phase : {0.0, 0.03, -0.03}) {
    const Inheritance result = MustInherit(MappedTube(), Grid(9, 7, Tube(0, 1, phase), true), {.coordinates = true});
    EXPECT_EQ(result.scene.materials[0].base_colour_map.texture, 0);
    EXPECT_EQ(result.scene.images.size(), 1);
    const Primitive& primitive = result.scene.meshes[0].primitives[0];
    const std::vector<float>& uv = FindAttribute(primitive.corner_attributes, kTextureCoordinates)->values;
    const std::vector<float>& colours = FindAttribute(primitive.corner_attributes, kColours)->values;
    std::map<std::pair<int, int>, float> u_at;
    for (size_t corner = 0; corner < primitive.faces.Corners().size(); ++corner) {
      const int face = static_cast<int>(corner / 4), i = static_cast<int>(corner % 4);
      const int column = face % 9 + (i == 1 || i == 2), row = face / 9 + (i >= 2);
      EXPECT_NEAR(uv[2 * corner], column / 9.0, 0.006);
      EXPECT_NEAR(uv[2 * corner + 1], row / 7.0, 1e-3);
      EXPECT_NEAR(colours[3 * corner], row / 7.0, 1e-3);
      EXPECT_EQ(u_at.emplace(std::pair(column, row), uv[2 * corner]).first->second, uv[2 * corner]) << "A new seam.";
    }
    EXPECT_TRUE(result.warnings.empty());
  }
}

TEST(InheritTest, AFaceAcrossASeamStaysOnOneSideAndIsCounted) {
  const Inheritance result = MustInherit(MappedTube(), Grid(9, 7, Tube(0, 1, 0.3), true), {.coordinates = true});
  const std::vector<float>& uv = result.scene.meshes[0].primitives[0].corner_attributes[0].values;
  for (size_t first = 0; first < uv.size(); first += 8) EXPECT_LT(std::abs(uv[first + 2] - uv[first]), 0.12);
  EXPECT_EQ(result.report.overhanging_faces, 7);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("stretched on 7")));
}

TEST(InheritTest, ThreadsChangeNothing) {
  const Scene source = TwoLimbs(Grid(40, 20, Tube(-0.9, 1), true), Grid(40, 20, Tube(0.9, 1), true));
  const QuadMesh quads = Grid(50, 30, Tube(0, 1.5), true);
  std::array<std::vector<int>, 2> joints;
  for (const int i : {0, 1}) {
    WithThreads(1 + 3 * i,
                [&] { joints[i] = MustInherit(source, quads).scene.meshes[0].vertex_sets[0].influences.joints; });
  }
  EXPECT_EQ(joints[0], joints[1]);
  EXPECT_THAT(joints[0], testing::AllOf(Contains(0), Contains(1)));
}

}  // namespace
}  // namespace vix
