#include "worker/formats/read_curves.h"

#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using Curves = std::vector<Polyline>;

constexpr Vec3 kA{0, 0, 0}, kB{1, 0, 0}, kC{1, 2.5, 0};

absl::StatusOr<Curves> Read(const std::string& text) { return ReadCurves("eyes", text); }
absl::StatusOr<Curves> ReadCurve(const std::string& keys) {
  return Read(R"({"vxspline": 1, "curves": [{)" + keys + "}]}");
}

TEST(ReadCurves, ReadsOpenClosedAndSmoothSplines) {
  const std::string points = R"("points": [[0, 0, 0], [1, 0, 0], [1, 0, 0], [1, 2.5, 0]])";
  EXPECT_EQ(ReadCurve(points).value(), (Curves{{kA, kB, kC}}));
  EXPECT_EQ(ReadCurve(points + R"(, "name": "é"}, {"closed": true, )" + points).value(),
            (Curves{{kA, kB, kC}, {kA, kB, kC, kA}}));
  EXPECT_EQ(ReadCurve(points + R"(, "smooth": true)").value(), Curves{SmoothThrough({kA, kB, kC})});
  EXPECT_EQ(ReadCurve(R"("closed": true, "points": [[0, 0, 0], [1, 0, 0], [1, 2.5, 0], [0, 0, 0]])").value(),
            (Curves{{kA, kB, kC, kA}}));
}

TEST(ReadCurves, JoinsAnObjsLinesAndIgnoresItsFaces) {
  const std::string vertices = "\xEF\xBB\xBFo curve\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 2.5 0\r\n";
  for (const char* lines : {"l 1 2 3", "l 3 2\nl 1 2\nf 1 2 3\n", "l -3/1 \\\n -2/1 -1/1 # Jaw.\n"}) {
    EXPECT_EQ(Read(vertices + lines).value(), (Curves{{kA, kB, kC}})) << lines;
  }
}

TEST(ReadCurves, NamesThePlaceAndCauseOfAFault) {
  const auto refused = [](const char* text) { return Fails(kInvalidArgument, text); };
  EXPECT_THAT(Read(""), refused("eyes is empty"));
  EXPECT_THAT(Read("{\"vxspline\": 1,\n\"curves\": [,]}"), refused("eyes has a fault at line 2"));
  EXPECT_THAT(Read(R"({"curves": []})"), refused(R"(lacks "vxspline": 1)"));
  EXPECT_THAT(Read(R"({"vxspline": 1, "curves": []})"), refused("at curves: it should list 1"));
  EXPECT_THAT(Read(R"({"vxspline": 1, "units": "mm"})"), refused("at its top level: the key 'units'"));
  EXPECT_THAT(ReadCurve(R"("close": true)"), refused("at curves[0]: the key 'close' is not one of name, points"));
  EXPECT_THAT(ReadCurve(R"("points": [[0, 0, 0], [1, 0]])"), refused("curves[0].points[1]: it should have 3"));
  EXPECT_THAT(ReadCurve(R"("points": [[0, 0, 0], [1, "0", 0]])"), refused("points[1][1]: it should be a finite"));
  EXPECT_THAT(ReadCurve(R"("points": [[1, 1, 1], [1, 1, 1]])"), refused("2 different points"));
  EXPECT_THAT(ReadCurve(R"("points": [[0, 0, 0], [1, 0, 0]], "closed": true)"), refused("3 different points"));
  EXPECT_THAT(Read("v 0 0 0\nv 1 0 0\nl 1 3\n"), refused("line 3: the line names vertex 3"));
  EXPECT_THAT(Read("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), refused("has no lines"));
}

TEST(ReadCurves, RefusesOtherFormatsNewerVersionsAndWhatIsPastItsLimits) {
  EXPECT_THAT(Read("ply\nformat ascii 1.0\n"), Fails(kUnimplemented, "neither a .vxspline"));
  EXPECT_THAT(Read(R"({"vxspline": 2, "surfaces": []})"), Fails(kUnimplemented, "version 2"));
  EXPECT_THAT(Read(std::string((16 << 20) + 1, ' ')), Fails(kResourceExhausted, "16 MiB"));
  std::string zigzag = "v 0 0 0\nv 1 0 0\nl 1";
  for (int i = 0; i < 50'000; ++i) zigzag += " 2 1";
  EXPECT_THAT(Read(zigzag), IsOk());
  EXPECT_THAT(Read(zigzag + " 2"), Fails(kResourceExhausted, "100,001 segments, and the limit is 100,000"));
}

}  // namespace
}  // namespace vix
