#include <bit>

#include "absl/strings/str_format.h"
#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/scan.h"
#include "worker/formats/text_cursor.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Vertices() {
  return "v 0.5 1 1\nv 0.5 1 5\nv 0.5 4 1\nv 0.5 4 5\nv 2.5 1 1\nv 2.5 1 5\nv 2.5 4 1\nv 2.5 4 5\n";
}
std::string Faces() { return "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"; }
std::string Box() { return Vertices() + Faces(); }

// Of ASCII text.
std::string Utf16(std::string_view text, std::endian order) {
  std::string bytes = order == std::endian::little ? "\xFF\xFE" : "\xFE\xFF";
  for (const char c : text) bytes += order == std::endian::little ? std::string{c, 0} : std::string{0, c};
  return bytes;
}

// The normal at each corner of the first primitive, wherever the reader put it.
std::vector<Vec3> CornerNormals(const std::string& text) {
  const Mesh mesh = MustRead(text).scene.meshes.at(0);
  const Attribute* own = FindAttribute(mesh.primitives.at(0).corner_attributes, kNormals);
  const Attribute* normals = own != nullptr ? own : FindAttribute(mesh.vertex_sets.at(0).attributes, kNormals);
  std::vector<Vec3> found;
  for (const int vertex : mesh.primitives[0].faces.Corners()) {
    if (normals == nullptr) break;
    const float* values = &normals->values.at(3 * (own != nullptr ? found.size() : vertex));
    found.push_back({values[0], values[1], values[2]});
  }
  return found;
}

// Several of the stretches that are parsed apart, with indices that reach back across their borders.
std::string LongStrip(int quads) {
  std::string text = "v 0 0 0\nv 0 1 0\n";
  for (int i = 1; i <= quads; ++i) absl::StrAppendFormat(&text, "v %d 0 0\nv %d 1 \\\n 0\nf -4 -2 \\\n -1 -3\n", i, i);
  return text;
}

TEST(ObjReader, ReadsTheSameBoxHoweverItIsSaved) {
  for (const std::string& text : {
           Box(),
           "\xEF\xBB\xBF" + Box(),
           Replaced(Box(), "\n", "\r\n"),
           Replaced(Box(), "\n", "\r"),
           Replaced(Box(), " ", " \t "),
           Replaced(Box(), ".", ","),
           Replaced(Box(), "2.5", "+25E-1"),
           Replaced(Box(), "\n", " # a remark\n\n"),
           Replaced(Box(), " 4 ", " \\\n4 "),
           Replaced(Box(), "f 1 2 4 3", "f -8//1 -7//1 -5//1 -6//1"),
           Box().substr(0, Box().size() - 1),
           "# C:\\models\\\n" + Box(),
           Faces() + Vertices(),
           Replaced(Replaced(Box(), "v", "V"), "f", "F"),
           Utf16(Box(), std::endian::little),
           Utf16(Box(), std::endian::big),
       }) {
    EXPECT_TRUE(HoldsTheBox(text)) << text;
    EXPECT_THAT(MustRead(text).warnings, IsEmpty()) << text;
  }
}

TEST(ObjReader, NamesTheLineOfAFault) {
  EXPECT_EQ(RefusalOf(Box() + "f 1 2 9\n"),
            "chair has a fault at line 15: the face names vertex 9, and they run from 1 to 8.");
  EXPECT_THAT(RefusalOf(Box() + "f 1 2 0\n"), HasSubstr("line 15"));
  EXPECT_THAT(RefusalOf(Box() + "f 1 2 -9\n"), HasSubstr("line 15"));
  EXPECT_THAT(RefusalOf(Box() + "vt 0 0\nf 1/1 2/1 3/2\n"), HasSubstr("line 16: the face names texture coordinate 2"));
  EXPECT_THAT(RefusalOf(Replaced(Box(), "v 2.5 1 1", "v nan 1 1")), HasSubstr("line 5: 'nan' is not a finite number"));
  EXPECT_THAT(RefusalOf(Replaced(Box(), "v 2.5 1 1", "v 1,234.5 1 1")), HasSubstr("line 5"));
  EXPECT_THAT(RefusalOf(Replaced(Box(), "v 2.5 1 1", "v2.5 1 1")), HasSubstr("line 5"));
  EXPECT_THAT(RefusalOf(Box() + "f 1 2"), HasSubstr("is truncated: it ends in line 15"));
  EXPECT_THAT(RefusalOf(Vertices()), HasSubstr("has 8 points and no faces: it is a point cloud"));
}

TEST(ObjReader, SaysWhatItLeavesOut) {
  EXPECT_THAT(
      MustRead(Box() + "vt -1.#IND00 0\ncstype bezier\n").warnings,
      ElementsAre(HasSubstr("'cstype' at line 16"), HasSubstr("not finite were set to 0; the first is at line 15")));
}

TEST(ObjReader, ReadsALongFileAlikeOnAnyNumberOfThreads) {
  constexpr int kQuads = 60000;
  const std::string text = LongStrip(kQuads);
  TriangleMesh one, many;
  WithThreads(1, [&] { one = SoupOf(text); });
  WithThreads(7, [&] { many = SoupOf(text); });
  EXPECT_EQ(one.Area(), kQuads);
  EXPECT_TRUE(one.faces == many.faces && one.positions == many.positions);
  for (const char* line_end : {"\n", "\r", "\r\n"}) {
    EXPECT_THAT(RefusalOf(Replaced(text + "v x\nv y\n", "\n", line_end)),
                HasSubstr("line " + std::to_string(5 * kQuads + 3) + ":"));
  }
}

TEST(ObjReader, MakesColoursLinearFromEitherRange) {
  for (const char* colour : {" 0.8 0.4 0.2\n", " 204 102 51\n"}) {
    const Scene scene = MustRead(Replaced(Vertices(), "\n", colour) + Faces()).scene;
    const Attribute* colours = FindAttribute(scene.meshes.at(0).vertex_sets.at(0).attributes, kColours);
    ASSERT_NE(colours, nullptr);
    EXPECT_THAT(std::vector(colours->values.end() - 3, colours->values.end()),
                ElementsAre(FloatNear(0.6038, 1e-4), FloatNear(0.1329, 1e-4), FloatNear(0.0331, 1e-4)));
  }
}

TEST(ObjReader, KeepsCoordinatesForEachCornerWithVDown) {
  const Scene scene = MustRead(Vertices() + "vt 0 0\nvt 1 0.25\nf 1/2 2/1 3/2/1\nf 1/1 2 4/1\n").scene;
  EXPECT_THAT(scene.meshes.at(0).primitives.at(0).corner_attributes.at(0).values,
              ElementsAre(1, 0.75, 0, 1, 1, 0.75, 0, 1, 0, 1, 0, 1));
}

TEST(ObjReader, MakesMeshesOfObjectsAndOfGroupsThatShareNoVertex) {
  const auto names = [](const std::string& faces) {
    std::vector<std::string> found;
    for (const Mesh& mesh : MustRead(Vertices() + faces).scene.meshes) found.push_back(mesh.name);
    return found;
  };
  EXPECT_THAT(names("o left arm\nf 1 2 3\ng x\nf 1 2 4\no leg\nf 1 6 7\n"), ElementsAre("left arm", "leg"));
  EXPECT_THAT(names("g arm\nf 1 2 3\ng leg\nf 5 6 7\n"), ElementsAre("arm", "leg"));
  EXPECT_THAT(names("g arm\nf 1 2 3\ng leg\nf 3 6 7\n"), ElementsAre(""));
  EXPECT_THAT(names("o caf\xE9\nf 1 2 3\n"), ElementsAre("café"));
}

TEST(ObjReader, FindsItsLibrariesAndWarnsOfAMissingOne) {
  const std::string text = "mtllib my paints.mtl sub\\gone.MTL\n# mtllib no.mtl\nusemtl red paint\n" + Box();
  EXPECT_THAT(ScanReferences({.bytes = text}), ElementsAre("my paints.mtl", "sub/gone.MTL"));
  const LoadedModel model =
      MustRead({.bytes = text, .referenced = {{"my paints.mtl", "newmtl red paint\nKd 1 0,5 0\n"}}});
  EXPECT_EQ(model.scene.materials.at(0).name, "red paint");
  EXPECT_THAT(model.scene.materials.at(0).base_colour, ElementsAre(1, 0.5, 0, 1));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("sub/gone.MTL")));
}

TEST(ObjReader, KeepsNormalsAndMakesThoseThatAreMissing) {
  // A ridge along y, between a face that looks along z and one that looks along x.
  const std::string ridge = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\n";
  const Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, between{std::sqrt(0.5F), 0, std::sqrt(0.5F)};
  EXPECT_THAT(CornerNormals(ridge + "f 1 2 3\nf 2 1 4\n"), IsEmpty());
  EXPECT_THAT(CornerNormals(ridge + "s 1\nf 1 2 3\nf 2 1 4\n"), ElementsAre(between, between, z, between, between, x));
  EXPECT_THAT(CornerNormals(ridge + "s 1\nf 1 2 3\ns 2\nf 2 1 4\n"), ElementsAre(z, z, z, x, x, x));
  EXPECT_THAT(CornerNormals(ridge + "vn 0 7 0\nvn nan 0 0\nf 1//1 2//1 3//2\nf 2 1 4\n"),
              ElementsAre(y, y, z, x, x, x));
  EXPECT_THAT(CornerNormals(ridge + "vn 0 0 0\nf 1//1 2//1 3//1\n"), IsEmpty());
  EXPECT_THAT(RefusalOf(ridge + "vn 0 0 1\nf 1//1 2//1 3//2\n"), HasSubstr("line 6: the face names normal 2"));
}

TEST(ObjReader, KeepsLinesAndPointsWithTheirObjects) {
  const Scene scene = MustRead(Box() + "o wire\nl 6 7 8\np 8\n").scene;
  const Mesh& wire = scene.meshes.at(1);
  EXPECT_EQ(wire.vertex_sets.at(0).positions.at(2), (Vec3{2.5, 4, 5}));
  EXPECT_THAT(wire.primitives.at(0).lines, ElementsAre(0, 1, 1, 2));
  EXPECT_THAT(wire.primitives.at(1).points, ElementsAre(2));
  EXPECT_EQ(RefusalOf(Vertices() + "l 1 2\n"), "accepted");
  EXPECT_THAT(RefusalOf(Vertices() + "p 1 2\n"), HasSubstr("point cloud"));
}

TEST(ObjReader, ReadsZBrushPolypaint) {
  const Scene scene = MustRead("v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff0000ff00ff00\n#MRGB 000000ff\nf 1 2 3\n").scene;
  EXPECT_THAT(scene.meshes.at(0).vertex_sets.at(0).attributes.at(0).values, ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1));
}

TEST(TextCursor, TakesTheSameNumbersAsTheCLibrary) {
  Random random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const std::string word =
        absl::StrFormat("%.*f", random.Below(19), std::ldexp(random.Uniform(-1, 1), random.Below(70) - 20));
    TextCursor cursor(word);
    cursor.NextLine();
    double number = 0;
    ASSERT_TRUE(cursor.TakeNumber(number));
    ASSERT_EQ(std::bit_cast<uint64_t>(number), std::bit_cast<uint64_t>(std::strtod(word.c_str(), nullptr))) << word;
  }
}

}  // namespace
}  // namespace vix
