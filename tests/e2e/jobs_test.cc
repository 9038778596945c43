// What a user sees when nothing breaks but the input.
#include <fcntl.h>

#include <csignal>

#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(Service, WritesEveryOutputOfOneRun) {
  scratch_.Write("in.obj", "mesh\n");
  const Finished run = Submit("in.obj", {"-o", "out/a b.obj", "--thumbnail", "out/t.png", "--quads", "321"});
  ASSERT_EQ(run.exit_code(), 0) << run.err;
  EXPECT_THAT(scratch_.Files("out"), ElementsAre("a b.mtl", "a b.obj", "result.glb", "t.png"));
  EXPECT_EQ(scratch_.Read("out/a b.obj"), "mtllib a b.mtl\nmesh\n");
  EXPECT_EQ(run.err, "warning: in.obj was only echoed.\n");

  const Json job = run.json();
  EXPECT_EQ(job.at("kind"), "retopo");
  EXPECT_EQ(job.at("state"), "succeeded");
  EXPECT_EQ(job.at("cached"), false);
  EXPECT_EQ(job.at("report"), (Json{{"quads", 321}}));
  EXPECT_EQ(job.at("settings").at("adaptivity"), 0.5);
  EXPECT_EQ(job.at("artefacts").at(0).at("sha256"), DigestOf(Result()).sha256);
  EXPECT_EQ(job.at("artefacts").at(0).at("paths"), Json::array({"out/result.glb"}));
  EXPECT_TRUE(job.at("stages").contains("echo"));
  EXPECT_GT(job.at("peak_memory_bytes"), 0);
  EXPECT_FALSE(job.contains("error"));
}

TEST_F(Service, AnswersFromTheCacheUnderEachUsersOwnFileName) {
  OpenGate();
  const std::string contents = WriteGated("first.obj");
  const Json first = Submit("first.obj").json();
  scratch_.Write("'$(x)' \xE9.obj", contents);
  const Json hit = Submit("'$(x)' \xE9.obj", {"--threads", "7", "--quads", "5000"}).json();
  EXPECT_EQ(hit.at("cached"), true);
  EXPECT_EQ(hit.at("key"), first.at("key"));
  EXPECT_EQ(hit.at("warnings"), Json::array({"'$(x)' \uFFFD.obj was only echoed."}));
  EXPECT_EQ(AwaitRuns(1).size(), 1);

  EXPECT_EQ(Submit("first.obj", {"--no-cache"}).json().at("cached"), false);
  EXPECT_EQ(AwaitRuns(2).size(), 2);
}

TEST_F(Service, RunsEqualRequestsInFlightOnce) {
  const std::string contents = WriteGated("in.obj");
  const Words ids = {Detach("in.obj"), Detach("in.obj"), Detach("in.obj")};
  OpenGate();
  for (const std::string& id : ids) EXPECT_EQ(Fetch(id).exit_code(), 0);
  EXPECT_EQ(Result(), contents);
  EXPECT_EQ(AwaitRuns(1).size(), 1);
}

TEST_F(Service, CarriesEmptyFilesAndFilesFarPastAMessage) {
  std::string large;
  for (int i = 0; large.size() < (size_t{24} << 20); ++i) large += std::to_string(i);
  for (const std::string& contents : {std::string(), large}) {
    scratch_.Write("in.ply", contents);
    ASSERT_EQ(Submit("in.ply").exit_code(), 0);
    EXPECT_EQ(DigestOf(Result()), DigestOf(contents));
  }
}

TEST_F(Service, SendsAModelsFilesAndKeysThem) {
  const std::string model = "mtllib paint/red.mtl\nv 0 0 0\n";
  scratch_.Write("model/in.obj", model);
  ASSERT_EQ(Submit("model/in.obj").exit_code(), 0);
  EXPECT_EQ(Result(), model);

  for (const std::string paint : {"red", "redder"}) {
    scratch_.Write("model/paint/red.mtl", paint);
    EXPECT_EQ(Submit("model/in.obj").json().at("cached"), false);
    EXPECT_THAT(Result(), testing::EndsWith("paint/red.mtl=" + paint + "\n"));
  }
  EXPECT_EQ(Submit("model/in.obj").json().at("cached"), true);
}

TEST_F(Service, SendsNothingFromOutsideTheModelsFolderAndSaysSo) {
  scratch_.Write("model-private/secret.mtl", "classified");
  scratch_.Write("model/in.obj", "");
  std::filesystem::create_symlink(scratch_ / "model-private/secret.mtl", scratch_ / "model/link.mtl");
  for (const std::string& name :
       Words{"../model-private/secret.mtl", scratch_ / "model-private/secret.mtl", "link.mtl"}) {
    scratch_.Write("model/in.obj", "mtllib " + name + "\nv 0 0 0\n");
    const Finished run = Submit("model/in.obj");
    EXPECT_EQ(run.exit_code(), 0);
    EXPECT_THAT(run.err, HasSubstr("refers to " + name + ", which was left out"));
    EXPECT_THAT(Result(), Not(HasSubstr("classified")));
  }
  EXPECT_THAT(scratch_.Files("home"), Not(Contains(HasSubstr(DigestOf("classified").sha256))));
}

TEST_F(Service, FailsWithACodeAndTheUsersFileAndWritesNothing) {
  scratch_.Write("bad.obj", "#! refuse\n");
  const Finished run = Submit("bad.obj");
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_EQ(run.json().at("error"),
            (Json{{"code", "bad_input"}, {"message", "bad.obj is no good at byte \uFFFD."}, {"retryable", false}}));
  EXPECT_THAT(run.err, HasSubstr("bad.obj is no good"));
  EXPECT_FALSE(scratch_.Has("out"));
}

TEST_F(Service, RefusesAWrongCallBeforeStartingAnything) {
  scratch_.Write("in.obj", "");
  for (const Finished& run : {Submit("absent.obj"), Submit("."), Submit("in.obj", {"--quads", "1"}),
                              Submit("in.obj", {"--server", "nonsense"})}) {
    EXPECT_EQ(run.exit_code(), 2) << run.err;
    EXPECT_EQ(run.json().at("error").at("code"), "bad_request");
  }
  EXPECT_FALSE(scratch_.Has("home"));
}

TEST_F(Service, OverwritesNeitherTheInputNorAFileThatItRefersTo) {
  const std::string model = "mtllib paint.mtl\nv 0 0 0\n";
  scratch_.Write("model/in.obj", model);
  scratch_.Write("model/paint.mtl", "mine");
  EXPECT_EQ(Client({"submit", "retopo", "model/in.obj", "-o", "model/paint.obj"}).exit_code(), 2);

  const std::string id = Submit("model/in.obj", {"-o", "low.obj", "--detach"}).json().at("id");
  EXPECT_EQ(Client({"fetch", id, "-o", "model/in.obj"}).exit_code(), 2);
  std::filesystem::rename(scratch_ / "model", scratch_ / "moved");
  for (const char* output : {"moved/in.obj", "moved/paint.obj"})
    EXPECT_THAT(Client({"fetch", id, "-o", output}).err, HasSubstr("it is an input"));
  EXPECT_THAT(scratch_.Files("moved"), ElementsAre("in.obj", "paint.mtl"));
  EXPECT_EQ(scratch_.Read("moved/in.obj"), model);
  EXPECT_EQ(scratch_.Read("moved/paint.mtl"), "mine");
  EXPECT_EQ(Client({"fetch", id, "-o", "moved/low.obj"}).exit_code(), 0);
}

TEST_F(Service, ShowsAJobThroughItsLife) {
  WriteGated("in.obj");
  std::string id = Client({"submit", "retopo", "in.obj", "-o", "a.glb", "--detach"}).out;
  id.pop_back();
  EXPECT_TRUE(Eventually([&] { return Client({"status", id}).out.find("running (50%, await)") != std::string::npos; }));
  EXPECT_THAT(Client({"workers"}).out, HasSubstr(id));
  EXPECT_THAT(Client({"jobs"}).out, testing::ContainsRegex(id + " +retopo .* running .* in.obj"));

  Running watcher = Start("vixclient", {"watch", id});
  OpenGate();
  EXPECT_EQ(watcher.Wait().out, "An echo.\n");
  EXPECT_FALSE(scratch_.Has("a.glb"));
  const Finished other_format = Client({"fetch", id, "-o", "a.obj"});
  EXPECT_EQ(other_format.exit_code(), 2);
  EXPECT_THAT(other_format.err, HasSubstr("submitted for .glb only"));
  EXPECT_EQ(Client({"fetch", id, "-o", "a.glb", "--thumbnail", "a.png"}).exit_code(), 2);
  EXPECT_THAT(Client({"fetch", id, "-o", "a.glb"}).out, HasSubstr("Wrote a.glb"));
  EXPECT_EQ(Client({"status", "nothing", "--json"}).json().at("error").at("code"), "not_found");
}

TEST_F(Service, SaysSoIfItCannotPrint) {
  const File full = File::Open("/dev/full", O_WRONLY).value();
  const File err = File::InMemory("stderr").value();
  EXPECT_EQ(Process::Start({programs_ / "vixclient", "--version"}, {nullptr, &full, &err})->Wait().exit_code, 1);
  EXPECT_THAT(err.ReadTail(1000).value(), HasSubstr("Can't write to standard output"));
}

TEST_F(Service, AcceptsJobsWhileEveryWorkerIsBusy) {
  Words ids;
  for (int i = 0; i < 10; ++i) {
    WriteGated(std::to_string(i));
    ids.push_back(Detach(std::to_string(i)));
  }
  EXPECT_EQ(Client({"jobs", "--limit", "1", "--json"}).json().at("jobs").at(0).at("state"), "queued");
  OpenGate();
  for (const std::string& id : ids) EXPECT_EQ(Client({"watch", id}).exit_code(), 0);
}

TEST_F(Service, CancelKillsTheRunnerAndEndsTheWaitingClient) {
  WriteGated("in.obj");
  Running client = StartSubmit("in.obj");
  const pid_t runner = AwaitRuns(1)[0];
  EXPECT_EQ(Client({"cancel", Client({"jobs", "--json"}).json().at("jobs").at(0).at("id")}).exit_code(), 0);
  const Finished run = client.Wait();
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_EQ(run.json().at("state"), "cancelled");
  EXPECT_TRUE(Eventually([&] { return !IsAlive(runner); }));
}

TEST_F(Service, InterruptingSubmitCancelsItsJob) {
  WriteGated("in.obj");
  Running client = StartSubmit("in.obj");
  AwaitRuns(1);
  kill(client.process.pid(), SIGINT);
  const Finished run = client.Wait();
  EXPECT_EQ(run.ending.signal, SIGINT);
  EXPECT_THAT(run.err, testing::ContainsRegex("Job [0-9a-f]+ was cancelled"));
  EXPECT_EQ(Client({"jobs", "--json"}).json().at("jobs").at(0).at("state"), "cancelled");
}

}  // namespace
}  // namespace vix
