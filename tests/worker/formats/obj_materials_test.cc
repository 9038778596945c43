// Material libraries, and what survives from OBJ to OBJ.
#include "tests/worker/formats/reading.h"
#include "worker/formats/gltf/texture_slots.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/scan.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view kTriangle = "mtllib sub\\a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

std::string Png(const Rgba& colour) { return *EncodePng(Raster::Filled(2, 2, colour)); }

LoadedModel WithLibrary(const std::string& statements) {
  const std::string library = "newmtl a\n" + statements;
  return MustRead({.bytes = kTriangle,
                   .referenced = {{"sub/a.mtl", library},
                                  {"sub/red paint.png", Png({200, 10, 20, 255})},
                                  {"sub/grey.png", Png({77, 77, 77, 255})},
                                  {"sub/blue.png", Png({128, 128, 255, 255})},
                                  {"sub/cut.png", Png({}).substr(0, 40)}}});
}

const std::string& BytesOf(const Scene& scene, const TextureUse& use) {
  return scene.images.at(scene.textures.at(use.texture).image).bytes;
}

WrittenModel Obj(const Scene& scene) { return *WriteModel(scene, "obj"); }

LoadedModel ReadBack(const WrittenModel& written) {
  ModelFiles files{.bytes = written.bytes};
  for (const WrittenFile& file : written.beside) files.referenced[file.name] = file.bytes;
  return MustRead(files);
}

TEST(MtlReader, ScanFindsTheTexturesOfMaterialsInUse) {
  const std::string_view library =
      "newmtl a\nMAP_KD -s 1 1 1 -clamp on .\\my maps\\\\caf\xE9 - 2.png\nbump ..\\n.png -bm 2\nrefl C:\\sky.png\n"
      "newmtl unused\nmap_Kd no.png\n";
  EXPECT_THAT(ScanReferences({.bytes = kTriangle}), ElementsAre("sub/a.mtl"));
  EXPECT_THAT(ScanReferences({.bytes = kTriangle, .referenced = {{"sub/a.mtl", library}}}),
              ElementsAre("C:/sky.png", "n.png", "sub/a.mtl", "sub/my maps/café - 2.png"));
}

TEST(MtlReader, ReadsFactorsAndMaps) {
  const auto [scene, warnings] = WithLibrary(
      "Kd 0 0 0\nTr 0.25\nKe 2 1 \\\n 0\nNs 250 # shiny\nPm 0,5\nmap_Kd -s 2 4 -o 0.5 0.25 -clamp on red paint.png\n"
      "map_bump -bm 3 blue.png\n");
  EXPECT_THAT(warnings, IsEmpty());
  const Material& material = scene.materials.at(0);
  EXPECT_THAT(material.base_colour, ElementsAre(1, 1, 1, 0.75));
  EXPECT_EQ(material.alpha_mode, AlphaMode::kBlend);
  EXPECT_THAT(material.emission, ElementsAre(2, 1, 0));
  EXPECT_EQ(material.roughness, 0.5);
  EXPECT_EQ(material.metallic, 0.5);
  EXPECT_EQ(BytesOf(scene, material.base_colour_map), Png({200, 10, 20, 255}));
  EXPECT_EQ(scene.samplers.at(scene.textures[material.base_colour_map.texture].sampler).wrap_v, WrapMode::kClamp);
  // The image's bottom is v = 0 in OBJ and goes to 0.25. In glTF those are 1 and 0.75.
  const UvTransform transform = material.base_colour_map.transform.value();
  EXPECT_EQ(transform.scale.y * 1 + transform.offset.y, 0.75);
  EXPECT_EQ(BytesOf(scene, material.normal_map), Png({128, 128, 255, 255}));
  EXPECT_EQ(material.normal_map.strength, 3);
  EXPECT_EQ(WithLibrary("bump grey.png\n").scene.materials.at(0).normal_map.texture, kNone);
}

TEST(MtlReader, ComposesMapsThatGltfKeepsInOneImage) {
  const Scene scene =
      WithLibrary("map_Kd red paint.png\nmap_d grey.png\nmap_Pr grey.png\nmap_Pm -imfchan r blue.png\n").scene;
  const Material& material = scene.materials.at(0);
  EXPECT_EQ(DecodeImage(BytesOf(scene, material.base_colour_map))->At(1, 1), (Rgba{200, 10, 20, 77}));
  EXPECT_EQ(DecodeImage(BytesOf(scene, material.metallic_roughness_map))->At(1, 1), (Rgba{255, 77, 128, 255}));
  EXPECT_EQ(material.metallic, 1);

  const WrittenModel written = Obj(scene);
  EXPECT_THAT(written.beside.at(0).bytes,
              AllOf(HasSubstr("\nmap_Kd model_red_paint.png\n"), HasSubstr("\nmap_d model_grey.png\n"),
                    HasSubstr("\nmap_Pm -imfchan r model_blue.png\n")));
  EXPECT_EQ(written.beside.size(), 4);
  EXPECT_EQ(written.beside.at(1).bytes, Png({200, 10, 20, 255}));
}

TEST(MtlReader, WarnsOfWhatIsMissingOrDamaged) {
  EXPECT_THAT(WithLibrary("Kd 1 x 0\nmap_Ks gone.png\nmap_d cut.png\n").warnings,
              ElementsAre(HasSubstr("sub/a.mtl has a fault at line 2: 'x'"), HasSubstr("sub/cut.png is a damaged PNG"),
                          HasSubstr("sub/gone.png is missing")));
  EXPECT_THAT(MustRead({.bytes = kTriangle, .referenced = {{"sub/a.mtl", "newmtl b\n"}}}).warnings,
              ElementsAre(HasSubstr("left out: 'b'"), "No material library defines 'a'."));
}

TEST(ObjWriter, KeepsWhatGltfHasNoFieldFor) {
  const WrittenModel first =
      Obj(WithLibrary("Ka 0.1 0.2 0.3\nillum 2\nNs 96.0784\nmap_Ks -mm 0 2 grey.png\nbump -bm 2 grey.png\n").scene);
  const WrittenModel second = Obj(ReadBack(first).scene);
  for (const WrittenModel* written : {&first, &second}) {
    EXPECT_THAT(written->notes, IsEmpty());
    EXPECT_THAT(written->refers_to, ElementsAre("model.mtl"));
    EXPECT_THAT(written->beside.at(0).refers_to, ElementsAre(written->beside.at(1).name));
    EXPECT_THAT(written->beside[0].bytes,
                AllOf(HasSubstr("\nKa 0.1 0.2 0.3\n"), HasSubstr("\nillum 2\n"), HasSubstr("\nNs 96.0784\n"),
                      HasSubstr("\nmap_Ks -mm 0 2 model_"), HasSubstr("\nmap_Bump -bm 2 model_")));
  }
}

TEST(ObjWriter, AKeptMapIsPlacedByItsOptionsUntilItIsRedrawn) {
  Scene scene = WithLibrary("map_Ks -s 2 4 -mm 0 2 -o -0.5 0 grey.png\n").scene;
  const std::vector<TextureSlot> slots = TextureSlots(scene);
  ASSERT_EQ(slots.size(), 1);
  const UvTransform placing = slots[0].use.transform.value_or(UvTransform());
  EXPECT_THAT((std::array{placing.scale.x, placing.scale.y, placing.offset.x, placing.offset.y}),
              ElementsAre(2, 4, -0.5, -3));
  EXPECT_THAT(Obj(scene).beside.at(0).bytes, HasSubstr("map_Ks -s 2 4 -mm 0 2 -o -0.5 0 model_"));
  SetTextureSlots(slots, scene);
  EXPECT_THAT(Obj(scene).beside.at(0).bytes, HasSubstr("map_Ks -mm 0 2 model_"));
}

TEST(ObjWriter, GivesBackTheTextThatItRead) {
  const std::string text =
      "# Vix\no tent\nv 0.1 0 0 0.8 0.4 0.2\nv 1 0 0 1 1 1\nv 1 1.234567 0 0 0 0\nv 0 1 0 0.5 0.5 0.5\n"
      "vt 0.1 0.1\nvt 0.9 0.123456\nvt 0.3 0.7\nvn 0.6 0 0.8\nvn 0 0 1\n"
      "g roof\ns 1\nf 1/1/1 2/2/1 3/3/1 4/1/1\nf 1/2/2 3/3/2 4/1/2\ng default\ns off\nl 1 3\np 2\n";
  EXPECT_EQ(Obj(MustRead(text).scene).bytes, text);
}

TEST(ObjWriter, PrintsFloatsShort) {
  Scene scene = MustRead(kTriangle).scene;
  scene.meshes[0].vertex_sets[0].positions[0] = {0.1F, 1048576.125, -1e-3F};
  EXPECT_THAT(Obj(scene).bytes, HasSubstr("\nv 0.1 1048576.125 -0.001\n"));
}

TEST(ObjWriter, KeepsNormalsAtRightAnglesToAShearedMirroredFace) {
  Scene scene = MustRead("v 1 0 0\nv 0 1 0\nv 0 0 1\nvn 1 1 1\nf 1//1 2//1 3//1\n").scene;
  scene.nodes[0].transform = {.x = {-3, 1, 0}, .z = {0, 2, 5}};
  const Scene read = ReadBack(Obj(scene)).scene;
  const std::vector<float>& n = read.meshes.at(0).vertex_sets.at(0).attributes.at(0).values;
  EXPECT_THAT(Dot({n[0], n[1], n[2]}, Normalized(Flatten(read).soup.AreaVector(0))), DoubleNear(1, 1e-6));
}

TEST(ObjWriter, SplitsAVertexWhoseCornersDifferInColour) {
  Scene scene = MustRead("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 3 2\n").scene;
  std::vector<float> colours(18);
  colours[9] = 1;
  scene.meshes[0].primitives[0].corner_attributes = {{std::string(kColours), 3, colours}};
  EXPECT_THAT(Obj(scene).bytes, HasSubstr("v 0 1 0 0 0 0\nv 0 0 0 1 0 0\nf 1 2 3\nf 4 3 2\n"));
}

TEST(ObjWriter, LetsNoNameOrExtraStartAStatement) {
  Scene scene = WithLibrary("map_Kd grey.png\n").scene;
  scene.nodes[0].name = scene.materials[0].name = scene.images[0].name = "../é\nv 9 9 9\\";
  scene.materials[0].annex = {
      R"({"extras":{"mtl":{"Ka":"1\nnewmtl x","map_Ks":"/etc/passwd","x\ny":"1","map_Ka":{"index":9}}}})"};
  const WrittenModel written = Obj(scene);
  EXPECT_THAT(written.beside.at(0).bytes,
              AllOf(Not(HasSubstr("\nnewmtl x")), Not(HasSubstr("passwd")), Not(HasSubstr("\ny"))));
  EXPECT_THAT(written.beside.at(1).name, testing::MatchesRegex("model_[a-z0-9_]+\\.png"));
  const auto [read, warnings] = ReadBack(written);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(read.meshes.at(0).vertex_sets.at(0).positions.size(), 3);
}

TEST(ObjWriter, ListsJustWhatThisSceneLoses) {
  Scene scene = MustRead(kTriangle).scene;
  scene.nodes.push_back({.mesh = 0, .annex = {R"({"extras":{"mass":2}})"}});
  scene.nodes[0].children = {1};
  scene.clips.resize(2);
  scene.meshes[0].vertex_sets[0].attributes.push_back({"TEXCOORD_1", 2, std::vector<float>(6)});
  scene.annex = {R"({"extensions":{"VRMC_vrm":{}}})"};
  EXPECT_THAT(Obj(scene).notes,
              ElementsAre(testing::EndsWith(": the node hierarchy; instances (written as copies); extras; "
                                            "2 animation clips; VRM data; the vertex attribute TEXCOORD_1.")));
}

TEST(Mtl, NamesTheMaterialsThatNothingUses) {
  EXPECT_THAT(WithLibrary("Kd 1 0 0\nnewmtl spare\nKd 0 1 0\n").warnings,
              ElementsAre("Materials that nothing uses are left out: 'spare'."));
}

TEST(ObjLosses, LeaveOutALoneSceneAndNameACopyright) {
  Scene scene = WithLibrary("").scene;
  scene.annex.json = R"({"scene":0,"scenes":[{"nodes":[0]}]})";
  EXPECT_THAT(Obj(scene).notes, IsEmpty());
  scene.annex.json = R"({"asset":{"copyright":"Ann"},"scene":0,"scenes":[{"nodes":[0]},{}]})";
  EXPECT_THAT(Obj(scene).notes, ElementsAre(HasSubstr("the copyright notice; other scenes.")));
}

}  // namespace
}  // namespace vix
