#include "client/outputs.h"

#include <sys/stat.h>
#include <sys/xattr.h>

#include "client/leftovers.h"
#include "client/replacement.h"
#include "platform/process.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;
using testing::ElementsAre;

class OutputsTest : public testing::Test {
 protected:
  void Add(const std::string& name, const std::string& bytes, const std::string& refers_to = "") {
    v1::Artefact& artefact = *result_.add_artefacts();
    artefact.set_name(name);
    if (!refers_to.empty()) artefact.add_refers_to(refers_to);
    contents_[name] = bytes;
  }

  absl::Status Write(const Outputs& outputs) {
    const absl::StatusOr<std::vector<OutputFile>> files = PlanOutputs(outputs, result_);
    if (!files.ok()) return files.status();
    Replacement replacement;
    for (const OutputFile& file : *files) {
      const std::string_view bytes = contents_.at(file.artefact.name());
      absl::Status added = replacement.Add(file, [&](ChunkSink sink) {
        absl::Status status;
        for (size_t i = 0; i < bytes.size(); i += chunk_size_) status.Update(sink(bytes.substr(i, chunk_size_)));
        return status;
      });
      if (!added.ok()) return added;
    }
    return replacement.Commit();
  }

  Scratch scratch_;
  size_t chunk_size_ = 7;
  v1::Result result_;
  std::map<std::string, std::string> contents_;
};

TEST_F(OutputsTest, WritesACompanionUnderTheModelsOwnStemAndLeavesTheModelAsItIs) {
  Add("vix-result.glb", "vix-result.rig.json");
  result_.mutable_artefacts(0)->add_companions("vix-result.rig.json");
  Add("vix-result.rig.json", "{}");
  ASSERT_THAT(Write({.models = {scratch_ / "new/a#1.glb"}}), IsOk());
  EXPECT_THAT(scratch_.Files("new"), ElementsAre("a#1.glb", "a#1.rig.json"));
  EXPECT_EQ(scratch_.Read("new/a#1.glb"), "vix-result.rig.json");
}

TEST_F(OutputsTest, RenamesTheFilesThatAModelRefersToAsItsFormatSpellsThem) {
  Add("vix-result.obj", "mtllib vix-result.mtl", "vix-result.mtl");
  Add("vix-result.mtl", "map_Kd vix-result_colour.png", "vix-result_colour.png");
  Add("vix-result.gltf", R"("uri":"vix-result_colour.png")", "vix-result_colour.png");
  Add("vix-result_colour.png", "vix-result.mtl");
  ASSERT_THAT(Write({.models = {scratch_ / "new/é 1.obj", scratch_ / "new/é 1.gltf"}}), IsOk());
  EXPECT_THAT(scratch_.Files("new"), ElementsAre("é 1.gltf", "é 1.mtl", "é 1.obj", "é 1_colour.png"));
  EXPECT_EQ(scratch_.Read("new/é 1.obj"), "mtllib é 1.mtl");
  EXPECT_EQ(scratch_.Read("new/é 1.mtl"), "map_Kd é 1_colour.png");
  EXPECT_EQ(scratch_.Read("new/é 1.gltf"), R"("uri":"%C3%A9%201_colour.png")");
  EXPECT_EQ(scratch_.Read("new/é 1_colour.png"), "vix-result.mtl");
}

TEST_F(OutputsTest, RenamesWhereverTheChunksEnd) {
  Add("vix-result.obj", "vix-result.mtl vix-vix-result.mtl2 vix-result.mt vix-result.mtlvix-result.mtl",
      "vix-result.mtl");
  result_.mutable_artefacts(0)->add_refers_to("vix-result.mtl2");
  Add("vix-result.mtl", "");
  Add("vix-result.mtl2", "");
  for (chunk_size_ = 1; chunk_size_ < 80; ++chunk_size_) {
    ASSERT_THAT(Write({.models = {scratch_ / "a.obj"}}), IsOk());
    ASSERT_EQ(scratch_.Read("a.obj"), "a.mtl vix-a.mtl2 vix-result.mt a.mtla.mtl") << chunk_size_;
  }
}

TEST_F(OutputsTest, GivesCompanionsNamesThatAnObjCanHoldAndKeepsThemApart) {
  Add("vix-result.obj", "vix-result.mtl", "vix-result.mtl");
  Add("vix-result.mtl", "vix-result_0.png", "vix-result_0.png");
  Add("vix-result_0.png", "image");
  const std::vector<std::string> stems = {"a#1", "a_1", "a\n1", "a\\1", "-s 1", " a", "a  b", "椅子 - 1"};
  for (const std::string& stem : stems) {
    ASSERT_THAT(Write({.models = {scratch_ / (stem + ".obj")}}), IsOk());
    const std::string image = scratch_.Read(scratch_.Read(stem + ".obj"));
    EXPECT_THAT(image, testing::Not(testing::ContainsRegex("^[- ]|[#\\\n]|  ")));
    EXPECT_EQ(scratch_.Read(image), "image");
  }
  EXPECT_EQ(scratch_.Files().size(), 3 * stems.size());
  EXPECT_TRUE(scratch_.Has("椅子 - 1.mtl"));
}

TEST_F(OutputsTest, FillsAFolderAndNeverLeavesIt) {
  Add("stages/1-field.obj", "field");
  Add("stages/patches/2.obj", "patch");
  Add("thumbnail.png", "not asked for");
  const Outputs outputs = {.extras = {{"stages/", scratch_ / "dump"}}};
  ASSERT_THAT(Write(outputs), IsOk());
  EXPECT_THAT(scratch_.Files(), ElementsAre("dump/1-field.obj", "dump/patches/2.obj"));
  Add("stages/../outside", "");
  EXPECT_THAT(Write(outputs), Fails(kInternal, "not safe"));
}

TEST_F(OutputsTest, RefusesAFolderThatTheJobDidNotFillOrThatWouldLoseAnInput) {
  scratch_.Write("dump/2-creases.obj", "a guide");
  const Outputs outputs = {.extras = {{"stages/", scratch_ / "dump"}}, .inputs = {scratch_ / "dump/2-creases.obj"}};
  EXPECT_THAT(Write(outputs), Fails(kInvalidArgument, "not asked for stages/"));
  Add("stages/2-creases.obj", "creases");
  EXPECT_THAT(Write(outputs), Fails(kInvalidArgument, "it is an input"));
  EXPECT_EQ(scratch_.Read("dump/2-creases.obj"), "a guide");
}

TEST_F(OutputsTest, WritesNothingIfOneFileFails) {
  Add("vix-result.obj", "new");
  scratch_.Write("a.obj", "old");
  scratch_.Write("file", "");
  EXPECT_EQ(ToError(Write({.models = {scratch_ / "a.obj", scratch_ / "file/b.obj"}})).code(),
            v1::ERROR_CODE_CANNOT_WRITE);
  EXPECT_THAT(scratch_.Files(), ElementsAre("a.obj", "file"));
  EXPECT_EQ(scratch_.Read("a.obj"), "old");
}

TEST_F(OutputsTest, PutsOldFilesBackIfTheLastCannotTakeItsPlace) {
  Add("vix-result.obj", "new");
  scratch_.Write("a.obj", "old");
  // The folder that one output needs appears where another is to go.
  EXPECT_FALSE(
      Write({.models = {scratch_ / "a.obj", scratch_ / "b.obj", scratch_ / "c.obj", scratch_ / "c.obj/d.obj"}}).ok());
  EXPECT_THAT(scratch_.Files(), ElementsAre("a.obj"));
  EXPECT_EQ(scratch_.Read("a.obj"), "old");
}

TEST_F(OutputsTest, WritesThroughLinksAndKeepsPermissions) {
  Add("vix-result.obj", "new");
  scratch_.Write("private.obj", "old");
  fs::permissions(scratch_ / "private.obj", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("private.obj", scratch_ / "link.obj");
  fs::create_symlink("absent.obj", scratch_ / "loose.obj");
  ASSERT_THAT(Write({.models = {scratch_ / "link.obj", scratch_ / "loose.obj"}}), IsOk());
  EXPECT_THAT(scratch_.Files(), ElementsAre("absent.obj", "link.obj", "loose.obj", "private.obj"));
  EXPECT_TRUE(fs::is_symlink(scratch_ / "link.obj"));
  EXPECT_EQ(scratch_.Read("private.obj"), "new");
  EXPECT_EQ(fs::status(scratch_ / "private.obj").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(OutputsTest, AreCheckedBeforeAnyWork) {
  scratch_.Write("in.obj", "");
  scratch_.Write("folder.obj/x", "");
  const auto check = [&](const std::string& name) {
    return CheckOutputs({.models = {scratch_ / name}, .inputs = {scratch_ / "in.obj"}}, {"obj"});
  };
  EXPECT_THAT(check("new/deep/out.obj"), IsOk());
  EXPECT_FALSE(scratch_.Has("new"));
  fs::create_symlink("in.obj", scratch_ / "link.obj");
  for (const char* name : {"./in.obj", "new/../in.obj", "link.obj", "new/../link.obj"})
    EXPECT_THAT(check(name), Fails(kInvalidArgument, "it is an input")) << name;
  ASSERT_EQ(mkfifo((scratch_ / "pipe.obj").c_str(), 0600), 0);
  EXPECT_THAT(check("pipe.obj"), Fails(kInvalidArgument, "a pipe"));
  EXPECT_THAT(check(std::string(300, 'x') + ".obj"), Fails(kInvalidArgument, "too long"));
  EXPECT_THAT(check("folder.obj"), Fails(kInvalidArgument, "it is a folder"));
  EXPECT_THAT(check("in.obj/out.obj"), Fails(kInvalidArgument, "is not a folder"));
}

TEST_F(OutputsTest, AnotherResultRemovesOnlyTheUntouchedFilesOfTheLastOnesSet) {
  const auto deliver = [&](const std::vector<std::string>& names) {
    result_.Clear();
    for (const std::string& name : names) {
      Add("vix-result/" + name, name);
      *result_.mutable_artefacts()->rbegin()->mutable_digest() = ToProto(DigestOf(name));
    }
    const Outputs outputs = {.models = {scratch_ / "out"}};
    EXPECT_THAT(Write(outputs), IsOk());
    return RemoveLeftovers(PlanOutputs(outputs, result_).value(), {scratch_ / "out/set/input"});
  };
  if (setxattr(scratch_.path().c_str(), "user.test", "", 0, 0) != 0) GTEST_SKIP() << "No extended attributes here.";
  deliver({"top", "set/old", "set/both", "set/edited", "set/moved", "set/input", "set/copied"});
  ASSERT_EQ(Process::Start({"/bin/cp", "-a", scratch_ / "out/set/copied", scratch_ / "copy"}, {})->Wait().exit_code, 0);
  fs::rename(scratch_ / "copy", scratch_ / "out/set/copied");
  scratch_.Write("out/set/edited", "set/Edited");
  scratch_.Write("out/set/mine", "set/mine");
  fs::rename(scratch_ / "out/set/moved", scratch_ / "out/set/renamed");
  fs::create_symlink("both", scratch_ / "out/set/link");

  EXPECT_THAT(deliver({"set/both", "set/new"}), ElementsAre(scratch_ / "out/set/old"));
  EXPECT_THAT(scratch_.Files("out"), ElementsAre("set/both", "set/copied", "set/edited", "set/input", "set/link",
                                                 "set/mine", "set/new", "set/renamed", "top"));
}

}  // namespace
}  // namespace vix
