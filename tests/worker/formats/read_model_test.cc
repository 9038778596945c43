#include "worker/formats/read_model.h"

#include "kernel/base/random.h"
#include "tests/worker/formats/exported.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/check_scene.h"
#include "worker/formats/limits.h"
#include "worker/formats/scan.h"

namespace vix {
namespace {

using testing::HasSubstr;

TEST(ReadModel, TellsEachFormatByItsContent) {
  for (const char* format : {"objnomtl", "ply", "plyb", "stl", "stlb", "glb2", "collada", "3ds", "x"}) {
    EXPECT_TRUE(HoldsTheBox(ExportedByAssimp(BoxTriangles(), format), 1e-4)) << format;
  }
}

TEST(ReadModel, SaysWhatAFileIsThatIsNoModel) {
  EXPECT_EQ(RefusalOf(""), "chair is empty.");
  EXPECT_THAT(RefusalOf("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), HasSubstr("Git LFS pointer"));
  EXPECT_THAT(RefusalOf("\n<!doctype HTML><title>Sign in</title>"), HasSubstr("web page"));
  EXPECT_THAT(RefusalOf(R"({"error": "not found"})"), HasSubstr("not glTF"));
  EXPECT_THAT(RefusalOf("Dear Sir,\n"), HasSubstr("no format that Vix knows"));
  EXPECT_THAT(RefusalOf("\x1F\x8B\x08 packed"), HasSubstr("gzip"));
  EXPECT_THAT(RefusalOf("OFF\n# counts\n900000000 1 0\n"), HasSubstr("promises 900,000,000 vertices"));
}

TEST(ReadModel, TurnsFbxToMetresWithYUp) {
  // Z up and -Y to the front, in decimetres.
  const TriangleMesh soup = SoupOf(R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",10
  }
}
Objects:  {
  Geometry: 1, "Geometry::sail", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,10,0,0,0,-20,30
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::sail", "Mesh" {
    Version: 232
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",1,2
}
)");
  EXPECT_LT(Distance(soup.Bounds().low, {0, 0, 0}), 1e-6);
  EXPECT_LT(Distance(soup.Bounds().high, {1, 3, 2}), 1e-6);
}

TEST(ReadModel, GivesASoundSceneOrAnErrorForDamagedFiles) {
  Random random(1);
  for (const char* format : {"objnomtl", "ply", "plyb", "stl", "stlb", "glb2"}) {
    const std::string intact = ExportedByAssimp(BoxTriangles(), format);
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
      // The first bytes stay, so that the file goes to Vix's own reader.
      std::string bytes = intact;
      const auto anywhere = [&] { return 5 + random.Below(static_cast<int>(bytes.size()) - 5); };
      bytes[anywhere()] = intact[anywhere()];
      if (trial % 2 == 1) bytes[anywhere()] = static_cast<char>(random.Next());
      EXPECT_THAT(ScanReferences({.bytes = bytes}), testing::IsEmpty());
      const absl::StatusOr<LoadedModel> model = ReadModel({.name = "chair", .bytes = bytes});
      if (!model.ok()) {
        ASSERT_THAT(std::string(model.status().message()), testing::StartsWith("chair "));
        ++refused;
        continue;
      }
      const TriangleMesh soup = Flatten(model->scene).soup;
      for (const auto& face : soup.faces) {
        for (const int vertex : face) ASSERT_TRUE(std::isfinite(Length(soup.positions.at(vertex))));
      }
    }
    EXPECT_GT(refused, 0) << format;
  }
}

TEST(CheckScene, FindsWhatAReaderLetThrough) {
  const Scene sound = MustRead(ExportedByAssimp(BoxTriangles(), "stl")).scene;
  const std::vector<std::pair<void (*)(Scene&), const char*>> faults = {
      {[](Scene& s) { s.meshes[0].primitives[0].lines = {0, -2}; }, "mesh 0: it names a vertex"},
      {[](Scene& s) { s.meshes[0].vertex_sets[0].attributes = {{"NORMAL", 3, {1}}}; }, "one value for each vertex"},
      {[](Scene& s) { s.nodes[0].children = {0}; }, "its own ancestor"},
      {[](Scene& s) { s.nodes[0].transform.x.y = kInfinity; }, "node 0: its transform"},
      {[](Scene& s) { s.materials = {{.normal_map = {.texture = 0}}}; }, "material 0: it names a texture"},
      {[](Scene& s) { s.clips = {{.tracks = {{.node = 0, .times = {0}, .values = {0, NAN, 0}}}}}; }, "clip 0: a key"},
      {[](Scene& s) { s.nodes[0].mesh = kNone; }, "has no faces"},
  };
  EXPECT_TRUE(CheckScene(sound).ok());
  for (const auto& [damage, cause] : faults) {
    Scene scene = sound;
    damage(scene);
    EXPECT_THAT(std::string(CheckScene(scene).message()), HasSubstr(cause));
  }
  EXPECT_TRUE(CheckScene({.nodes = {{.name = "hip"}}, .roots = {0}, .clips = {{.name = "walk"}}}).ok());
}

TEST(CheckScene, CountsEveryInstanceTowardTheLimit) {
  Scene scene = MustRead(ExportedByAssimp(BoxTriangles(), "stl")).scene;
  scene.meshes[0].primitives[0].faces = Polygons(std::vector<int>(3 * 100'000));
  while (scene.nodes.size() <= kMaxTriangles / 100'000) {
    ASSERT_TRUE(scene.nodes.size() % 500 != 0 || CheckScene(scene).ok());
    scene.roots.push_back(static_cast<int>(scene.nodes.size()));
    scene.nodes.push_back({.mesh = 0});
  }
  EXPECT_EQ(CheckScene(scene).code(), absl::StatusCode::kResourceExhausted);
}

TEST(MendScene, LeavesOnlyUtf8AndFiniteAttributes) {
  LoadedModel model{.scene = {.meshes = {{.vertex_sets = {{.attributes = {{"TEXCOORD_0", 2, {NAN, 1}}}}},
                                          .morph_names = {"\xC0\x80"}}},
                              .clips = {{.name = "走る\xED\xA0\x80"}}}};
  MendScene(model);
  EXPECT_THAT(model.scene.meshes[0].vertex_sets[0].attributes[0].values, testing::ElementsAre(0, 1));
  EXPECT_THAT(model.warnings, testing::ElementsAre(HasSubstr("TEXCOORD_0")));
  EXPECT_EQ(model.scene.meshes[0].morph_names[0], "\uFFFD\uFFFD");
  EXPECT_THAT(model.scene.clips[0].name, testing::StartsWith("走る\uFFFD"));
}

TEST(ReadModel, SaysWhenAFileThatIsReferredToIsAnLfsPointer) {
  constexpr std::string_view kPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\n";
  const LoadedModel obj = MustRead(
      {.bytes = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", .referenced = {{"a.mtl", kPointer}}});
  EXPECT_THAT(obj.warnings, testing::ElementsAre(HasSubstr("a.mtl is a Git LFS pointer")));
  constexpr std::string_view kGltf = R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 36}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})";
  EXPECT_THAT(std::string(ReadModel({.bytes = kGltf, .referenced = {{"a.bin", kPointer}}}).status().message()),
              HasSubstr("a.bin, which is a Git LFS pointer"));
}

}  // namespace
}  // namespace vix
