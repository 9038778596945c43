#include "absl/strings/str_join.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/binary.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/ply/ply_writer.h"
#include "worker/formats/scan.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

constexpr std::string_view kSquare = R"(ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
property float density
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 0 0 0.5
2 0 0 0 255 0 1
2 2 0 0 0 255 nan
0 2 0 128 128 128 2
4 0 1 2 3
)";

TEST(PlyReader, ReadsColoursAndCustomProperties) {
  const Scene scene = MustRead(Replaced(kSquare, "\n", "\r\n")).scene;
  EXPECT_EQ(Flatten(scene).soup.Area(), 4);
  const std::vector<Attribute>& attributes = scene.meshes.at(0).vertex_sets.at(0).attributes;
  ASSERT_EQ(attributes.size(), 2);
  EXPECT_EQ(attributes[0].name, kColours);
  EXPECT_THAT(attributes[0].values.back(), FloatNear(0.2159, 1e-4));
  EXPECT_EQ(attributes[1].name, "_density");
  EXPECT_THAT(attributes[1].values, ElementsAre(0.5, 1, testing::IsNan(), 2));
}

TEST(PlyReader, ReadsBigEndianDoublesPastAnUnknownElement) {
  std::string bytes =
      "ply\nformat binary_big_endian 1.0\nelement camera 1\nproperty list uchar uchar lens\nelement vertex 8\n"
      "property double x\nproperty double y\nproperty double z\n"
      "element face 6\nproperty list uint16 uint32 vertex_index\nend_header\n\x02..";
  const auto put = [&](auto value) {
    Store(value, bytes);
    std::reverse(bytes.end() - sizeof(value), bytes.end());
  };
  const QuadMesh box = BoxQuads();
  for (const Vec3& position : box.positions) {
    for (int axis = 0; axis < 3; ++axis) put(position[axis]);
  }
  for (const auto& face : box.faces) {
    put(uint16_t{4});
    for (const int vertex : face) put(vertex);
  }
  EXPECT_TRUE(HoldsTheBox(bytes));
}

TEST(PlyReader, KeepsAFirstByteThatIsANewline) {
  TriangleMesh box = BoxTriangles();
  box.positions[0].x = std::bit_cast<float>(0x3F80000A);
  EXPECT_EQ(SoupOf(WritePly(box)).positions, box.positions);
}

TEST(PlyReader, UnrollsStripsAllFacingOneWay) {
  const TriangleMesh soup = SoupOf(Replaced(Replaced(kSquare, "face", "tristrips"), "4 0 1 2 3", "8 0 1 3 2 -1 0 1 2"));
  ASSERT_EQ(soup.faces.size(), 3);
  for (int face = 0; face < 3; ++face) EXPECT_EQ(soup.AreaVector(face).z, 2);
}

TEST(PlyReader, CallsEveryCutFileTruncated) {
  const std::string bytes = WritePly(BoxTriangles());
  for (size_t size = bytes.find("element"); size < bytes.size(); ++size) {
    EXPECT_THAT(RefusalOf(bytes.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST(PlyReader, NamesThePlaceOfAFault) {
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "vertex 4", "vertex 4000000000000")),
              HasSubstr("promises 4,000,000,000,000"));
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "4 0 1 2 3", "4 0 1 2 4")), HasSubstr("line 18: the face names vertex 4"));
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "4 0 1 2 3", "2000000000 0 1 2")), HasSubstr("line 18"));
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "2 0 0 0 255", "2 0 0 255")), HasSubstr("line 15: a number is missing"));
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "2 0 0 0 255", "nan 0 0 0 255")), HasSubstr("line 15"));
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "float y", "real y")), HasSubstr("line 5: 'real' is not a PLY type"));
  EXPECT_THAT(RefusalOf(Replaced(kSquare, "face 1", "face 0")), HasSubstr("4 points and no faces"));
}

TEST(PlyReader, WarnsOfRecordsThatTheHeaderDoesNotCount) {
  EXPECT_THAT(MustRead(std::string(kSquare) + "3 0 1 2\n").warnings, ElementsAre(HasSubstr("left out")));
}

TEST(PlyReader, ReadsTexturesFaceColoursNormalsAndEdges) {
  const std::string text = R"(ply
format ascii 1.0
comment TextureFile .\wood grain.png
comment TextureFile iron.png
element vertex 3
property float x
property float y
property float z
property float nx
property float ny
property float nz
element face 2
property list uchar int vertex_indices
property list uchar float texcoord
property int texnumber
property ushort red
property ushort green
property ushort blue
property ushort alpha
property int flags
element edge 1
property int vertex1
property int vertex2
end_header
0 0 0 2 0 0
1 0 0 0 1 0
0 1 0 nan nan nan
3 0 1 2 6 0 0 1 0 0 0.25 1 65535 0 0 0 7
3 1 2 0 0 0 0 65535 0 65535 7
2 0
)";
  EXPECT_THAT(ScanReferences({.bytes = text}), ElementsAre("iron.png", "wood grain.png"));
  const std::string png = *EncodePng(Raster::Filled(1, 1));
  const auto [scene, warnings] = MustRead({.bytes = text, .referenced = {{"iron.png", png}}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("wood grain.png is missing"), HasSubstr("each face's 'flags'")));
  const Mesh& mesh = scene.meshes.at(0);
  EXPECT_THAT(FindAttribute(mesh.vertex_sets.at(0).attributes, kNormals)->values,
              ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1));
  const Primitive& iron = mesh.primitives.at(1);
  EXPECT_EQ(scene.images.at(scene.textures.at(scene.materials.at(iron.material).base_colour_map.texture).image).bytes,
            png);
  EXPECT_THAT(iron.corner_attributes.at(0).values, ElementsAre(0, 1, 1, 1, 0, 0.75));
  EXPECT_THAT(iron.corner_attributes.at(1).values, ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
  EXPECT_THAT(mesh.primitives.at(2).lines, ElementsAre(2, 0));
}

TEST(PlyReader, JoinsThePiecesOfALongFileInOrder) {
  constexpr int kCount = 70000;
  TriangleMesh mesh;
  std::string vertices, faces;
  for (int i = 0; i < kCount; ++i) {
    mesh.positions.push_back({1.0 * i, 0, 1});
    mesh.faces.push_back({i, (i + 1) % kCount, kCount - 1 - i});
    absl::StrAppend(&vertices, i, " 0 1\n");
    absl::StrAppend(&faces, "3 ", absl::StrJoin(mesh.faces.back(), " "), "\n");
  }
  const std::string text =
      "ply\nformat ascii 1.0\nelement vertex 70000\nproperty int x\nproperty int y\nproperty int z\n"
      "element face 70000\nproperty list uchar int vertex_index\nend_header\n" +
      vertices + faces;
  for (const std::string& bytes : {text, WritePly(mesh)}) {
    const TriangleMesh soup = SoupOf(bytes);
    EXPECT_TRUE(soup.positions == mesh.positions && soup.faces == mesh.faces);
  }
  EXPECT_THAT(RefusalOf(Replaced(text, "\n3 69000 ", "\n3 x ")), HasSubstr("line 139010: 'x' is not a number"));
}

}  // namespace
}  // namespace vix
