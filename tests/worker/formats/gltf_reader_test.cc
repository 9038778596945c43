#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "absl/strings/escaping.h"
#include "tests/worker/formats/gltf_box.h"
#include "worker/formats/scan.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

using GltfReader = GltfBox;

TEST_F(GltfReader, FindsItsBufferInAChunkAUriOrAFile) {
  EXPECT_TRUE(HoldsTheBox(Glb()));
  json_["buffers"][0]["uri"] = "data:application/gltf-buffer;base64," + absl::Base64Escape(data_);
  EXPECT_TRUE(HoldsTheBox("\xEF\xBB\xBF" + json_.dump()));

  json_["buffers"][0]["uri"] = "my%20data/100%.bin";
  const std::string text = json_.dump();
  EXPECT_THAT(ScanReferences({.bytes = text}), ElementsAre("my data/100%.bin"));
  EXPECT_EQ(Flatten(MustRead({.bytes = text, .referenced = {{"my data/100%.bin", data_}}}).scene).soup.Area(),
            kBoxArea);
  EXPECT_EQ(ReadModel({.bytes = text}).status().code(), absl::StatusCode::kNotFound);
  EXPECT_THAT(RefusalOf(text), HasSubstr("my data/100%.bin"));
}

TEST_F(GltfReader, PlacesInstancesAndKeepsMirroredOnesFacingOut) {
  json_["nodes"] = Json::parse(R"([{"children": [1, 2], "translation": [10, 0, 0], "rotation": [0, 0, 1, 0]},
                                   {"mesh": 0, "scale": [-1, 1, 1]},
                                   {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,7,1]},
                                   {"mesh": 0, "name": "in no scene"}])");
  const TriangleMesh soup = SoupOf(Glb());
  EXPECT_NEAR(SignedVolume(soup), 2 * kBoxVolume, 1e-9);
  EXPECT_EQ(soup.Bounds().low, (Vec3{7, -4, 1}));
  EXPECT_EQ(soup.Bounds().high, (Vec3{13, -1, 12}));
}

TEST_F(GltfReader, ExpandsGpuInstances) {
  json_["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      AddAccessor<float>({0, 0, 0, 10, 0, 0, 20, 0, 0}, kFloat, "VEC3", 3);
  EXPECT_NEAR(SignedVolume(SoupOf(Glb())), 3 * kBoxVolume, 1e-9);
  EXPECT_EQ(SoupOf(Glb()).Bounds().high.x, 23);
}

TEST_F(GltfReader, PutsASkinnedMeshWhereItsJointsDoAndNotItsNode) {
  json_["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0, "scale": [100, 100, 100]},
                                   {"translation": [0, 10, 0]}, {"translation": [0, 30, 0]}])");
  json_["skins"][0]["joints"] = {1, 2};
  for (const uint8_t set : {0, 1}) {
    Primitive()["attributes"]["JOINTS_" + std::to_string(set)] =
        AddAccessor(std::vector(32, set), kUnsignedByte, "VEC4", 8);
    Primitive()["attributes"]["WEIGHTS_" + std::to_string(set)] =
        AddAccessor(std::vector<uint8_t>(32, 32), kUnsignedByte, "VEC4", 8, true);
  }
  EXPECT_LT(Distance(SoupOf(Glb()).Bounds().low, {1, 21, 1}), 1e-9);

  json_["skins"][0]["inverseBindMatrices"] = AddAccessor<float>(
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -10, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, -30, 0, 1}, kFloat,
      "MAT4", 2);
  EXPECT_LT(Distance(SoupOf(Glb()).Bounds().low, {3, 1, 1}), 1e-9);
  EXPECT_THAT(RefusalWith("/skins/0/joints", {1}), HasSubstr("a joint that the skin lacks"));
}

TEST_F(GltfReader, ReadsQuantisedInterleavedVertices) {
  std::vector<int16_t> records;
  for (size_t i = 0; i < coordinates_.size(); ++i) {
    records.push_back(static_cast<int16_t>(1000 * coordinates_[i]));
    if (i % 3 == 2) records.push_back(-32768);
  }
  Primitive()["attributes"] = {{"POSITION", AddAccessor(records, kShort, "VEC3", 8, true)}, {"_MASK", 3}};
  json_["bufferViews"][2]["byteStride"] = 8;
  json_["accessors"][3] = json_["accessors"][2];
  json_["accessors"][3].update({{"byteOffset", 6}, {"type", "SCALAR"}});
  json_["nodes"][0]["scale"] = {32.767, 32.767, 32.767};
  EXPECT_TRUE(HoldsTheBox(Glb(), 1e-4));
  EXPECT_EQ(MustRead(Glb()).scene.meshes.at(0).vertex_sets.at(0).attributes.at(0).values, std::vector<float>(8, -1));
}

TEST_F(GltfReader, SubstitutesSparseValues) {
  const size_t indices = AddView<uint8_t>({7}), values = AddView<float>({9, 9, 9});
  json_["accessors"][0]["sparse"] = {{"count", 1},
                                     {"indices", {{"bufferView", indices}, {"componentType", kUnsignedByte}}},
                                     {"values", {{"bufferView", values}}}};
  EXPECT_EQ(SoupOf(Glb()).positions.at(7), (Vec3{9, 9, 9}));
  EXPECT_EQ(SoupOf(Glb()).positions.at(6), (Vec3{3, 4, 1}));
  json_["accessors"][0].erase("bufferView");
  EXPECT_EQ(SoupOf(Glb()).positions.at(6), Vec3());
  EXPECT_THAT(RefusalWith("/accessors/0/count", 7), HasSubstr("sparse.indices"));
  EXPECT_THAT(RefusalWith("/accessors/0/count", 4e9), HasSubstr("accessors[0].count"));
}

TEST_F(GltfReader, UnrollsStripsAndFansOverSharedVertices) {
  const auto part = [&](int mode, const std::vector<uint8_t>& indices) {
    const size_t accessor = AddAccessor(indices, kUnsignedByte, "SCALAR", static_cast<int>(indices.size()));
    return Json{{"attributes", {{"POSITION", 0}}}, {"mode", mode}, {"indices", accessor}};
  };
  json_["meshes"][0]["primitives"] = {part(5, {1, 0, 5, 4, 7, 6, 3, 2, 1, 0}), part(6, {0, 2, 6, 4}),
                                      part(6, {1, 5, 7, 3}), part(1, {0, 1})};
  EXPECT_TRUE(HoldsTheBox(Glb()));
  EXPECT_EQ(SoupOf(Glb()).positions.size(), 8);
  EXPECT_THAT(MustRead(Glb()).scene.meshes.at(0).primitives.at(3).lines, ElementsAre(0, 1));
  json_["meshes"][0]["primitives"][3] = part(2, {0, 1, 5});
  EXPECT_THAT(MustRead(Glb()).scene.meshes.at(0).primitives.at(3).lines, ElementsAre(0, 1, 1, 5, 5, 0));
}

TEST_F(GltfReader, DecodesMeshopt) {
  const auto compress = [&](int view, const char* mode, int count, int stride, const std::vector<uint8_t>& packed) {
    Json compression = json_["bufferViews"][AddView(packed)];
    compression.update({{"mode", mode}, {"count", count}, {"byteStride", stride}});
    json_["bufferViews"][view] = {{"buffer", 1}, {"extensions", {{"EXT_meshopt_compression", compression}}}};
  };
  std::vector<uint8_t> vertices(1000), triangles(1000);
  vertices.resize(meshopt_encodeVertexBuffer(vertices.data(), vertices.size(), coordinates_.data(), 8, 12));
  triangles.resize(meshopt_encodeIndexBuffer(triangles.data(), triangles.size(), indices_.data(), 36));
  compress(0, "ATTRIBUTES", 8, 12, vertices);
  compress(1, "TRIANGLES", 36, 2, triangles);
  EXPECT_TRUE(HoldsTheBox(Glb()));
  EXPECT_THAT(RefusalWith("/bufferViews/0/extensions/EXT_meshopt_compression/count", 1e9), HasSubstr("cannot hold"));
}

TEST_F(GltfReader, DecodesDraco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(12);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const auto corner = [&](size_t i) { return &coordinates_[size_t{3} * indices_[i]]; };
  for (size_t i = 0; i < 36; i += 3) {
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(i / 3), corner(i), corner(i + 1), corner(i + 2));
  }
  draco::EncoderBuffer buffer;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
  const size_t view = AddView(*buffer.buffer());
  Primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view}, {"attributes", {{"POSITION", 0}}}};
  for (Json& accessor : json_["accessors"]) accessor.erase("bufferView");
  EXPECT_TRUE(HoldsTheBox(Glb()));
  EXPECT_THAT(RefusalWith("/bufferViews/2/byteLength", 20), HasSubstr("damaged"));
}

TEST_F(GltfReader, NamesThePlaceOfAFault) {
  EXPECT_EQ(RefusalWith("/nodes/0/mesh", 3), "chair has a fault at nodes[0].mesh: there is no meshes[3].");
  EXPECT_THAT(RefusalWith("/accessors/0/count", 1e12), HasSubstr("accessors[0]: its 1,000,000,000,000 elements"));
  EXPECT_THAT(RefusalWith("/accessors/0/count", 7), HasSubstr("indices: one names vertex 7"));
  EXPECT_THAT(RefusalWith("/accessors/0/count", "8"), HasSubstr("accessors[0].count"));
  EXPECT_THAT(RefusalWith("/bufferViews/1/byteOffset", 100), HasSubstr("bufferViews[1]"));
  EXPECT_THAT(RefusalWith("/nodes/0/children/0", 0), HasSubstr("its own ancestor"));
  EXPECT_THAT(RefusalWith("/nodes", Json::parse(R"([{"children": [1], "scale": [1e30, 1, 1]},
                                                    {"mesh": 0, "scale": [1e30, 1, 1]}])")),
              HasSubstr("node 1: its transform is not finite"));
  EXPECT_THAT(RefusalWith("/extensionsRequired/0", "OTHER_bend"), HasSubstr("needs the glTF extension OTHER_bend"));
  EXPECT_THAT(RefusalOf("{\n\"asset\": {}\n\"nodes\": []}"), HasSubstr("line 3"));
}

TEST_F(GltfReader, NamesTheFaultOfAClip) {
  json_["animations"] = Json::parse(R"([{"channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])");
  json_["animations"][0]["samplers"][0] = {{"input", AddAccessor<float>({0, 1}, kFloat, "SCALAR", 2)},
                                           {"output", AddAccessor(std::vector<float>(6, 1), kFloat, "VEC3", 2)}};
  const size_t backward = AddAccessor<float>({1, 0}, kFloat, "SCALAR", 2);
  EXPECT_EQ(RefusalOf(Glb()), "accepted");
  EXPECT_THAT(RefusalWith("/animations/0/samplers/0/input", backward), HasSubstr("input: time runs backward at key 1"));
  EXPECT_THAT(RefusalWith("/animations/0/samplers/0/interpolation", "CUBICSPLINE"), HasSubstr("its keys need 18"));
  EXPECT_THAT(RefusalWith("/animations/0/channels/0/target/path", "rotation"), HasSubstr("4 numbers an element"));
}

TEST_F(GltfReader, RefusesWhatWouldOutgrowItsLimits) {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_EQ(ReadModel({.bytes = R"({"asset": {"version": "2.0"}, "extras": )" + deep + "}"}).status().code(),
            absl::StatusCode::kResourceExhausted);
  json_["extras"] = "\\\"" + deep;
  EXPECT_TRUE(HoldsTheBox(Glb()));

  // A thousand meshes name one accessor that has no data.
  json_["accessors"][0] = {{"componentType", kFloat}, {"type", "VEC3"}, {"count", 200'000}};
  json_["meshes"] = std::vector(1000, json_["meshes"][0]);
  EXPECT_THAT(RefusalOf(Glb()), HasSubstr("would unpack to more than"));
}

TEST_F(GltfReader, MendsTheContainer) {
  EXPECT_TRUE(HoldsTheBox(Glb() + "bytes that some server appended"));

  json_["nodes"][0]["name"] = "caf?";
  std::string text = Replaced(json_.dump(), "caf?", "caf\xE9");
  EXPECT_EQ(MustRead(*JoinGlb(text, data_)).scene.nodes.at(0).name, "caf\uFFFD");

  // The JSON chunk's size leaves out its padding, which is zeros, and the file's length leaves out its header.
  text.append((5 - text.size() % 4) % 4, ' ');
  std::string bytes = *JoinGlb(text, data_), sizes;
  Store(static_cast<uint32_t>(bytes.size() - 12), sizes);
  Store(static_cast<uint32_t>(text.size()), sizes);
  bytes.replace(8, 8, sizes).replace(20 + text.size(), 3, 3, '\0');
  EXPECT_TRUE(HoldsTheBox(bytes));
}

TEST_F(GltfReader, CallsEveryCutFileTruncated) {
  for (const std::string& bytes : {Glb(), json_.dump(2)}) {
    for (size_t size = 4; size < bytes.size(); ++size) {
      ASSERT_THAT(RefusalOf(bytes.substr(0, size)), HasSubstr("truncated")) << size;
    }
  }
}

}  // namespace
}  // namespace vix
