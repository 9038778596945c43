#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/batch/board.h"
#include "client/batch/manifest.h"
#include "client/batch/pattern.h"
#include "client/batch/record.h"
#include "client/replacement.h"
#include "proto/files.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto Refused(const char* text) { return Fails(absl::StatusCode::kInvalidArgument, text); }

class Manifest : public testing::Test {
 protected:
  absl::StatusOr<std::vector<PlannedJob>> Read(const std::string& text, const ManifestOptions& options = {}) const {
    scratch_.Write("art/jobs.json", text);
    return ReadManifest(At("jobs.json"), options);
  }

  absl::Status ReadJob(const std::string& members) const { return Read(R"({"jobs": [{)" + members + "}]}").status(); }
  std::string At(const std::string& name) const { return scratch_ / "art" / name; }

  Scratch scratch_;
};

TEST_F(Manifest, HasPathsRelativeToItselfAndNamesThatStayNames) {
  const std::vector<PlannedJob> jobs = Read(R"({"version": 1, "jobs": [
    {"kind": "retopo", "input": "in\\{a}.ply", "output": ["a.glb", "/abs/a.OBJ"], "priority": -3,  // A comment.
     "settings": {"quads": "300", "guide": ["eyes.obj:0.5"], "thumbnail": "a.png", "deadline": 5}},
    {"kind": "garment", "input": "b.glb", "output": "b/", "settings": {"garment": ["shirt", "my/coat.json"]}},
  ]})")
                                           .value();
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs[0].request.source().name(), At("in/{a}.ply"));
  EXPECT_THAT(jobs[0].request.formats(), ElementsAre("glb", "obj"));
  EXPECT_THAT(jobs[0].outputs.models, ElementsAre(At("a.glb"), "/abs/a.OBJ"));
  EXPECT_THAT(jobs[0].outputs.inputs, ElementsAre(At("in/{a}.ply"), At("eyes.obj")));
  EXPECT_EQ(jobs[0].outputs.extras.at("thumbnail.png"), At("a.png"));
  EXPECT_EQ(jobs[0].request.settings().retopo().remesh().quads(), 300);
  EXPECT_EQ(jobs[0].request.run().deadline(), 5);
  EXPECT_EQ(jobs[0].priority, -3);
  EXPECT_EQ(jobs[1].request.settings().garment().garment(0).built_in(), "shirt");
  EXPECT_EQ(jobs[1].request.settings().garment().garment(1).name(), At("my/coat.json"));
}

TEST_F(Manifest, FindsAnInputThatIsSpeltAnotherWay) {
  scratch_.Write("art/caf\u00E9.obj", "");
  const PlannedJob job = Read(R"({"jobs": [{"kind": "import", "input": "Cafe\u0301.OBJ", "output": "a.glb"}]})")->at(0);
  EXPECT_EQ(job.request.source().name(), At("caf\u00E9.obj"));
  EXPECT_THAT(job.request.warnings(), ElementsAre(HasSubstr("was found as")));
}

TEST_F(Manifest, MultipliesAMatrix) {
  const std::vector<PlannedJob> jobs =
      Read(R"({"jobs": [{"kind": "garment", "output": "{{o}}/{input}/{outfit}-{garment}",
    "matrix": {"input": ["b/orc.glb", "{outfit}.glb"], "outfit": ["mage", "r/monk.json"], "garment": [["hat", "belt"]]},
    "settings": {"rig": "{input}.rig.json"}}]})")
          .value();
  std::vector<std::string> outputs;
  for (const PlannedJob& job : jobs) outputs.push_back(job.outputs.models.at(0).lexically_relative(At("{o}")));
  EXPECT_THAT(outputs, ElementsAre("orc/mage-hat+belt", "orc/monk-hat+belt", "{outfit}/mage-hat+belt",
                                   "{outfit}/monk-hat+belt"));
  EXPECT_EQ(jobs[1].request.settings().garment().outfit().name(), At("r/monk.json"));
  EXPECT_EQ(jobs[1].request.settings().garment().rig().name(), At("orc.rig.json"));
}

TEST_F(Manifest, PutsAJobBeforeTheDefaultsAndThoseBeforeSettingsFiles) {
  scratch_.Write("art/vix.json", R"({"quads": 111, "adaptivity": 0.25, "feature_angle": 10, "thumbnail": "t.png"})");
  scratch_.Write("art/c.vix.json", "{");
  const std::vector<PlannedJob> jobs = Read(R"({
    "defaults": {"kind": "retopo", "output": "out/{input}.glb", "priority": 1, "settings": {"quads": 222, "lods": 2}},
    "jobs": [{"input": "a.obj", "priority": 3, "settings": {"quads": 333, "feature-angle": null}},
             {"input": "b.obj"}, {"input": "c.obj"}]})",
                                            {.priority = 2})
                                           .value();
  const auto& own = jobs[0].request.settings().retopo().remesh();
  EXPECT_EQ(own.quads(), 333);
  EXPECT_EQ(own.adaptivity(), 0.25);
  EXPECT_FALSE(own.has_feature_angle());
  EXPECT_EQ(jobs[0].priority, 3);
  EXPECT_EQ(jobs[1].request.settings().retopo().remesh().quads(), 222);
  EXPECT_EQ(jobs[1].outputs.extras.at("thumbnail.png"), At("out/b.t.png"));
  EXPECT_EQ(jobs[1].priority, 2);
  EXPECT_THAT(jobs[2].fault, Refused("c.vix.json, line 1"));
}

TEST_F(Manifest, NamesEveryMistakeWithItsPlace) {
  const std::string message(Read(R"({"job": 1, "jobs": [
    {"kind": "retopo", "input": "a.obj", "output": "a.glb", "ouput": "x"},
    {"kind": "retopo", "input": "a.obj", "output": "b.glb", "settings": {"qauds": 5, "adaptivity": 7}},
    {"kind": "import", "input": "b.obj", "output": "./x/../a.glb"},
    {"kind": "import", "input": "b.obj", "output": "a.obj"},
    {"kind": "garment", "input": "b.glb", "output": "{outfit}", "matrix": {"outfit": ["mage", "maeg"]}},
    {"kind": "garment", "input": "b.glb", "output": "nude"}]})")
                                .status()
                                .message());
  for (const char* part :
       {"8 mistakes", R"(jobs.json, line 1: there is no key "job")", R"(job 1, line 2: there is no key "ouput")",
        R"(job 2, line 3: retopo has no setting "qauds". Did you mean "quads"?)",
        R"(job 2, line 3: "adaptivity" takes)", "a.glb is also the output of", "a.obj is an input of",
        R"(job 5, line 6: "outfit" takes)", "job 6, line 7: This job needs"}) {
    EXPECT_THAT(message, HasSubstr(part));
  }
}

TEST_F(Manifest, RefusesWrongShapes) {
  EXPECT_THAT(Read(R"({"version": 2, "tasks": []})"), Refused("Upgrade Vix"));
  EXPECT_THAT(Read("[]"), Refused("one object with a list"));
  EXPECT_THAT(Read(R"({"jobs": [7]})"), Refused("a job is an object"));
  EXPECT_THAT(Read(R"({"jobs": [], "defaults": []})"), Refused("takes an object"));
  EXPECT_THAT(ReadJob(R"("input": "a.obj", "output": "a.glb")"), Refused(R"(no "kind")"));
  EXPECT_THAT(ReadJob(R"("kind": "remesh", "input": "a.obj", "output": "a.glb")"), Refused("one of retopo"));
  const std::string job = R"("kind": "retopo", "input": "a.obj", )";
  EXPECT_THAT(ReadJob(job + R"("output": "a.fbx")"), Refused("must end in"));
  EXPECT_THAT(ReadJob(job + R"("output": [])"), Refused("list of paths"));
  EXPECT_THAT(ReadJob(job + R"("output": "a.glb", "output": "b.glb")"), Refused("already given"));
  EXPECT_THAT(ReadJob(job + R"("output": "a.glb", "priority": 101)"), Refused("-100 to 100"));
  EXPECT_THAT(ReadJob(job + R"("output": "a.glb", "matrix": {"quads": []})"), Refused("one or more"));
  EXPECT_THAT(ReadJob(job + R"("output": "a.glb", "matrix": {"quads": [200, 300]})"), Refused("several jobs"));
  EXPECT_THAT(ReadJob(job + R"("output": "{quad}.glb", "matrix": {"quads": [200]})"), Refused("{input}, {quads}"));
  EXPECT_THAT(ReadJob(job + R"("output": "a.glb", "matrix": {"quads": [200]}, "settings": {"quads": 300})"),
              Refused("matrix too"));
}

TEST_F(Manifest, RefusesAHugeMatrixWithoutExpandingIt) {
  const std::string list = "[" + absl::StrJoin(std::vector<int>(1000, 100), ",") + "]";
  EXPECT_THAT(ReadJob(absl::StrCat(R"("kind": "retopo", "input": "a.obj", "output": "a.glb", "matrix": {"quads": )",
                                   list, R"(, "threads": )", list, R"(, "deadline": )", list, "}")),
              Refused("1000000000 jobs, and a manifest may have 100000"));
}

TEST_F(Manifest, SeesAClashThroughALink) {
  scratch_.Write("art/in/a.obj", "");
  std::filesystem::create_directory_symlink("in", At("out"));
  EXPECT_THAT(ReadJob(R"("kind": "import", "input": "in/a.obj", "output": "out/a.obj")"),
              Refused("an input of the job"));
}

TEST(Pattern, RefusesALoneBrace) {
  for (const char* pattern : {"{a", "a}", "{a}}", "{"})
    EXPECT_THAT(FillPattern(pattern, {{"a", "x"}}), Refused("lone brace"));
  EXPECT_EQ(FillPattern("{{{a-b}}}", {{"a_b", "x"}}).value(), "{x}");
}

TEST(BatchRecord, KeepsAnyPathAndKnowsDamageAndNewerVersions) {
  const Scratch scratch;
  PlannedJob job = {.outputs = {.models = {"/o/\xFF \"\\\n模.glb"}, .extras = {{"thumbnail.png", "t.png"}}}};
  job.request.mutable_source()->set_name("/in.obj");
  ASSERT_THAT(WriteBatchRecord(scratch.path(), "abc", {.jobs = {job}}), IsOk());
  const std::vector<PlannedJob> jobs = ReadBatchRecord(scratch.path(), "abc")->jobs;
  EXPECT_EQ(jobs.at(0).outputs.models, job.outputs.models);
  EXPECT_EQ(jobs.at(0).outputs.extras.at("thumbnail.png"), std::filesystem::current_path() / "t.png");

  const std::string text = scratch.Read("abc.jsonl");
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    scratch.Write("cut.jsonl", text.substr(0, size));
    EXPECT_THAT(ReadBatchRecord(scratch.path(), "cut"), Fails(absl::StatusCode::kInternal, "damaged"));
  }
  scratch.Write("new.jsonl", R"({"version": 2})");
  EXPECT_THAT(ReadBatchRecord(scratch.path(), "new"), Fails(absl::StatusCode::kInternal, "newer"));
  EXPECT_THAT(ReadBatchRecord(scratch.path(), "./abc"), Fails(absl::StatusCode::kNotFound, "no record"));
}

TEST(BatchBoard, HandsOnEachEndOnce) {
  const auto ended = [](const std::string& id) {
    v1::Job job;
    job.set_id(id);
    job.mutable_outcome();
    return job;
  };
  BatchBoard board("b", 2);
  const std::string early = board.BeginSending(0);
  board.Hear(ended(early));
  v1::Job answer;
  EXPECT_TRUE(board.EndSending(0, answer));
  board.Hear(ended(early));

  const std::string lost = board.BeginSending(1);
  const std::string anew = board.BeginSending(1);
  answer.Clear();
  EXPECT_FALSE(board.EndSending(1, answer));
  for (const std::string& stranger : {lost, std::string("b-3"), std::string("b-"), std::string("c-2")})
    board.Hear(ended(stranger));
  EXPECT_THAT(board.Awaited(), ElementsAre(anew));
  board.Hear(ended(anew));
  EXPECT_EQ(board.Take()->job.id(), anew);
  board.Finish(0);
  board.Finish(1);
  EXPECT_FALSE(board.Take());
}

TEST(IsUpToDate, HoldsOnlyForTheBytesThatWritingWouldGive) {
  const Scratch scratch;
  std::mt19937 random(9);
  const std::vector<std::string> words = {"v 1 2 3\n", "vix-result.mtl", "vix-result_a.png", "vix-res", "v.m", " "};
  for (int round = 0; round < 200; ++round) {
    std::string stored = "vix-result.mtl ";
    for (int i = 0; i < 20; ++i) stored += words[random() % words.size()] + " ";
    OutputFile file = {.path = scratch / "v.obj"};
    if (round % 2 == 0) file.renames = {{"vix-result.mtl", "v.mtl"}, {"vix-result_a.png", "v_a.png"}};
    *file.artefact.mutable_digest() = ToProto(DigestOf(stored));
    std::string written = absl::StrReplaceAll(stored, file.renames);
    scratch.Write("v.obj", written);
    EXPECT_TRUE(IsUpToDate(file)) << written;
    scratch.Write("v.obj", stored);
    EXPECT_EQ(IsUpToDate(file), file.renames.empty());
    written[random() % written.size()] = '!';
    scratch.Write("v.obj", written);
    EXPECT_FALSE(IsUpToDate(file)) << written;
  }
}

}  // namespace
}  // namespace vix
