// Files that Blender exports, against where Blender itself shows their vertices.
#include <cstdlib>
#include <sstream>

#include "kernel/scene/placement.h"
#include "kernel/scene/pose.h"
#include "tests/support/khronos_validator.h"
#include "tests/support/scratch.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/scan.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

int NodeNamed(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.nodes, name, &Node::name);
  EXPECT_NE(found, scene.nodes.end()) << name;
  return static_cast<int>(found - scene.nodes.begin());
}

double Farthest(std::span<const Vec3> from, std::span<const Vec3> to) {
  double farthest = 0;
  for (const Vec3& a : from) {
    double nearest = kInfinity;
    for (const Vec3& b : to) nearest = std::min(nearest, Distance(a, b));
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

void ExpectPlaces(const Scene& rest, const std::string& places) {
  ASSERT_EQ(rest.clips.size(), 1);
  std::istringstream lines(places);
  int checked = 0;
  for (std::string line, name; std::getline(lines, line); ++checked) {
    std::istringstream words(line);
    double seconds = 0;
    words >> seconds >> name;
    std::vector<Vec3> expected;
    for (Vec3 p; words >> p.x >> p.y >> p.z;) expected.push_back(p);
    Scene scene = rest;
    if (seconds >= 0) Pose(scene, rest.clips[0], seconds);
    const std::vector<Vec3> found = Place(scene, WorldTransforms(scene), NodeNamed(scene, name)).positions;
    EXPECT_LT(std::max(Farthest(found, expected), Farthest(expected, found)), 2e-5) << name << " at " << seconds;
  }
  EXPECT_EQ(checked, 12);
}

void ExpectTheBody(const Scene& scene, const std::string& texture) {
  const Mesh& body = scene.meshes.at(scene.nodes.at(NodeNamed(scene, "body")).mesh);
  EXPECT_EQ(body.name, "body mesh");
  EXPECT_THAT(body.morph_names, ElementsAre("wide", "deep", "tall"));
  EXPECT_THAT(body.morph_weights, ElementsAre(0, 0, 0.25));
  ASSERT_EQ(body.vertex_sets.size(), 1);
  EXPECT_EQ(body.vertex_sets[0].influences.width, 6);
  EXPECT_LT(body.vertex_sets[0].positions.size(), 176 / 2);  // Of its corners.
  ASSERT_EQ(body.primitives.size(), 2);
  EXPECT_EQ(body.primitives[0].faces.Count() + body.primitives[1].faces.Count(), 48);
  const auto skin = std::ranges::find(scene.materials, "skin", &Material::name);
  ASSERT_NE(skin, scene.materials.end());
  EXPECT_EQ(scene.images.at(scene.textures.at(skin->base_colour_map.texture).image).bytes, texture);
}

// Where the node that carries this member is, and where it looks.
void ExpectAim(const Scene& scene, const std::string& member, const Vec3& place, const Vec3& forward) {
  const auto node =
      std::ranges::find_if(scene.nodes, [&](const Node& n) { return n.annex.json.find(member) != std::string::npos; });
  ASSERT_NE(node, scene.nodes.end()) << member;
  const Transform world = WorldTransforms(scene)[node - scene.nodes.begin()];
  EXPECT_LT(Distance(world.origin, place), 1e-5) << member;
  EXPECT_LT(Distance(world.z, -forward), 1e-5) << member;
}

TEST(BlenderFiles, AreWhereBlenderShowsThemWithNothingLost) {
  const Scratch scratch;
  const std::filesystem::path script =
      std::filesystem::canonical(std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                                 "../include/tests/tests/worker/formats/blender_scene.py");
  std::filesystem::copy_file(script, std::filesystem::path(scratch.path()) / "scene.py");
  const std::string command =
      "cd '" + std::string(scratch.path()) +
      "' && blender -b --factory-startup --python-exit-code 1 -P scene.py -- \"$PWD\" >log 2>&1";
  ASSERT_EQ(std::system(command.c_str()), 0) << scratch.Read("log");
  const std::string texture = scratch.Read("maps/my skin.png");

  for (const std::string name : {"plain.fbx", "z-up.fbx", "plain.dae"}) {
    SCOPED_TRACE(name);
    const std::string bytes = scratch.Read(name);
    ModelFiles files{.bytes = bytes};
    const std::vector<std::string> named = ScanReferences(files);
    ASSERT_EQ(named.size(), name == "z-up.fbx" ? 0 : 1);
    if (!named.empty()) {
      EXPECT_THAT(MustRead(files).warnings, testing::Contains(HasSubstr(named[0])));
      files.referenced[named[0]] = texture;
    }
    const auto [scene, warnings] = MustRead(files);
    EXPECT_THAT(warnings, testing::IsEmpty());
    ExpectPlaces(scene, scratch.Read(name.ends_with("fbx") ? "fbx.txt" : "dae.txt"));
    ExpectTheBody(scene, texture);
    ExpectAim(scene, R"("camera")", {0, 1, 5}, {0, 0, -1});
    ExpectAim(scene, R"("light")", {0, 4, 0}, {0, -1, 0});
    EXPECT_EQ(scene.meshes.size(), 2);
    EXPECT_EQ(scene.skins.size(), 1);
    for (const int root : scene.roots) EXPECT_NEAR(Length(scene.nodes[root].transform.y), 1, 1e-6);
    EXPECT_TRUE(IsValidGltf(WriteModel(scene, "glb")->bytes));
    EXPECT_THAT(RefusalOf(bytes.substr(0, bytes.size() / 2)), HasSubstr("is truncated"));
    if (name.ends_with("dae")) continue;
    EXPECT_EQ(scene.nodes.at(NodeNamed(scene, "body")).annex.json, R"({"extras":{"health":7}})");
    const auto paint = std::ranges::find(scene.materials, "paint", &Material::name);
    ASSERT_NE(paint, scene.materials.end());
    EXPECT_NEAR(paint->roughness, 0.3, 1e-6);
    EXPECT_NEAR(*paint->metallic, 0.6, 1e-6);
  }
}

}  // namespace
}  // namespace vix
