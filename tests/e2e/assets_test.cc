// Models with the files around them: what they refer to, their settings, and whole folders.
#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr char kTriangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class Assets : public Service {
 protected:
  void WritePainted(const fs::path& model, const std::string& texture) const {
    scratch_.Write(model, std::string("mtllib paint.mtl\nusemtl red\n") + kTriangle);
    scratch_.Write(model.parent_path() / "paint.mtl", "newmtl red\nmap_Kd " + texture + "\n");
  }

  bool ComesToHold(const std::string& file, const std::string& text) const {
    return Eventually([&] { return absl::StrContains(scratch_.Read(file), text); });
  }
};

TEST_F(Assets, ATextureThatALibraryNamesTravelsAndIsInTheKey) {
  WritePainted("模型 1/стул.obj", R"(C:\Users\x\tex\Holz ä.png)");
  EXPECT_EQ(Submit("模型 1/стул.obj").json().at("warnings").size(), 1);  // The runner's own.
  for (const std::string texture : {"oak", "pine"}) {
    scratch_.Write("模型 1/textures/holz Ä.png", texture);
    const Finished run = Submit("模型 1/стул.obj");
    EXPECT_EQ(run.json().at("cached"), false);
    EXPECT_THAT(run.err, HasSubstr("textures/holz Ä.png was sent in its place"));
    EXPECT_THAT(Result(), HasSubstr("Holz ä.png=" + texture));
  }
  EXPECT_EQ(Submit("模型 1/стул.obj").json().at("cached"), true);
}

TEST_F(Assets, ATextureOutsideTheFolderIsSentOnlyFromARoot) {
  scratch_.Write("private/secret.png", "classified");
  const Words names = {"../private/secret.png", scratch_ / "private/secret.png"};
  for (const std::string& name : names) {
    WritePainted("model/in.obj", name);
    EXPECT_THAT(Submit("model/in.obj").err, HasSubstr("private' would allow it"));
    EXPECT_THAT(Result(), Not(HasSubstr("classified")));
  }
  EXPECT_THAT(scratch_.Files("home"), Not(Contains(HasSubstr(DigestOf("classified").sha256))));
  for (const std::string& name : names) {
    WritePainted("model/in.obj", name);
    EXPECT_THAT(Submit("model/in.obj", {"--root", "private"}).err, Not(HasSubstr("left out")));
    EXPECT_THAT(Result(), HasSubstr("=classified"));
  }
}

TEST_F(Assets, LargeAndSmallFilesReachTheRunnerUnderTheirOwnNames) {
  std::string model;
  std::string expected;
  for (const std::string name : {"a", "b", "c", "d", "e"}) {
    const std::string bytes = "# " + std::string(name == "b" || name == "e" ? 10 : 1'500'000, name[0]);
    scratch_.Write(name + ".mtl", bytes);
    model += "mtllib " + name + ".mtl\n";
    expected += name + ".mtl=" + bytes + "\n";
  }
  scratch_.Write("in.obj", model += kTriangle);
  ASSERT_EQ(Submit("in.obj").exit_code(), 0);
  EXPECT_EQ(DigestOf(Result()), DigestOf(model + expected));
}

TEST_F(Assets, ASettingsFileAppliesByItselfAndSaysSo) {
  scratch_.Write("椅 子.obj", kTriangle);
  scratch_.Write("椅 子.vix.json", R"({"quads": 321, "lods": 2})");
  const Finished run = Submit("椅 子.obj");
  EXPECT_EQ(run.json().at("report").at("quads"), 321);
  EXPECT_EQ(run.json().at("warnings").at(0), "Using settings from 椅 子.vix.json: quads 321.");
  EXPECT_THAT(run.err, HasSubstr("椅 子.vix.json"));
  EXPECT_EQ(Submit("椅 子.obj", {"--quads", "321", "--no-settings"}).json().at("key"), run.json().at("key"));

  scratch_.Write("vix.json", R"({"qauds": 321})");
  const Finished refused = Submit("椅 子.obj");
  EXPECT_EQ(refused.exit_code(), 2);
  EXPECT_THAT(refused.err, HasSubstr(R"(vix.json, line 1: there is no setting "qauds". Did you mean "quads"?)"));
}

TEST_F(Assets, AFolderIsMirroredAndAFailureStopsNoOther) {
  for (const char* name : {"a.obj", "a.stl", "под папка/b.ply", "z.obj"}) scratch_.Write(fs::path("in") / name, name);
  scratch_.Write("in/bad.obj", "#! refuse\n");
  scratch_.Write("in/vix.json", R"({"quads": 321})");
  scratch_.Write("in/z.vix.json", "{");
  const Finished run = Client({"submit", "retopo", "in", "-o", "in/out", "--json", "--thumbnail", "t.png"});
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_THAT(scratch_.Files("in/out"), ElementsAre("a.obj.glb", "a.obj.t.png", "a.stl.glb", "a.stl.t.png",
                                                    "под папка/b.glb", "под папка/b.t.png"));
  EXPECT_EQ(scratch_.Read("in/out/a.stl.glb"), "a.stl");
  EXPECT_THAT(run.err, HasSubstr("in/a.obj shares its name"));
  EXPECT_THAT(run.err, testing::EndsWith("3 of 5 succeeded. These failed:\n  in/bad.obj\n  in/z.obj\n"));
  const Words lines = absl::StrSplit(run.out, '\n', absl::SkipEmpty());
  ASSERT_EQ(lines.size(), 5);
  EXPECT_EQ(Json::parse(lines[3]).at("input"), "in/z.obj");
  EXPECT_EQ(Json::parse(lines[3]).at("state"), "failed");
  EXPECT_EQ(Json::parse(lines[4]).at("report").at("quads"), 321);

  EXPECT_EQ(Client({"submit", "import", "in/под папка", "-o", "objs", "--format", "obj"}).exit_code(), 0);
  EXPECT_THAT(scratch_.Files("objs"), ElementsAre("b.mtl", "b.obj"));
}

TEST_F(Assets, WatchingOutlastsABrokenFileAndItsServerAndEndsOnASignal) {
  scratch_.Write("in/a.obj", "#! refuse\n");
  Running watcher = Start("vixclient", {"submit", "import", "in", "-o", "in/out", "--watch"});
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(watcher.ErrorsSoFar(), "in/a.obj is no good"); }));

  scratch_.Write("in/.a.obj.tmp", "mended");
  fs::rename(scratch_ / "in/.a.obj.tmp", scratch_ / "in/a.obj");
  WritePainted("in/новая папка/b.obj", "wood.png");
  EXPECT_TRUE(ComesToHold("in/out/a.glb", "mended"));
  EXPECT_TRUE(ComesToHold("in/out/новая папка/b.glb", "newmtl red"));

  ASSERT_EQ(Client({"shutdown"}).exit_code(), 0);
  scratch_.Write("in/новая папка/wood.png", "oak");
  EXPECT_TRUE(ComesToHold("in/out/новая папка/b.glb", "wood.png=oak"));

  WriteGated("in/c.obj");
  AwaitRuns(1);
  kill(watcher.process.pid(), SIGINT);
  const Finished run = watcher.Wait();
  EXPECT_EQ(run.exit_code(), 0);
  EXPECT_THAT(run.err, HasSubstr("was cancelled"));
  EXPECT_THAT(run.err, Not(HasSubstr("went away")));
  EXPECT_THAT(scratch_.Files("in/out"), ElementsAre("a.glb", "новая папка/b.glb"));
}

TEST_F(Assets, ARealImportKeepsItsHandsOffItsOwnFiles) {
  programs_ = VIX_PROGRAMS;
  WritePainted("in.obj", "wood.png");
  const std::string library = scratch_.Read("paint.mtl");
  for (const char* output : {"in.obj", "paint.obj"}) {
    const Finished run = Client({"submit", "import", "in.obj", "-o", output});
    EXPECT_EQ(run.exit_code(), 2);
    EXPECT_THAT(run.err, HasSubstr("it is an input"));
  }
  EXPECT_EQ(scratch_.Read("paint.mtl"), library);
  EXPECT_FALSE(scratch_.Has("paint.obj"));
}

}  // namespace
}  // namespace vix
