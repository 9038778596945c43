// The real job, through the real programs.
#include "absl/strings/str_format.h"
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
    const Finished run = Submit("in.ply", {"-o", "out/a.obj", "--thumbnail", "out/a.png", "--quads", "400",
                                           "--resolution", "128", "--threads", threads, "--no-cache"});
    ASSERT_EQ(run.exit_code(), 0) << run.err;
    const Json job = run.json();
    const std::multiset<size_t> sizes = FaceSizes(scratch_.Read("out/a.obj"));
    EXPECT_EQ(sizes.count(4), sizes.size());
    EXPECT_EQ(job.at("report").at("quads"), sizes.size());
    results.insert(job.at("artefacts").dump() + job.at("report").dump());
  }
  EXPECT_EQ(results.size(), 1);
  EXPECT_THAT(scratch_.Read("out/a.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Retopo, GivesTheSameBytesOnAHostWithoutWideVectors) {
  ASSERT_EQ(Start("vixsample", {"in.glb", "--painted", "--triangles", "20000"}).Wait().exit_code(), 0);
  std::set<std::string> results;
  for (const char* tunables : {"", "glibc.cpu.hwcaps=-AVX,-AVX2,-FMA,-FMA4,-AVX512F"}) {
    setenv("GLIBC_TUNABLES", tunables, 1);
    const Finished run = Submit("in.glb", {"-o", "a.glb", "--quads", "1500", "--resolution", "256", "--no-cache"});
    unsetenv("GLIBC_TUNABLES");
    ASSERT_EQ(run.exit_code(), 0) << run.err;
    results.insert(scratch_.Read("a.glb"));
    ASSERT_EQ(Client({"shutdown"}).exit_code(), 0);  // The next server's workers get the next setting.
  }
  EXPECT_EQ(results.size(), 1);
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
  const Finished run = Submit("model/in.gltf", {"--resolution", "64", "--quads", "100"});
  ASSERT_EQ(run.exit_code(), 0) << run.err;
  EXPECT_EQ(run.json().at("report").at("source_triangles"), 2);
}

constexpr char kSquare[] = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

TEST_F(Retopo, SendsTheFilesOfBothModelsOfABakeAndKeysThem) {
  const std::string square =
      "mtllib look.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
  scratch_.Write("low/in.obj", square);
  scratch_.Write("low/look.mtl", "newmtl paint\nKd 1 1 1\n");
  scratch_.Write("high/in.obj", square);
  Words bake = {"submit", "bake", "low/in.obj", "-o", "out/a.obj", "--resolution", "16", "--json"};
  EXPECT_THAT(Client(bake).json().at("error").at("message"), HasSubstr("needs --from HIGH"));
  bake.insert(bake.end(), {"--from", "high/in.obj"});
  for (const std::string colour : {"Kd 1 0 0", "Kd 0 0 1"}) {
    scratch_.Write("high/look.mtl", "newmtl paint\n" + colour + "\n");
    const Finished run = Client(bake);
    ASSERT_EQ(run.exit_code(), 0) << run.err;
    EXPECT_THAT(scratch_.Read("out/a.mtl"), HasSubstr(colour));
  }
}

TEST_F(Retopo, KeysAGuideByItsContentsAndStrengthAndCallsItByEachRequestsName) {
  scratch_.Write("in.obj", kSquare);
  const auto submit = [&](const std::string& name, const std::string& strength, const std::string& y) {
    scratch_.Write(name, "v -1 " + y + " 0\nv 1 " + y + " 0\nl 1 2\n");
    const Json job = Submit("in.obj", {"--resolution", "64", "--quads", "100", "--guide", name + strength}).json();
    EXPECT_EQ(job.at("report").at("guides").at(0).at("file"), name);
    return job.at("cached").get<bool>();
  };
  EXPECT_FALSE(submit("a.obj", "", "0"));
  EXPECT_TRUE(submit("other/\"b\".txt", ":1", "0"));
  EXPECT_FALSE(submit("a.obj", ":2", "0"));
  EXPECT_FALSE(submit("a.obj", "", "0.5"));
}

TEST_F(Retopo, RefusesAWrongControlBeforeAnyJobIsMade) {
  scratch_.Write("in.obj", kSquare);
  scratch_.Write("guide.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
  for (const Words& wrong : {Words{"--symmetry", "0,0,0,1"}, Words{"--density-ratio", "2"},
                             Words{"--guide", "absent.obj"}, Words{"--guide", "guide.obj:0"},
                             Words{"--guide", "guide.obj", "-o", "guide.obj"}, Words{"--dump-stages", "in.obj"}}) {
    EXPECT_EQ(Submit("in.obj", wrong).exit_code(), 2) << wrong[0] << " " << wrong[1];
  }
  EXPECT_EQ(Client({"jobs", "--json"}).json().at("jobs").size(), 0);
}

TEST_F(Retopo, ReplacesAnEarlierDumpOfStagesAndLeavesOtherFilesAlone) {
  scratch_.Write("in.obj", kSquare);
  scratch_.Write("dump/notes.txt", "mine");
  for (const char* quads : {"100", "400"}) {
    ASSERT_EQ(
        Submit("in.obj", {"-o", "a.obj", "--quads", quads, "--unwrap", "never", "--dump-stages", "dump"}).exit_code(),
        0);
    EXPECT_EQ(scratch_.Read("dump/8-quads.obj"), scratch_.Read("a.obj"));
    EXPECT_EQ(scratch_.Files("dump").size(), 9);
  }
  EXPECT_EQ(scratch_.Read("dump/notes.txt"), "mine");
}

TEST_F(Retopo, GivesTooSmallACountItsOwnCode) {
  // Each is a mesh of its own, and so must be kept.
  std::string squares;
  for (int i = 0; i < 150; ++i) {
    const int x = 2 * (i % 15), y = 2 * (i / 15);
    absl::StrAppendFormat(&squares, "o tile%d\nv %d %d 0\nv %d %d 0\nv %d %d 0\nv %d %d 0\nf -4 -3 -2 -1\n", i, x, y,
                          x + 1, y, x + 1, y + 1, x, y + 1);
  }
  scratch_.Write("in.obj", squares);
  const Finished run = Submit("in.obj", {"--resolution", "64", "--quads", "100"});
  EXPECT_EQ(run.exit_code(), 1);
  const Json error = run.json().at("error");
  EXPECT_EQ(error.at("code"), "too_few_quads");
  EXPECT_EQ(error.at("retryable"), false);
  EXPECT_THAT(error.at("message"), HasSubstr("Ask for at least"));
}

}  // namespace
}  // namespace vix
