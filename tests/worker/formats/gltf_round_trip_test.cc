// From a glTF made by hand to a glTF, checked in the JSON and the bytes that come out.
#include "absl/strings/escaping.h"
#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/gltf_box.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/scan.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GltfRoundTrip : public GltfBox {
 protected:
  // Every result must be valid, and must not change when it is imported again.
  void Import() {
    const std::string source = Glb();
    const LoadedModel model = MustRead({.bytes = source, .referenced = files_});
    const WrittenModel written = WriteModel(model.scene, "glb").value();
    messages_ = model.warnings;
    messages_.insert(messages_.end(), written.notes.begin(), written.notes.end());
    bytes_ = written.bytes;
    out_ = JsonOf(bytes_);
    EXPECT_TRUE(IsValidGltf(bytes_));
    EXPECT_TRUE(WriteModel(MustRead(bytes_).scene, "glb")->bytes == bytes_);
  }

  std::string View(const Json& index) const {
    const Json& view = out_["bufferViews"].at(index.get<int>());
    return std::string(SplitGlb(bytes_)->binary->substr(view["byteOffset"], view["byteLength"]));
  }

  template <typename T>
  std::vector<T> Array(const Json& owner, size_t count) const {
    std::vector<T> values(count);
    if (owner.contains("bufferView")) {
      View(owner["bufferView"])
          .copy(reinterpret_cast<char*>(values.data()), count * sizeof(T), owner.value("byteOffset", 0));
    }
    return values;
  }

  // Of an accessor whose elements have no gap between them.
  template <typename T = float>
  std::vector<T> Values(const Json& index, size_t width) const {
    const Json& accessor = out_["accessors"].at(index.get<int>());
    std::vector<T> values = Array<T>(accessor, width * accessor["count"].get<size_t>());
    if (accessor.contains("sparse")) {
      const auto indices = Array<uint16_t>(accessor["sparse"]["indices"], accessor["sparse"]["count"]);
      const auto substitutes = Array<T>(accessor["sparse"]["values"], width * indices.size());
      for (size_t i = 0; i < substitutes.size(); ++i)
        values.at(indices[i / width] * width + i % width) = substitutes[i];
    }
    return values;
  }

  size_t AddFloats(const std::vector<float>& values, const char* type, int width) {
    return AddAccessor(values, kFloat, type, static_cast<int>(values.size()) / width);
  }

  Json& Attributes() { return Primitive()["attributes"]; }
  const Json& OutPrimitive() { return out_["meshes"][0]["primitives"][0]; }

  const Raster picture_ = Raster::Filled(2, 2, {10, 20, 30, 255});
  std::map<std::string, std::string_view, std::less<>> files_;
  std::vector<std::string> messages_;
  std::string bytes_;
  Json out_;
};

TEST_F(GltfRoundTrip, KeepsTheHierarchyAndAllThatIsSaidOfIt) {
  json_.update(Json::parse(R"({
    "asset": {"version": "2.0", "generator": "Vix", "copyright": "Ada", "extras": [1, null]},
    "extensionsUsed": ["KHR_lights_punctual", "OTHER_tag", "VRM"], "extensionsRequired": ["KHR_lights_punctual"],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]},
                   "VRM": {"humanoid": {"humanBones": [{"bone": "hips", "node": 2}]}, "meta": {"texture": -1}}},
    "extras": {"extensions": {"not_one": {"bufferView": 0}}, "big": 18446744073709551615},
    "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
    "scene": 1, "scenes": [{"name": "spare", "nodes": [4]}, {"nodes": [3, 0], "extras": "main"}, {}],
    "nodes": [{"name": "根", "children": [2, 1], "rotation": [0, 0.6, 0, 0.8], "scale": [1, -2, 0], "extras": 7},
              {"mesh": 0, "matrix": [0,1,0,0, -1,0,0,0, 0,0,1,0, 0.1,0,7,1], "extensions": {"OTHER_tag": {}}},
              {"mesh": 0, "translation": [1e9, 0, 0.1], "extras": {}},
              {"camera": 0, "extras": false}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}]})"));
  json_["meshes"][0].update({{"name", "box"}, {"extras", "text"}});
  Primitive()["extras"] = {{"id", 4}};
  Import();
  for (const char* data : {"accessors", "bufferViews", "buffers"}) out_[data] = json_[data];
  EXPECT_EQ(Json::diff(json_, out_), Json::array());
  EXPECT_THAT(messages_, IsEmpty());
  EXPECT_THAT(WriteModel(MustRead(bytes_).scene, "vrm")->notes, IsEmpty());
}

TEST_F(GltfRoundTrip, KeepsMaterialsAndTheBytesOfImages) {
  const std::string png = *EncodePng(picture_), jpeg = *EncodeJpeg(picture_), webp = *EncodeWebp(picture_);
  json_.update(Json::parse(R"({
    "extensionsUsed": ["EXT_texture_webp", "KHR_materials_clearcoat", "KHR_materials_emissive_strength",
                       "KHR_texture_transform"],
    "extensionsRequired": ["EXT_texture_webp"],
    "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9987, "name": "s"}, {}],
    "textures": [{"source": 0, "sampler": 0, "extensions": {"EXT_texture_webp": {"source": 2}}},
                 {"source": 1, "name": "t"}, {"extensions": {"EXT_texture_webp": {"source": 2}}, "extras": 1}],
    "materials": [{}, {"name": "m", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "roughnessFactor": 0.5, "extras": [],
        "baseColorTexture": {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
          {"offset": [0.5, 0], "rotation": 1, "scale": [2, 3], "extras": 2}}}},
      "normalTexture": {"index": 1, "scale": -2}, "occlusionTexture": {"index": 2, "strength": 0.5, "extras": 3},
      "emissiveFactor": [0.5, 0.1, 0], "emissiveTexture": {"index": 1},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 6},
                     "KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0}}}}]})"));
  json_["images"] = {{{"uri", "data:image/jpeg;base64," + absl::Base64Escape(png)}, {"extras", 5}},
                     {{"uri", "my%20maps\\a b.png"}},
                     {{"bufferView", AddView(std::vector(webp.begin(), webp.end()))}, {"mimeType", "image/png"}}};
  files_["my maps/a b.png"] = jpeg;
  Primitive()["material"] = 1;
  Attributes()["TEXCOORD_0"] = Attributes()["TEXCOORD_1"] = AddFloats(std::vector<float>(16, 0.5), "VEC2", 2);
  EXPECT_THAT(ScanReferences({.bytes = Glb()}), ElementsAre("my maps/a b.png"));
  EXPECT_EQ(MustRead(Glb()).scene.materials.at(1).emission[0], 3);
  Import();
  for (const char* list : {"extensionsUsed", "extensionsRequired", "samplers", "textures", "materials"}) {
    EXPECT_EQ(out_[list], json_[list]);
  }
  for (int i = 0; const std::string& bytes : {png, jpeg, webp})
    EXPECT_EQ(View(out_["images"][i++]["bufferView"]), bytes);
  EXPECT_EQ(out_["images"][0]["extras"], 5);
  EXPECT_THAT(messages_, IsEmpty());

  files_.clear();
  Import();
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("my maps/a b.png is missing")));
  EXPECT_EQ(out_["textures"], json_["textures"]);
}

TEST_F(GltfRoundTrip, KeepsEachAttributeInItsOwnType) {
  std::vector<uint8_t> bytes(32);
  std::vector<uint16_t> shorts(16);
  for (int i = 0; i < 32; ++i) shorts[i / 2] = 257 * (bytes[i] = 8 * i + 7) - 1;
  Attributes().update({{"COLOR_0", AddAccessor(bytes, kUnsignedByte, "VEC4", 8, true)},
                       {"COLOR_1", 0},
                       {"TEXCOORD_0", AddAccessor(shorts, kUnsignedShort, "VEC2", 8, true)},
                       {"_ID", AddAccessor(shorts, kShort, "VEC2", 8)}});
  json_["meshes"][0]["primitives"].push_back({{"attributes", Attributes()}, {"mode", 1}, {"indices", 1}});
  json_["meshes"][0]["primitives"].push_back({{"attributes", Attributes()}, {"mode", 0}});
  Import();
  const Json& attributes = OutPrimitive()["attributes"];
  EXPECT_EQ(Values<uint8_t>(attributes["COLOR_0"], 4), bytes);
  EXPECT_EQ(Values(attributes["COLOR_1"], 3), coordinates_);
  EXPECT_EQ(Values<uint16_t>(attributes["TEXCOORD_0"], 2), shorts);
  EXPECT_EQ(Values<uint16_t>(attributes["_ID"], 2), shorts);
  const Json& primitives = out_["meshes"][0]["primitives"];
  EXPECT_EQ(Values<uint16_t>(primitives[1]["indices"], 1), indices_);
  EXPECT_EQ(primitives[1]["mode"], 1);
  EXPECT_EQ(primitives[2], (Json{{"attributes", attributes}, {"mode", 0}}));
}

TEST_F(GltfRoundTrip, AClipThatDroveOneCorrectiveShapeStillDrivesThatOneAndNoOther) {
  // The first shape does nothing and the last repeats the second, so dropping or merging any would shift the rest.
  std::vector<std::vector<float>> shapes(4, std::vector<float>(24));
  shapes[1][4] = shapes[3][4] = 1;
  std::ranges::fill(shapes[2], 0.25);
  for (const auto& shape : shapes) Primitive()["targets"].push_back({{"POSITION", AddFloats(shape, "VEC3", 3)}});
  Primitive()["extras"]["targetNames"] = {"none", "smile", "elbow_fix", "smile"};
  json_["meshes"][0]["weights"] = {0, 0.5, 0, 0};
  json_["nodes"] = Json::parse(R"([{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [0, 0, 0, 1]}])");
  json_["animations"] = Json::parse(R"([{"channels": [{"sampler": 0, "target": {"node": 1, "path": "weights"}}]}])");
  json_["animations"][0]["samplers"][0] = {
      {"input", AddFloats({0, 2}, "SCALAR", 1)},
      {"output", AddAccessor<uint8_t>({0, 0, 0, 0, 0, 0, 255, 0}, kUnsignedByte, "SCALAR", 8, true)}};
  Import();
  EXPECT_EQ(out_["nodes"], json_["nodes"]);
  EXPECT_EQ(out_["animations"][0]["channels"], json_["animations"][0]["channels"]);
  EXPECT_THAT(Values(out_["animations"][0]["samplers"][0]["output"], 1), ElementsAre(0, 0, 0, 0, 0, 0, 1, 0));
  EXPECT_EQ(out_["meshes"][0]["weights"], json_["meshes"][0]["weights"]);
  EXPECT_EQ(out_["meshes"][0]["extras"], Primitive()["extras"]);
  EXPECT_EQ(OutPrimitive()["extras"], Primitive()["extras"]);
  for (int i = 0; i < 4; ++i) {
    const Json& accessor = OutPrimitive()["targets"].at(i)["POSITION"];
    EXPECT_EQ(Values(accessor, 3), shapes[i]);
    EXPECT_EQ(out_["accessors"][accessor.get<int>()].contains("sparse"), i != 2);
  }
}

TEST_F(GltfRoundTrip, KeepsSplinesStepsAndPointers) {
  json_["extensionsUsed"] = {"KHR_animation_pointer"};
  json_["materials"] = {Json::object()};
  json_["animations"] = Json::parse(R"([{"name": "wave", "extras": 1, "channels": [
    {"sampler": 0, "target": {"node": 0, "path": "rotation", "extras": 2}, "extras": 3},
    {"sampler": 1, "target": {"path": "pointer",
                              "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}}}]}])");
  const std::vector<float> spline{1, 2, 3, 4, 0, 0, 0, 1, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0.6, 0, 0.8, 9, 9, 9, 9};
  const std::vector<float> colours{0, 0, 0, 1, 0.5, 0};
  const size_t times = AddFloats({0.5, 2}, "SCALAR", 1);
  json_["animations"][0]["samplers"] = {
      {{"input", times}, {"output", AddFloats(spline, "VEC4", 4)}, {"interpolation", "CUBICSPLINE"}, {"extras", 4}},
      {{"input", times}, {"output", AddFloats(colours, "VEC3", 3)}, {"interpolation", "STEP"}}};
  Import();
  const Json& samplers = out_["animations"][0]["samplers"];
  EXPECT_THAT(Values(samplers[0]["input"], 1), ElementsAre(0.5, 2));
  EXPECT_EQ(samplers[0]["input"], samplers[1]["input"]);
  EXPECT_EQ(Values(samplers[0]["output"], 4), spline);
  EXPECT_EQ(Values(samplers[1]["output"], 3), colours);
  for (const Json& change : Json::diff(json_["animations"], out_["animations"])) {
    EXPECT_THAT(change["path"].get<std::string>(), testing::EndsWith("put"));
  }
}

TEST_F(GltfRoundTrip, CarriesTheDataThatExtensionsName) {
  AddFloats({9, 9}, "SCALAR", 1);  // Nothing names it, so all after it are renumbered.
  const std::vector<float> moves{0, 0, 0, 10, 0, 0.1}, ids{7, 8};
  json_["extensionsUsed"] = {"EXT_mesh_gpu_instancing", "OTHER_sound"};
  json_["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", AddFloats(moves, "VEC3", 3)}, {"_ID", AddFloats(ids, "SCALAR", 1)}};
  json_["extensions"]["OTHER_sound"]["clips"][0] = {
      {"bufferView", AddView<char>({'m', 'p', '3'})}, {"gainAccessor", AddFloats({0.5}, "SCALAR", 1)}, {"node", 0}};
  Import();
  ASSERT_EQ(out_["nodes"].size(), 1);
  const Json& attributes = out_["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  EXPECT_EQ(attributes.size(), 2);
  EXPECT_EQ(Values(attributes["TRANSLATION"], 3), moves);
  EXPECT_EQ(Values(attributes["_ID"], 1), ids);
  const Json& clip = out_["extensions"]["OTHER_sound"]["clips"][0];
  EXPECT_EQ(View(clip["bufferView"]), "mp3");
  EXPECT_THAT(Values(clip["gainAccessor"], 1), ElementsAre(0.5));
  EXPECT_EQ(clip["node"], 0);
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("OTHER_sound")));
}

TEST_F(GltfRoundTrip, MendsWhatExportersGetWrong) {
  std::vector<float> normals = coordinates_, weights;
  normals[0] = std::numeric_limits<float>::quiet_NaN();
  normals[1] = normals[2] = 0;
  std::vector<uint8_t> joints;
  for (int vertex = 0; vertex < 8; ++vertex) {
    joints.insert(joints.end(), {1, 0, 1, 200});
    weights.insert(weights.end(), {1, 1, 2, 0});
  }
  Attributes().update({{"NORMAL", AddFloats(normals, "VEC3", 3)},
                       {"TANGENT", 0},
                       {"JOINTS_0", AddAccessor(joints, kUnsignedByte, "VEC4", 8)},
                       {"WEIGHTS_0", AddFloats(weights, "VEC4", 4)}});
  json_["accessors"][0].update({{"min", {0, 0, 0}}, {"max", {0, 0, 0}}});
  json_.update(Json::parse(R"({"skins": [{"joints": [1, 2], "skeleton": 2}], "scenes": [{"nodes": [0, 1, 2]}],
    "nodes": [{"mesh": 1, "skin": 0, "children": []}, {"rotation": [0, 0, 0, 2], "name": null}, {}], "cameras": [],
    "extensions": {"VRM": {"mesh": 1}}})"));
  json_["meshes"].insert(json_["meshes"].begin(), Json::parse(R"({"primitives": [{"attributes": {}}]})"));
  EXPECT_FALSE(IsValidGltf(Glb()));
  const Scene scene = MustRead(Glb()).scene;
  const WrittenModel written = WriteModel(scene, "glb").value();
  EXPECT_TRUE(IsValidGltf(bytes_ = written.bytes));
  out_ = JsonOf(bytes_);
  EXPECT_TRUE(HoldsTheBox(bytes_));
  EXPECT_EQ(out_["nodes"][0]["mesh"], 1);
  const Json& attributes = out_["meshes"][1]["primitives"][0]["attributes"];
  const std::vector<float> mended = Values(attributes["NORMAL"], 3), shares = Values(attributes["WEIGHTS_0"], 4);
  EXPECT_THAT(std::span(mended).first(3), testing::Each(testing::Lt(0)));  // Out of the box's lowest corner.
  EXPECT_THAT(std::span(shares).first(4), ElementsAre(0.75, 0.25, 0, 0));
  EXPECT_THAT(written.notes, Contains(HasSubstr("Normals")));
}

}  // namespace
}  // namespace vix
