#include "tests/worker/formats/exported.h"
#include "tests/worker/formats/reading.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(StlReader, ReadsBinaryWhateverItsHeaderSays) {
  std::string bytes = ExportedByAssimp(BoxTriangles(), "stlb");
  EXPECT_TRUE(HoldsTheBox(bytes.replace(0, 10, "solid box\n")));
  EXPECT_TRUE(HoldsTheBox(bytes + "\r\n"));
  EXPECT_THAT(RefusalOf(bytes.substr(0, bytes.size() - 60)), HasSubstr("promises 12 triangles and it holds 10"));
  EXPECT_THAT(RefusalOf(bytes.replace(80, 4, 4, '\xFF')), HasSubstr("promises 4,294,967,295 triangles"));
  EXPECT_TRUE(HoldsTheBox(bytes.replace(80, 4, 4, '\0')));
  EXPECT_THAT(MustRead(bytes.replace(80, 1, "\x05")).warnings, ElementsAre(HasSubstr("after the 5 triangles")));
}

TEST(StlReader, ReadsEachSolidOfATextAsAMesh) {
  const std::string text = ExportedByAssimp(BoxTriangles(), "stl");
  EXPECT_TRUE(HoldsTheBox(Replaced(text, "vertex", "VERTEX")));
  EXPECT_EQ(MustRead(text + "\n" + text).scene.meshes.size(), 2);
  EXPECT_THAT(RefusalOf(text.substr(0, text.rfind("endsolid"))), HasSubstr("truncated"));
}

TEST(StlReader, NamesTheLineOfAFault) {
  EXPECT_THAT(RefusalOf("solid\nfacet normal nan nan nan\nouter loop\nvertex 0 0 0\nendloop\nendfacet\nendsolid\n"),
              HasSubstr("line 6: the facet has 1 vertex"));
}

TEST(StlReader, ReadsColoursByTheConventionThatTheHeaderMarks) {
  const auto read = [](std::string_view header, std::string_view spare) {
    std::string bytes = ExportedByAssimp(BoxTriangles(), "stlb");
    for (size_t at = 84 + 48; at < bytes.size(); at += 50)
      bytes.replace(at, 2, at == 84 + 48 ? spare : std::string_view("\0\0", 2));
    return MustRead(bytes.replace(0, header.size(), header)).scene;
  };
  const auto first_colour = [](const Scene& scene) {
    const std::vector<float>& values = scene.meshes.at(0).vertex_sets.at(0).attributes.at(0).values;
    return std::vector(values.begin(), values.begin() + 3);
  };
  EXPECT_THAT(first_colour(read("", "\x1F\x80")), ElementsAre(0, 0, 1));
  EXPECT_THAT(first_colour(read("COLOR=\xFF\xFF\xFF\xFF", {"\x1F\0", 2})), ElementsAre(1, 0, 0));
  EXPECT_THAT(read("", "  ").meshes.at(0).vertex_sets.at(0).attributes, testing::IsEmpty());
  EXPECT_THAT(read({"COLOR=\0\xFF\0\xFF", 10}, {"\0\0", 2}).materials.at(0).base_colour,
              ElementsAre(0, testing::DoubleNear(1, 1e-9), 0, 1));
}

}  // namespace
}  // namespace vix
