#include "client/outputs.h"

#include "proto/errors.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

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
    return files.ok() ? WriteOutputs(*files, contents_) : files.status();
  }

  Scratch scratch_;
  v1::Result result_;
  std::map<std::string, std::string> contents_;
};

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

TEST_F(OutputsTest, WritesNothingIfOneFileFails) {
  Add("vix-result.obj", "new");
  scratch_.Write("a.obj", "old");
  scratch_.Write("file", "");
  EXPECT_EQ(ToError(Write({.models = {scratch_ / "a.obj", scratch_ / "file/b.obj"}})).code(),
            v1::ERROR_CODE_CANNOT_WRITE);
  EXPECT_THAT(scratch_.Files(), ElementsAre("a.obj", "file"));
  EXPECT_EQ(scratch_.Read("a.obj"), "old");
}

TEST_F(OutputsTest, AreCheckedBeforeAnyWork) {
  scratch_.Write("in.obj", "");
  scratch_.Write("folder.obj/x", "");
  const auto check = [&](const char* name) {
    return CheckOutputs({.models = {scratch_ / name}}, {"obj"}, scratch_ / "in.obj");
  };
  EXPECT_THAT(check("new/deep/out.obj"), IsOk());
  EXPECT_FALSE(scratch_.Has("new"));
  EXPECT_THAT(check("./in.obj"), Fails(kInvalidArgument, "it is the input"));
  EXPECT_THAT(check("folder.obj"), Fails(kInvalidArgument, "it is a folder"));
  EXPECT_THAT(check("in.obj/out.obj"), Fails(kInvalidArgument, "is not a folder"));
}

}  // namespace
}  // namespace vix
