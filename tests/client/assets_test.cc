// What the client finds on the disk around a model: the files that it names, its settings, and its neighbours.
#include <fcntl.h>
#include <sys/stat.h>

#include <random>

#include "absl/strings/str_split.h"
#include "client/change_tracker.h"
#include "client/cli/arguments.h"
#include "proto/settings/json.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto Refused(const char* text) { return Fails(absl::StatusCode::kInvalidArgument, text); }

class References : public testing::Test {
 protected:
  Reference Find(const std::string& name) {
    Spellings spellings;
    return ReferenceFinder(scratch_ / "model/chair.fbx", roots_, spellings).Find(name);
  }

  Scratch scratch_;
  Roots roots_;
};

TEST_F(References, AreFoundAsPeopleSaveThem) {
  struct Case {
    std::string name, file, remark;
  };
  for (const Case& each : std::vector<Case>{{"tex/a b.png", "tex/a b.png", ""},
                                            {R"(.\tex\b.png)", "tex/b.png", ""},
                                            {"c%20d.png", "c d.png", ""},
                                            {"vix-source.skin", "chair.skin", ""},
                                            {"TEX/E.PNG", "tex/e.png", "found as tex/e.png"},
                                            {"ДЕРЕВО.png", "дерево.png", "found as"},
                                            {"caf\u00E9.png", "cafe\u0301.png", "found as"},
                                            {"gr\xFCn.png", "grün.png", "found as"},
                                            {R"(C:\Users\x\tex\f.png)", "f.png", "f.png was sent in its place"},
                                            {"file:///C:/My%20Art/g%20h.png", "Textures/g h.png", "in its place"},
                                            {"/nobody/art/oak/i.png", "oak/i.png", "oak/i.png was sent"},
                                            {R"(..\..\j.png)", "chair.fbm/j.png", "in its place"},
                                            {"old name.mtl", "chair.mtl", "chair.mtl was sent in its place"},
                                            {"mats/C:/art/k.png", "mats/k.png", "in its place"}}) {
    scratch_.Write("model/" + each.file, each.name);
    const Reference found = Find(each.name);
    EXPECT_EQ(scratch_.Read(found.file), each.name);
    EXPECT_THAT(found.remark, HasSubstr(each.remark));
    EXPECT_EQ(found.remark.empty(), each.remark.empty()) << found.remark;
  }
}

TEST_F(References, PreferTheLongerMatchAndSayNothingOfWhatIsNowhere) {
  scratch_.Write("model/wood.png", "any");
  scratch_.Write("model/oak/wood.png", "oak");
  EXPECT_EQ(scratch_.Read(Find("D:/art/oak/wood.png").file), "oak");
  for (const std::string& name : std::vector<std::string>{"absent.png", "../absent.png", "C:/absent.png",
                                                          "vix-source.skin", "", std::string("wood.png\0x", 10)}) {
    EXPECT_EQ(Find(name).file, "");
    EXPECT_EQ(Find(name).remark, "");
  }
}

TEST_F(References, StayInsideTheFolderAndTheRoots) {
  scratch_.Write("model/chair.fbx", "");
  scratch_.Write("model2/secret", "classified");
  fs::create_symlink("../model2/secret", scratch_ / "model/link");
  fs::create_symlink("../model2", scratch_ / "model/maps");
  const std::string absolute = scratch_ / "model2/secret";
  const std::vector<std::string> names = {"../model2/secret",     R"(..\MODEL2\Secret)",
                                          "%2E%2E/model2/secret", absolute,
                                          "file://" + absolute,   "link",
                                          "maps/secret",          "C:/secret"};
  for (const std::string& name : names) {
    EXPECT_EQ(Find(name).file, "") << name;
    EXPECT_THAT(Find(name).remark, HasSubstr("--root")) << name;
  }
  roots_ = {Resolved(scratch_ / "model2/")};
  for (const std::string& name : names) EXPECT_EQ(scratch_.Read(Find(name).file), "classified") << name;

  ASSERT_EQ(mkfifo((scratch_ / "model/pipe").c_str(), 0600), 0);
  for (const char* name : {"pipe", "."}) {
    EXPECT_EQ(Find(name).file, "");
    EXPECT_THAT(Find(name).remark, HasSubstr("a folder, a pipe or a device"));
  }
}

class SettingsFiles : public testing::Test {
 protected:
  // The settings of `submit KIND chair.glb FLAGS`, as they would be keyed.
  absl::StatusOr<std::string> Settle(const std::string& flags = "", const std::string& kind = "import") {
    const std::string line = "submit " + kind + " " + (scratch_ / "a/chair.glb").native() + " -o " +
                             (scratch_ / "out/b.glb").native() + " " + flags;
    call_ = ParseArguments(absl::StrSplit(line, ' ', absl::SkipEmpty())).value();
    absl::Status applied = ApplySettingsFiles(call_.settings, call_.roots, call_.request, call_.outputs);
    if (!applied.ok()) return applied;
    return CanonicalSettings(KindOf(call_.request.settings())->Of(call_.request.settings()));
  }

  absl::StatusOr<std::string> Read(const std::string& text) {
    scratch_.Write("a/chair.vix.json", text);
    return Settle();
  }

  Scratch scratch_;
  Invocation call_;
};

TEST_F(SettingsFiles, GiveWayToNearerOnesAndToFlags) {
  scratch_.Write("a/vix.json",
                 R"({"up": "x", "height": 1, "lods": 1, "origin": "bottom", "compress": true, "threads": 2})");
  scratch_.Write("a/chair.vix.json", R"({"height": 2, "lods": 2, "origin": null})");
  scratch_.Write("a/chair.glb.vix.json", R"({"lods": 3})");
  EXPECT_EQ(Settle("--up -z").value(), R"({"up":"-z","height":2.0,"lods":3,"compress":true})");
  EXPECT_EQ(call_.request.run().threads(), 2);
  EXPECT_THAT(call_.request.warnings(),
              ElementsAre(HasSubstr("chair.glb.vix.json: lods 3."), HasSubstr("chair.vix.json: height 2."),
                          HasSubstr("a/vix.json: compress true, threads 2.")));
  EXPECT_EQ(Settle("--no-compress --no-height --no-up").value(), R"({"lods":3})");
  EXPECT_THAT(Settle("--compress=false").value(), HasSubstr(R"("compress":false)"));
  EXPECT_EQ(Settle("--no-settings").value(), "{}");
  scratch_.Write("other.json", R"({"meshlets": true})");
  EXPECT_EQ(Settle("--settings " + (scratch_ / "other.json").native()).value(), R"({"meshlets":true})");
  EXPECT_THAT(Settle("--settings absent.json"), Refused("absent.json"));
}

TEST_F(SettingsFiles, ServeSeveralKindsAndStepsThatAreOff) {
  scratch_.Write(
      "a/vix.json",
      R"({"version": 1, "quads": 300, "lods": 1, "lod-ratio": 0.25, "import": {"lods": 2}, "retopo": {"quads": 400}})");
  EXPECT_EQ(Settle().value(), R"({"lods":2,"lod_ratio":0.25})");
  EXPECT_EQ(Settle("--retopo --lods 0").value(), R"({"retopo":true,"quads":300,"lods":0})");
  EXPECT_EQ(Settle("", "retopo").value(), R"({"quads":400})");
  EXPECT_EQ(Read(R"({"retopo": true, "lods": 0})").value(), R"({"retopo":true,"quads":300,"lods":0})");
}

TEST_F(SettingsFiles, NameFilesFromTheirOwnFolderAndNoFurther) {
  scratch_.Write("a/lines/eye.obj", "");
  scratch_.Write("secret", "");
  ASSERT_THAT(Read(R"({"retopo": true, "guide": ["lines\\eye.obj:2"], "thumbnail": "t.png", "dump_stages": true})"),
              IsOk());
  EXPECT_EQ(call_.request.settings().import().remesh().guide(0).file().name(), scratch_ / "a/lines/eye.obj");
  EXPECT_EQ(call_.request.settings().import().remesh().guide(0).strength(), 2);
  EXPECT_EQ(call_.outputs.extras.at("thumbnail.png"), scratch_ / "a/t.png");
  EXPECT_EQ(call_.outputs.extras.at("stages/"), scratch_ / "out/b.stages");
  EXPECT_THAT(Read(R"({"thumbnail": "../t.png"})"), Refused("--root"));
  EXPECT_THAT(Read(R"({"retopo": true, "guide": "../secret"})"), Refused("--root"));
  EXPECT_THAT(Settle("--root " + scratch_.path().native()), IsOk());
}

TEST_F(SettingsFiles, AreReadAsMeant) {
  const std::string clean = R"({"height": 1.8, "lods": 3})";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : clean) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& text :
       std::vector<std::string>{clean, "\xEF\xBB\xBF" + clean, little, big, R"({"height": "1.8", "lods": 3.0})",
                                "// gr\xFCn\r\n{\r\n\t\"height\": 18e-1, /* \" */\r\n\t\"lods\": 3,// why\r\n}\r\n"}) {
    EXPECT_EQ(Read(text).value_or(""), R"({"height":1.8,"lods":3})") << text;
  }
}

TEST_F(SettingsFiles, AreRefusedWithTheLineAndTheCause) {
  EXPECT_THAT(Read("{\r\n\"hieght\": 2}"),
              Refused(R"(chair.vix.json, line 2: there is no setting "hieght". Did you mean "height"?)"));
  EXPECT_THAT(Read(R"({"Distance-Feild": true})"), Refused(R"("distance-field"?)"));
  EXPECT_THAT(Read(R"({"improt": {}})"), Refused(R"("import"?)"));
  EXPECT_THAT(Read(R"({"retopo": {"lods": 1}})"), Refused(R"(retopo has no setting "lods")"));
  EXPECT_THAT(Read("{\"lod_ratio\": 0.5,\n\"lod-ratio\": 0.5}"),
              Refused("line 2: \"lod-ratio\" was already given on line 1"));
  EXPECT_THAT(Read(R"({"novel": 1, "version": 2})"), Refused("version 2, and this Vix reads version 1"));
  EXPECT_THAT(Read(R"({"lods": 2.5})"), Refused("a whole number from 0 to 16, not 2.5"));
  EXPECT_THAT(Read(R"({"lods": [1]})"), Refused("not a list"));
  EXPECT_THAT(Read(R"({"compress": 1})"), Refused("true or false"));
  EXPECT_THAT(Read(R"({"density_mask": true})"), Refused("not true"));
  EXPECT_THAT(Read(R"({"height": 1,8})"), Refused("decimals take a point"));
  EXPECT_THAT(Read(R"({"guide": "C:\art\new.obj"})"), Refused("backslash"));
  EXPECT_THAT(Read("{\n\"lods\": 3"), Refused("line 2: the file is truncated"));
  EXPECT_THAT(Read("{} {}"), Refused("the end of the file"));
  EXPECT_THAT(Read("[]"), Refused("one object"));
  EXPECT_THAT(Read(""), Refused("empty"));
  EXPECT_THAT(Read(std::string(500'000, '[')), Refused("nesting"));
  EXPECT_THAT(Read(std::string(2'000'000, ' ')), Refused("1 MiB"));
}

TEST_F(SettingsFiles, ThatAreMangledAreReadOrRefusedWithALine) {
  const std::string sound =
      "/* a */ {\"version\": 1, // b\n\"import\": {\"lods\": 3, \"guide\": [\"a\\\\b\",],}, \"up\": \"z\"}";
  const std::string marks = "{}[]\",:\\/*\n\r\xFF 1e-";
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    std::string text = sound;
    text[random() % text.size()] = marks[random() % marks.size()];
    text.erase(random() % text.size(), random() % 2 == 0 ? 1 : 100);
    if (const auto read = Read(text); !read.ok()) {
      ASSERT_THAT(read, Refused("chair.vix.json, line ")) << text;
    }
  }
}

class Tree : public testing::Test {
 protected:
  std::vector<TreeModel> Models() const { return ListTree(scratch_ / "in/", scratch_ / "in/out").models; }

  // Lets `time` pass, and runs what is then due.
  std::vector<std::string> After(ChangeTracker::Clock::duration time) {
    now_ += time;
    std::vector<std::string> names;
    for (const TreeModel& model : tracker_.Due(Models(), now_)) {
      EXPECT_TRUE(tracker_.Begin(model));
      names.push_back(model.source.filename());
      during_run_();
      tracker_.End(model, footprint_, now_);
    }
    return names;
  }

  std::vector<std::string> OnceSettled() {
    EXPECT_THAT(After(0s), IsEmpty());
    return After(ChangeTracker::kSettleTime);
  }

  Scratch scratch_;
  ChangeTracker tracker_{{.top = scratch_ / "in/"}, {}};
  ChangeTracker::Clock::time_point now_;
  Footprint footprint_;
  std::function<void()> during_run_ = [] {};
};

TEST_F(Tree, HasItsModelsAloneEachWithAnOutputOfItsOwn) {
  for (const char* name : {"a.obj", "A.FBX", "a.obj.glb", "b.stl", "sub/b.stl", "b.mtl", "out/a.glb", ".git/c.obj",
                           "._b.stl", "~b.stl", "b.stl.part", "b.tmp.stl", "README"})
    scratch_.Write(fs::path("in") / name, "some other bytes");
  scratch_.Write("in/nameless", "glTF and the rest");
  fs::create_symlink(".", scratch_ / "in/loop");
  std::vector<std::string> stems;
  for (const TreeModel& model : Models()) stems.push_back(model.output_stem.lexically_relative(scratch_ / "in/out"));
  EXPECT_THAT(stems, ElementsAre("A.FBX", "a.obj", "a.obj.glb", "b", "nameless", "sub/b"));
  EXPECT_THAT(CheckTree(scratch_ / "in", scratch_ / "in/sub/../"), Refused("another folder"));
}

TEST_F(Tree, RunsAModelAgainOnlyWhenAFileOfItsOwnChanges) {
  footprint_.references = {"C:/art/wood.png"};
  scratch_.Write("in/sub/a.obj", "1");
  EXPECT_THAT(OnceSettled(), ElementsAre("a.obj"));
  scratch_.Write("in/sub/other.png", "");
  EXPECT_THAT(OnceSettled(), IsEmpty());
  for (const char* name : {"sub/a.obj", "sub/textures/wood.png", "sub/WOOD.png", "sub/a.vix.json", "vix.json"}) {
    scratch_.Write(fs::path("in") / name, "changed");
    EXPECT_THAT(OnceSettled(), ElementsAre("a.obj")) << name;
  }
  fs::remove(scratch_ / "in/vix.json");
  EXPECT_THAT(OnceSettled(), ElementsAre("a.obj"));
  EXPECT_THAT(After(1h), IsEmpty());
}

TEST_F(Tree, WaitsForACopyToEnd) {
  scratch_.Write("in/a.obj", "");
  File copy = File::Open(scratch_ / "in/a.obj", O_WRONLY).value();
  for (int i = 0; i < 3; ++i) {
    ASSERT_THAT(copy.Write("more"), IsOk());
    EXPECT_THAT(After(5s), IsEmpty());
  }
  EXPECT_THAT(After(5s), IsEmpty());
  copy = File();
  EXPECT_THAT(After(0s), ElementsAre("a.obj"));
}

TEST_F(Tree, MissesNoChangeDuringARunAndRetriesAPassingFault) {
  scratch_.Write("in/a.obj", "");
  footprint_.references = {"a.mtl"};
  for (const char* name : {"in/a.mtl", "in/a.obj"}) {
    during_run_ = [&] { scratch_.Write(name, "changed"); };
    EXPECT_THAT(OnceSettled(), ElementsAre("a.obj"));
  }
  during_run_ = [] {};
  footprint_.may_pass = true;
  EXPECT_THAT(OnceSettled(), ElementsAre("a.obj"));
  EXPECT_THAT(OnceSettled(), IsEmpty());
  EXPECT_THAT(After(ChangeTracker::kRetryTime), ElementsAre("a.obj"));
}

}  // namespace
}  // namespace vix
