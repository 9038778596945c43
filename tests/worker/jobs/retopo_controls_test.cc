// Each control, from the bytes of a file to the bytes of the result.
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "kernel/base/portable_math.h"
#include "proto/settings/complete.h"
#include "proto/settings/json.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/obj/obj_statements.h"
#include "worker/jobs/retopo.h"
#include "worker/jobs/retopo_stages.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kRings = 16, kSectors = 32;

// A unit ball about the z axis. It is white where x > 0, and its one UV seam runs from pole to pole through +x.
std::string Ball() {
  std::string obj;
  for (int ring = 0; ring <= kRings; ++ring) {
    for (int sector = 0; sector <= kSectors; ++sector) {
      const double down = kPi * ring / kRings, round = 2 * kPi * sector / kSectors, x = Sin(down) * Cos(round);
      absl::StrAppendFormat(&obj, "v %1$f %2$f %3$f %4$d %4$d %4$d\nvt %5$f %6$f\n", x, Sin(down) * Sin(round),
                            Cos(down), x > 0.01 ? 1 : 0, 1.0 * sector / kSectors, 1.0 * ring / kRings);
      if (ring == 0 || sector == 0) continue;
      absl::StrAppendFormat(&obj, "f %1$d/%1$d %2$d/%2$d %3$d/%3$d %4$d/%4$d\n", -2, -1, -kSectors - 2, -kSectors - 3);
    }
  }
  return obj;
}

class RetopoControls : public testing::Test {
 protected:
  absl::StatusOr<JobResult> Try(const Json& given) {
    v1::RetopoSettings settings;
    settings.mutable_remesh()->set_quads(400);
    settings.set_unwrap(v1::UNWRAP_MODE_NEVER);
    EXPECT_THAT(SettingsFromJson(given, settings), IsOk());
    EXPECT_THAT(CompleteSettings(settings), IsOk());
    Progress progress;
    return RunRetopo(
        settings, {.source = {"ball", source_}, .setting_files = {guides_.begin(), guides_.end()}, .formats = formats_},
        progress);
  }

  void Run(const Json& given) {
    result_ = Try(given).value();
    report_ = Json::parse(result_.report_json);
    mesh_ = MustRead(result_.artefacts[0].bytes).scene.meshes.at(0);
  }

  const std::vector<Vec3>& Positions() const { return mesh_.vertex_sets[0].positions; }

  std::vector<Segment> Edges() const {
    const Polygons& quads = mesh_.primitives[0].faces;
    std::vector<Segment> edges;
    for (int quad = 0; quad < quads.Count(); ++quad) {
      for (int i = 0; i < 4; ++i) {
        const int from = quads[quad][i], to = quads[quad][(i + 1) % 4];
        if (from < to) edges.push_back({Positions()[from], Positions()[to]});
      }
    }
    return edges;
  }

  std::string source_ = Ball();
  std::map<std::string, std::string> guides_;
  std::vector<std::string> formats_ = {"obj"};
  JobResult result_;
  Json report_;
  Mesh mesh_;
};

TEST_F(RetopoControls, EdgesRunAlongAUvSeam) {
  Run({{"keep_uv_seams", true}});
  EXPECT_EQ(report_["uv_seam_edges"], kRings);
  const auto on_seam = [](const Vec3& p) { return std::abs(p.y) < 1e-3 && p.x > -1e-3; };
  double length = 0;
  for (const auto& [from, to] : Edges()) length += on_seam(from) && on_seam(to) ? Distance(from, to) : 0;
  EXPECT_NEAR(length, kPi, 0.2);
}

TEST_F(RetopoControls, KeepingTheSeamsOfASourceWithNoneWarns) {
  source_ = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
  Run({{"keep_uv_seams", true}});
  EXPECT_THAT(result_.warnings, Contains(HasSubstr("has no texture coordinates")));
}

TEST_F(RetopoControls, AMaskSharesOutTheQuadsByItsRatio) {
  for (const double ratio : {4.0, 0.25}) {
    Run({{"density_mask", "colour"}, {"density_ratio", ratio}, {"quads", 1000}});
    const auto count = [&](int side) {
      return static_cast<double>(std::ranges::count_if(Positions(), [&](const Vec3& p) { return side * p.x > 0.3; }));
    };
    EXPECT_NEAR(count(1) / count(-1) / ratio, 1, 0.35) << ratio;
  }
  EXPECT_EQ(report_["density_mask"]["attribute"], "COLOR_0");
  EXPECT_THAT(Try({{"density_mask", "weight"}}), Fails(absl::StatusCode::kInvalidArgument, "ball: --density-mask"));
}

TEST_F(RetopoControls, SymmetryAboutAnAxisIsExactInEveryFormat) {
  formats_ = {"glb", "gltf", "obj"};
  Run({{"symmetry", "y"}});
  EXPECT_EQ(report_["symmetry"]["exact"], true);
  for (const Artefact& artefact : result_.artefacts) {
    const std::vector<Vec3> read = SoupOf(artefact.bytes).positions;
    EXPECT_EQ(read.size(), report_["quads"].get<int>() + 2) << "The halves should share their seam.";
    for (const Vec3& p : read) ASSERT_EQ(std::ranges::count(read, Vec3{p.x, -p.y, p.z}), 1) << artefact.name;
  }
}

TEST_F(RetopoControls, AnotherPlaneIsRoundedAndALopsidedSourceGetsAWarning) {
  Run({{"symmetry", "2,0,0,-0.5"}});
  EXPECT_EQ(report_["symmetry"]["exact"], false);
  EXPECT_GT(report_["symmetry"]["asymmetry_percent"], 1);
  EXPECT_THAT(result_.warnings, Contains(HasSubstr("far from symmetric")));
  const auto [least, most] = std::ranges::minmax(Positions(), {}, &Vec3::x);
  EXPECT_NEAR(least.x + most.x, 0.5, 1e-9);
}

TEST_F(RetopoControls, APlaneThatMissesTheModelIsRefusedWithOneThatWouldDo) {
  source_ = "v 4 0 0\nv 6 0 0\nv 6 1 0\nv 4 1 0\nf 1 2 3 4\n";
  EXPECT_THAT(Try({{"symmetry", "x"}}), Fails(absl::StatusCode::kInvalidArgument, "use --symmetry 1,0,0,-5."));
  EXPECT_THAT(Try({{"symmetry", "1,0,0,-5"}}), IsOk());
}

TEST_F(RetopoControls, EdgesFollowAGuideAndOneThatMissesIsReported) {
  guides_["belt"] = R"({"vxspline": 1, "curves": [{"closed": true, "smooth": true,
      "points": [[1, 0, 0], [0, 0.8, 0.6], [-1, 0, 0], [0, -0.8, -0.6]]}]})";
  guides_["far"] = "v 9 9 9\nv 9 9 10\nl 1 2\n";
  Run({{"guide", {"belt:2", "far"}}});

  const Vec3 axis{0, -0.6, 0.8};
  double sum = 0, count = 0;
  for (const auto& [from, to] : Edges()) {
    if (std::abs(Dot(Lerp(from, to, 0.5), axis)) > 0.15) continue;
    const double angle = std::abs(90 - Degrees(Angle(to - from, axis)));
    sum += std::min(angle, 90 - angle);
    ++count;
  }
  EXPECT_LT(sum / count, 10);
  EXPECT_EQ(report_["guides"][0]["strength"], 2);
  EXPECT_EQ(report_["guides"][0]["reached_percent"], 100);
  EXPECT_EQ(report_["guides"][1]["angle"], nullptr);
  EXPECT_THAT(result_.warnings, Contains(HasSubstr("far had no effect")));
}

TEST_F(RetopoControls, APreviewIsMarkedEverywhere) {
  Run({{"preview", true}});
  EXPECT_EQ(report_["preview"], true);
  EXPECT_THAT(result_.summary, testing::StartsWith("Preview: "));
  EXPECT_THAT(result_.warnings, Contains(HasSubstr("preview")));
}

TEST_F(RetopoControls, ADumpDrawsEveryStageUnderFixedNamesAndChangesNoResult) {
  Run({{"keep_uv_seams", true}});
  const std::string undumped = result_.artefacts[0].bytes;
  Run({{"keep_uv_seams", true}, {"dump_stages", true}});
  EXPECT_EQ(result_.artefacts[0].bytes, undumped);
  EXPECT_EQ(SoupOf(result_.artefacts.back().bytes).Area(), SoupOf(undumped).Area());

  const std::vector<Artefact> blank = StageFiles({}, {});
  ASSERT_EQ(result_.artefacts.size(), 1 + blank.size()) << "A stage that is not listed would go stale.";
  for (size_t i = 0; i + 1 < blank.size(); ++i) {
    const Artefact& stage = result_.artefacts[1 + i];
    EXPECT_EQ(stage.name, blank[i].name);
    const ObjStatements file = ParseObj(stage.bytes).value();
    EXPECT_THAT(file.warnings, IsEmpty());
    EXPECT_EQ(file.colours.size(), 4 * file.positions.size()) << stage.name;
    EXPECT_GT(file.stretches[0].faces.Count() + file.stretches[0].lines.size(), 0) << stage.name;
  }
}

}  // namespace
}  // namespace vix
