// The real job, through the real programs.
#include "absl/strings/str_split.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::HasSubstr;

class Retopo : public Service {
 protected:
  Retopo() { programs_ = VIX_PROGRAMS; }
};

// The numbers of corners that the faces of an OBJ have.
std::multiset<size_t> FaceSizes(const std::string& obj) {
  std::multiset<size_t> sizes;
  for (const absl::string_view line : absl::StrSplit(obj, '\n')) {
    const Words words = absl::StrSplit(line, ' ', absl::SkipEmpty());
    if (!words.empty() && words[0] == "f") sizes.insert(words.size() - 1);
  }
  return sizes;
}

TEST_F(Retopo, GivesQuadsAndTheSameBytesOnAnyNumberOfThreads) {
  ASSERT_EQ(Start("vixsample", {"in.ply", "--triangles", "4000", "--seed", "1"}).Wait().exit_code(), 0);
  std::set<std::string> results;
  for (const char* threads : {"1", "2", "7"}) {
    const Finished run = Submit("in.ply", {"-o", "out/a.obj", "--thumbnail", "out/a.png", "--quads", "400", "--threads",
                                           threads, "--no-cache"});
    ASSERT_EQ(run.exit_code(), 0) << run.err;
    EXPECT_THAT(run.err, HasSubstr(".obj")) << "A .glb has no quads, and the user should hear what has.";
    const Json job = run.json();
    const std::multiset<size_t> sizes = FaceSizes(scratch_.Read("out/a.obj"));
    EXPECT_EQ(sizes.count(4), sizes.size());
    EXPECT_EQ(job.at("report").at("quads"), sizes.size());
    results.insert(job.at("artefacts").dump() + job.at("report").dump());
  }
  EXPECT_EQ(results.size(), 1);
  EXPECT_THAT(scratch_.Read("out/a.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Retopo, NeedsTheBufferOfAGltfAndFindsItBesideIt) {
  scratch_.Write("model/in.gltf", R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"uri": "the%20square.bin", "byteLength": 72}]})");
  const Json error = Submit("model/in.gltf").json().at("error");
  EXPECT_EQ(error.at("code"), "missing_file");
  EXPECT_THAT(error.at("message"), testing::AllOf(HasSubstr("model/in.gltf"), HasSubstr("the square.bin")));

  const std::vector<float> square = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0};
  scratch_.Write("model/the square.bin", std::string(reinterpret_cast<const char*>(square.data()), 72));
  const Finished run = Submit("model/in.gltf", {"--quads", "100"});
  ASSERT_EQ(run.exit_code(), 0) << run.err;
  EXPECT_EQ(run.json().at("report").at("source_triangles"), 2);
}

}  // namespace
}  // namespace vix
