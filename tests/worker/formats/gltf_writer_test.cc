// From scenes that no glTF would give, as other formats and the kernel make them.
#include "kernel/base/random.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/pose.h"
#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/gltf_box.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Vec3 RandomVector(Random& random) { return {random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)}; }

Attribute RandomAttribute(std::string_view name, int width, size_t count, double low, double high, Random& random) {
  Attribute attribute{std::string(name), width, std::vector<float>(width * count)};
  for (float& value : attribute.values) value = static_cast<float>(random.Uniform(low, high));
  return attribute;
}

Scene BoxScene() {
  return Unflatten(BoxTriangles(), {.parts = {{"box"}}, .part_of_region = {0}, .material_of_region = {kNone}});
}

// Half a metre across: a cloud of triangles on six weights and two shapes, in two meshes that meet. Its joints are in
// no one tree, and its first vertex has no weight.
Scene Creature(uint64_t seed) {
  constexpr int kVertices = 300, kJoints = 8, kWeights = 6;
  Random random(seed);
  VertexSet set{.attributes = {RandomAttribute(kNormals, 3, kVertices, -1, 1, random),
                               RandomAttribute(kTextureCoordinates, 2, kVertices, -40, 40, random),
                               RandomAttribute(kColours, 3, kVertices, 0, 1, random),
                               RandomAttribute("_heat", 1, kVertices, 0, 1e6, random)},
                .influences = {.width = kWeights},
                .targets = {{{RandomAttribute(kPositions, 3, kVertices, -0.1, 0.1, random)}}, {}}};
  Primitive primitive;
  for (int vertex = 0; vertex < kVertices; ++vertex) {
    set.positions.push_back(0.25 * RandomVector(random));
    for (int i = 0; i < kWeights; ++i) {
      set.influences.joints.push_back(random.Below(kJoints));
      set.influences.weights.push_back(vertex == 0 ? 0 : static_cast<float>(random.Uniform()));
    }
    primitive.faces.Add(std::array{vertex, (vertex + 1) % kVertices, (vertex + 7) % kVertices});
  }
  Scene scene{.skins = {{}}, .clips = {{.name = "wave"}}};
  scene.AddRoot({.vertex_sets = {set}, .primitives = {primitive}, .morph_weights = {0.5, 0}});
  scene.nodes[0].skin = 0;
  scene.nodes[0].transform.origin = {0, 0.25, 0};
  scene.AddRoot(
      {.vertex_sets = {{.positions = {set.positions[5], set.positions[6], set.positions[5] + Vec3{0.01, 0, 0}}}},
       .primitives = {{.faces = Polygons({0, 1, 2})}}});
  for (int joint = 0; joint < kJoints; ++joint) {
    const int node = static_cast<int>(scene.nodes.size());
    (joint % 4 == 0 ? scene.roots : scene.nodes.back().children).push_back(node);
    scene.nodes.emplace_back().SetParts({.translation = 0.1 * RandomVector(random)});
    scene.skins[0].joints.push_back(node);
    scene.skins[0].inverse_bind.push_back({.origin = 0.1 * RandomVector(random)});
    Track track{.node = node, .property = Property::kRotation, .times = {0, 1}, .width = 4, .values = {0, 0, 0, 1}};
    const Vec3 axis = 0.6 * Normalized(RandomVector(random));
    for (const double number : {axis.x, axis.y, axis.z, 0.8}) track.values.push_back(static_cast<float>(number));
    scene.clips[0].tracks.push_back(track);
  }
  scene.clips[0].tracks.push_back(
      {.node = 0, .property = Property::kMorphWeights, .times = {0, 1}, .width = 2, .values = {0, 0, 1, 1}});
  return scene;
}

std::vector<Vec3> Posed(Scene scene, int node, double seconds) {
  if (!scene.clips.empty()) Pose(scene, scene.clips[0], seconds);
  return Place(scene, WorldTransforms(scene), node).positions;
}

double Farthest(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  double farthest = a.size() == b.size() ? 0 : kInfinity;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) farthest = std::max(farthest, Distance(a[i], b[i]));
  return farthest;
}

double LargestChange(const Scene& before, const Scene& after, std::string_view name) {
  const std::vector<float>& a = FindAttribute(before.meshes[0].vertex_sets[0].attributes, name)->values;
  const std::vector<float>& b = FindAttribute(after.meshes[0].vertex_sets[0].attributes, name)->values;
  double largest = 0;
  for (size_t i = 0; i < a.size(); ++i) largest = std::max<double>(largest, std::abs(a[i] - b.at(i)));
  return largest;
}

TEST(GltfWriter, ASkinnedMorphedMeshMovesAsItDid) {
  const Scene scene = Creature(1);
  for (const char* format : {"glb", "gltf"}) {
    const std::string bytes = WriteModel(scene, format)->bytes;
    EXPECT_TRUE(IsValidGltf(bytes));
    const Scene read = MustRead(bytes).scene;
    for (const double time : {0.0, 0.4, 1.0}) EXPECT_LT(Farthest(Posed(read, 0, time), Posed(scene, 0, time)), 1e-6);
  }
}

TEST(GltfWriter, ALowerLevelWithUnweightedVerticesStaysHidden) {
  Scene scene = Creature(1);
  const int level = static_cast<int>(scene.nodes.size());
  scene.meshes.push_back(Mesh(scene.meshes[0]));
  scene.nodes.push_back({.transform = scene.nodes[0].transform, .mesh = 2, .skin = 0});
  scene.nodes[0].lower_levels = {{level, 0.01}};
  const Scene read = MustRead(WriteModel(scene, "glb")->bytes).scene;
  EXPECT_THAT(Instances(read), ElementsAre(0, 1));
  EXPECT_LT(Farthest(Posed(read, level, 0), Posed(scene, level, 0)), 1e-6);
}

TEST(GltfWriter, CompressionKeepsItsBoundsAndOpensNoCrack) {
  for (const uint64_t seed : {2, 3}) {
    const std::string plain = WriteModel(Creature(seed), "glb")->bytes;
    const Scene scene = MustRead(plain).scene;
    const std::string packed = WriteModel(scene, seed == 2 ? "glb" : "gltf", {.compress = true})->bytes;
    EXPECT_TRUE(IsValidGltf(packed));
    const Scene read = MustRead(UnpackedGltf(packed)).scene;
    EXPECT_EQ(JsonOf(packed)["nodes"], JsonOf(plain)["nodes"]);
    for (const double time : {0.0, 0.4, 1.0}) EXPECT_LT(Farthest(Posed(read, 0, time), Posed(scene, 0, time)), 5e-5);

    const std::vector<Vec3>& positions = read.meshes[0].vertex_sets[0].positions;
    EXPECT_LE(Farthest(positions, scene.meshes[0].vertex_sets[0].positions), std::sqrt(3) * 0.5 / 65536);
    EXPECT_EQ(read.meshes[1].vertex_sets[0].positions[0], positions[5]);
    EXPECT_LE(LargestChange(scene, read, kTextureCoordinates), 0x1p-15);
    EXPECT_LE(LargestChange(scene, read, kColours), 0x1p-13);
    EXPECT_LE(LargestChange(scene, read, kNormals), 1.0 / 127);
    EXPECT_EQ(LargestChange(scene, read, "_heat"), 0);

    const std::string again = WriteModel(MustRead(packed).scene, "glb", {.compress = true})->bytes;
    EXPECT_TRUE(again == WriteModel(scene, "glb", {.compress = true})->bytes);
    EXPECT_LT(again.size(), plain.size());
  }
}

TEST(GltfWriter, AnyMatrixKeepsItsNodeInPlace) {
  Random random(4);
  Scene scene = BoxScene();
  for (int i = 1; i <= 200; ++i) {
    Transform transform{RandomVector(random), RandomVector(random), RandomVector(random), RandomVector(random)};
    if (i % 5 == 1) transform.z = transform.x + transform.y;
    if (i % 5 == 2) transform.y = transform.z = {};
    if (i % 5 == 3) {
      transform = Transform::FromParts(transform.origin, {transform.x.x, transform.x.y, transform.x.z, 0.5},
                                       (i % 2 == 0 ? 1000 : 1) * transform.y);
    }
    (i % 2 == 0 ? scene.nodes.back().children : scene.roots).push_back(i);
    scene.nodes.push_back({.transform = transform, .mesh = 0});
  }
  const WrittenModel written = WriteModel(scene, "glb").value();
  EXPECT_TRUE(IsValidGltf(written.bytes));
  EXPECT_THAT(written.notes, ElementsAre(HasSubstr("shear")));
  const Scene read = MustRead(written.bytes).scene;
  EXPECT_EQ(read.meshes.size(), 1);
  EXPECT_EQ(Instances(read), Instances(scene));
  for (const int node : Instances(scene))
    EXPECT_LT(Farthest(Posed(read, node, 0), Posed(scene, node, 0)), 1e-8) << node;
}

TEST(GltfWriter, MovesOnlyAFarMeshThatFloatsCannotHold) {
  Scene scene = BoxScene();
  scene.nodes[0].children = {1};
  scene.nodes.push_back({.name = "handle"});
  for (Vec3& position : scene.meshes[0].vertex_sets[0].positions) position.x += 4096;
  EXPECT_EQ(JsonOf(WriteModel(scene, "glb")->bytes)["nodes"][0],
            nlohmann::json::parse(R"({"name": "box", "mesh": 0, "children": [1]})"));

  for (Vec3& position : scene.meshes[0].vertex_sets[0].positions) position.x += 1e9;
  const Scene read = MustRead(WriteModel(scene, "glb")->bytes).scene;
  EXPECT_LT(Farthest(Flatten(read).soup.positions, Flatten(scene).soup.positions), 1e-6);
  EXPECT_EQ(WorldTransforms(read)[1], Transform());
}

TEST(GltfWriter, IndicesWidenBeforeOneWouldRestartAStrip) {
  for (const auto& [vertices, type] : {std::pair{65535, 5123}, {65536, 5125}}) {
    Scene scene = BoxScene();
    scene.meshes[0].vertex_sets[0].positions.resize(vertices);
    scene.meshes[0].primitives[0].faces.Add(std::array{0, 1, vertices - 1});
    const std::string bytes = WriteModel(scene, "glb")->bytes;
    EXPECT_EQ(JsonOf(bytes)["accessors"][1]["componentType"], type);
    EXPECT_EQ(MustRead(bytes).scene.meshes[0].primitives[0].faces.Corners().back(), vertices - 1);
    EXPECT_FALSE(JsonOf(bytes).contains("materials"));
  }
}

TEST(GltfWriter, ImagesOfOtherTypesBecomePngAndLostOnesNeutral) {
  const std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\3\2\1", 21);
  Scene scene = BoxScene();
  scene.images = {{.bytes = tga, .path = "wood.tga"}, {.bytes = "not an image", .path = "bumps.png"}};
  scene.textures = {{.image = 0}, {.image = 1}};
  scene.materials = {{.emission = {4, 2, 0}, .base_colour_map = {.texture = 0}, .normal_map = {.texture = 1}}};
  scene.meshes[0].primitives[0].material = 0;
  const WrittenModel written = WriteModel(scene, "vrm").value();
  EXPECT_TRUE(IsValidGltf(written.bytes));
  EXPECT_THAT(written.notes,
              testing::UnorderedElementsAre(HasSubstr("wood.tga was written as PNG"), HasSubstr("bumps.png"),
                                            HasSubstr("texture coordinates"), HasSubstr("no VRM data")));
  const Scene read = MustRead(written.bytes).scene;
  EXPECT_THAT(DecodeImage(read.images[0].bytes)->pixels, ElementsAre(Rgba{1, 2, 3, 255}));
  EXPECT_THAT(DecodeImage(read.images[1].bytes)->pixels, ElementsAre(Rgba{128, 128, 255, 255}));
  EXPECT_EQ(read.materials[0].metallic, 0);
  EXPECT_EQ(read.materials[0].emission, scene.materials[0].emission);
}

TEST(GltfWriter, LevelsMeshletsAndTheDistanceFieldComeBack) {
  Scene scene = BoxScene();
  scene.meshes[0].vertex_sets[0].positions[0].x = 1 + 0x1p-20;
  scene.nodes.push_back({.mesh = 0});
  scene.nodes[0].lower_levels = {{1, 0.05}};
  const Meshlet leaf{0, 0, 1, 3, 0, 1, {{0.1, 2, 3}, 4}, {5, 6, 7}, {0, 1, 0}, 0.5, kNone, 0};
  scene.meshes[0].meshlets = {{leaf}, {{{{1, 2, 3}, 8}, 0.125}}, {7, 0, 1, 3}, {2, 0, 1}};
  scene.distance_field = {{0.1, 0, -1}, 0.3, {1, 2, 3}, {-0.1, 0.2, 0.3, 0.4, 0.5, 0.6}};
  for (const bool compress : {false, true}) {
    const std::string bytes = WriteModel(scene, "glb", {.compress = compress})->bytes;
    EXPECT_TRUE(IsValidGltf(bytes));
    // The error spans a pixel when the box's diagonal, of 5.39, spans a tenth of the screen's 1080 rows.
    EXPECT_EQ(JsonOf(bytes)["nodes"][0]["extras"]["MSFT_screencoverage"], nlohmann::json::parse("[0.00995, 0]"));
    EXPECT_EQ(JsonOf(bytes)["nodes"][0]["extensions"]["MSFT_lod"]["ids"], nlohmann::json::array({1}));

    const Scene read = MustRead(UnpackedGltf(bytes)).scene;
    EXPECT_EQ(read.nodes[0].lower_levels.at(0).error, 0.05);
    EXPECT_EQ(read.meshes[0].vertex_sets[0].positions, scene.meshes[0].vertex_sets[0].positions);
    const Meshlets& meshlets = read.meshes[0].meshlets.value();
    const Meshlet& back = meshlets.meshlets.at(0);
    EXPECT_THAT(
        (std::array{back.first_vertex, back.vertex_count, back.triangle_count, back.made_from, back.merged_into}),
        ElementsAre(1, 3, 1, kNone, 0));
    EXPECT_GE(back.bounds.radius, leaf.bounds.radius + Distance(back.bounds.centre, leaf.bounds.centre));
    EXPECT_EQ(back.cone_apex, leaf.cone_apex);
    EXPECT_EQ(meshlets.groups.at(0).error, 0.125);
    EXPECT_THAT(meshlets.vertices, ElementsAre(7, 0, 1, 3));
    EXPECT_THAT(meshlets.triangles, ElementsAre(2, 0, 1));
    EXPECT_EQ(read.distance_field.value().distances, scene.distance_field->distances);
    EXPECT_TRUE(WriteModel(read, "glb", {.compress = compress})->bytes == bytes);
  }
  scene.meshes[0].meshlets->vertices[1] = 8;
  EXPECT_THAT(RefusalOf(WriteModel(scene, "glb")->bytes), HasSubstr("meshlet 0 has an index out of range"));
}

}  // namespace
}  // namespace vix
