#include "client/cli/arguments.h"

#include "absl/strings/str_split.h"
#include "client/cli/terminal.h"
#include "proto/settings/schema.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

absl::StatusOr<Invocation> Parse(const std::string& line) {
  return ParseArguments(absl::StrSplit(line, ' ', absl::SkipEmpty()));
}

auto Refused(const char* text) { return Fails(absl::StatusCode::kInvalidArgument, text); }

TEST(Arguments, BecomeARequest) {
  const Invocation call =
      Parse("submit retopo -o a.OBJ jobs -o [b,c].glb --quads=200 --thumbnail t.png --no-cache --json").value();
  EXPECT_EQ(call.verb, Verb::kSubmit);
  EXPECT_EQ(call.request.source().name(), "jobs");
  EXPECT_THAT(call.request.formats(), ElementsAre("obj", "glb"));
  EXPECT_EQ(call.request.settings().retopo().remesh().quads(), 200);
  EXPECT_FALSE(call.request.settings().retopo().remesh().has_adaptivity());
  EXPECT_TRUE(call.request.settings().retopo().thumbnail());
  EXPECT_TRUE(call.request.run().no_cache());
  EXPECT_THAT(call.outputs.models, ElementsAre("a.OBJ", "[b,c].glb"));
  EXPECT_EQ(call.outputs.extras.at("thumbnail.png"), "t.png");
  EXPECT_TRUE(call.json);
}

TEST(Arguments, LetALaterSettingOverrideAnEarlierOne) {
  EXPECT_EQ(Parse("submit retopo a.obj -o b.obj --quads 200 --quads 300")->request.settings().retopo().remesh().quads(),
            300);
}

TEST(Arguments, TakeAnAxisThatStartsWithADash) {
  const Invocation call = Parse("submit import --up -z a.obj --forward -x -o b.glb").value();
  EXPECT_EQ(call.request.settings().import().placement().up(), "-z");
  EXPECT_EQ(call.request.settings().import().placement().forward(), "-x");
}

TEST(Arguments, KeepAFoldersFlagsForAFolder) {
  EXPECT_THAT(Parse("submit retopo in/ -o out")->request.formats(), ElementsAre("glb"));
  EXPECT_THAT(Parse("submit import in/ -o out --format fbx"), Refused("obj, glb"));
  EXPECT_THAT(Parse("submit import in/ -o out.glb"), Refused("-o DIR"));
  EXPECT_THAT(Parse("submit import a.obj -o b.glb --watch"), Refused("is for a folder"));
}

TEST(Arguments, TakeManyModelsAsTheyWereTyped) {
  const Invocation call = Parse("submit import [a,b].obj jobs -o out --priority -5 [c] -- -d.obj").value();
  EXPECT_EQ(call.verb, Verb::kSubmitMany);
  EXPECT_THAT(call.words, ElementsAre("[a,b].obj", "jobs", "[c]", "-d.obj"));
  EXPECT_EQ(call.priority, -5);
  EXPECT_EQ(Parse("submit import a.obj -o out/")->verb, Verb::kSubmitMany);
  EXPECT_EQ(Parse("submit garment a.glb -o out/")->verb, Verb::kSubmit);
  EXPECT_THAT(Parse("submit import a.obj in/ -o out"), Refused("only models"));
}

TEST(Arguments, TellACommandFromItsSubcommands) {
  EXPECT_EQ(Parse("batch jobs.json --detach")->manifest, "jobs.json");
  EXPECT_EQ(Parse("batch list")->verb, Verb::kBatchList);
  EXPECT_EQ(Parse("batch status 12")->verb, Verb::kBatchStatus);
  EXPECT_EQ(Parse("workers resume host")->verb, Verb::kResumeWorkers);
  EXPECT_EQ(Parse("cache")->verb, Verb::kCacheStats);
  EXPECT_EQ(Parse("cache prune --keep 50GiB")->prune.keep_bytes(), int64_t{50} << 30);
  EXPECT_TRUE(Parse("cache prune --keep 0")->prune.has_keep_bytes());
  EXPECT_FALSE(Parse("cache prune --unused 2")->prune.has_keep_bytes());
  EXPECT_EQ(Parse("cache prune --unused 0.5")->prune.unused_seconds(), 43'200);
}

TEST(Arguments, TakeTheServerOnEitherSideOfTheCommand) {
  EXPECT_EQ(Parse("--server unix:a jobs")->server, "unix:a");
  EXPECT_EQ(Parse("status 12 --server unix:a")->server, "unix:a");
}

TEST(Arguments, AreRefusedWithWhatIsAllowed) {
  EXPECT_THAT(Parse(""), Refused("submit, jobs, status"));
  EXPECT_THAT(Parse("sumbit"), Refused("submit, jobs, status"));
  EXPECT_THAT(Parse("submit remesh a.obj -o b.obj"), Refused("retopo"));
  EXPECT_THAT(Parse("submit retopo --quad 500 a.obj -o b.obj"), Refused("--quads, --adaptivity"));
  EXPECT_THAT(Parse("submit retopo a.obj -o b.obj --quads -5"), Refused("from 100 to 200000"));
  EXPECT_THAT(Parse("submit retopo a.obj -o b.obj --quads"), Refused("--quads"));
  EXPECT_THAT(Parse("submit retopo a.obj -o b.obj --unwrap sometimes"), Refused("never"));
  EXPECT_THAT(Parse("submit retopo a.obj -o b.fbx"), Refused(".obj or .glb or .gltf"));
  EXPECT_THAT(Parse("submit retopo a.obj -o b.obj --thumbnail t.jpg"), Refused(".png"));
  EXPECT_THAT(Parse("submit retopo a.obj"), Refused("-o NAME.obj"));
  EXPECT_THAT(Parse("submit retopo -o b.obj"), Refused("INPUT"));
  EXPECT_THAT(Parse("submit retopo a.obj c.obj -o b.obj"), Refused("'c.obj'"));
  EXPECT_THAT(Parse("cancel"), Refused("ID"));
  EXPECT_THAT(Parse("cancel a b"), Refused("'b' is one argument too many"));
  EXPECT_THAT(Parse("submit retopo a.obj -o b.obj --priority 101"), Refused("-100 to 100"));
  EXPECT_THAT(Parse("batch"), Refused("list, status, watch"));
  EXPECT_THAT(Parse("batch a.json b.json"), Refused("'b.json'"));
  EXPECT_THAT(Parse("batch status"), Refused("batch's ID"));
  EXPECT_THAT(Parse("jobs --state done"), Refused("queued, running, succeeded"));
  EXPECT_THAT(Parse("cache clear"), Refused("stats, verify, prune"));
  EXPECT_THAT(Parse("cache prune --keep lots"), Refused("--keep"));
  EXPECT_THAT(Parse("cache prune --keep -1"), Refused("--keep"));
  EXPECT_THAT(Parse("cache prune --unused nan"), Refused("days"));
  EXPECT_THAT(Parse("workers drain"), Refused("NAME"));
  EXPECT_THAT(Parse("delete"), Refused("IDs"));
}

TEST(Help, ListsEverySettingAndHasExamplesThatParse) {
  for (const JobKind& kind : JobKinds()) {
    const std::string help = Parse("submit " + kind.name() + " --help")->text;
    for (const Setting& setting : kind.Settings()) EXPECT_THAT(help, HasSubstr(setting.Flag()));
    for (const std::string& example : kind.options().examples()) {
      EXPECT_THAT(help, HasSubstr(example));
      EXPECT_THAT(Parse("submit " + kind.name() + " " + example), IsOk());
    }
  }
}

TEST(ProgressBar, StaysInsideItsBrackets) {
  v1::Progress progress;
  progress.set_stage("field");
  progress.set_done(0.5);
  EXPECT_EQ(ProgressBar(progress), "[###############               ]  50% field");
  progress.set_done(7);
  EXPECT_EQ(ProgressBar(progress), "[##############################] 100% field");
}

}  // namespace
}  // namespace vix
