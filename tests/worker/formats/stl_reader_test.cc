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

}  // namespace
}  // namespace vix
