// Batches, from the manifest to the files, with real processes.
#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Batch : public Service {
 protected:
  // art/jobs.json makes art/out/NAME.`format` of each art/NAME.obj.
  void WriteManifest(const Words& names, const std::string& format = "glb") const {
    Json jobs = Json::array();
    for (const std::string& name : names)
      jobs.push_back({{"kind", "retopo"}, {"input", name + ".obj"}, {"output", "out/" + name + "." + format}});
    scratch_.Write("art/jobs.json", Json({{"jobs", jobs}}).dump());
  }

  Words WriteGatedJobs(int count) const {
    Words names;
    for (int i = 0; i < count; ++i) WriteGated("art/" + names.emplace_back(absl::StrCat(i)) + ".obj");
    WriteManifest(names);
    return names;
  }

  Running StartBatch(const Words& more = {}) const {
    Words arguments = {"batch", "art/jobs.json", "--json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return Start("vixclient", arguments);
  }
  Finished Run(const Words& more = {}) const { return StartBatch(more).Wait(); }

  Json Newest() const { return Client({"batch", "list", "--json"}).json().at("batches").at(0); }
  void AwaitAllSubmitted() const {
    AwaitRuns(1);
    ASSERT_TRUE(Eventually([&] { return Newest().at("absent") == 0; }));
  }

  // With one worker, so that jobs run in the queue's order. Clients take it for their private server.
  Running StartServer(const Words& more = {}) const {
    Words arguments = {"--data", home_, "--listen", "unix:" + (home_ / "server.sock").native(), "--workers", "1"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    Running server = Start("vixserver", arguments);
    EXPECT_TRUE(Eventually([&] { return ServerPid() != 0; })) << server.ErrorsSoFar();
    return server;
  }

  // How many jobs of the batch ended before that job did.
  int EndedBefore(const std::string& batch, const std::string& id) const {
    const auto end_of = [](const v1::Job& job) { return std::pair(job.end_time().seconds(), job.end_time().nanos()); };
    const v1::Job job = Connect()->GetJob(id).value();
    v1::ListJobsRequest request;
    request.set_batch_id(batch);
    return static_cast<int>(std::ranges::count_if(Connect()->ListJobs(request)->jobs(),
                                                  [&](const v1::Job& each) { return end_of(each) < end_of(job); }));
  }
};

TEST_F(Batch, AFailureStopsNoOtherAndIsNamedAtTheEnd) {
  for (const std::string name : {"a", "模 型"}) scratch_.Write("art/" + name + ".obj", name);
  scratch_.Write("art/bad.obj", "#! refuse\n");
  scratch_.Write("art/a.vix.json", R"({"quads": 321})");
  WriteManifest({"a", "bad", "absent", "模 型"});
  const Finished run = Run();
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_THAT(scratch_.Files("art/out"), ElementsAre("a.glb", "模 型.glb"));
  EXPECT_EQ(scratch_.Read("art/out/模 型.glb"), "模 型");
  EXPECT_THAT(run.err, HasSubstr("These failed:\n  art/bad.obj -> art/out/bad.glb: art/bad.obj is no good"));
  EXPECT_THAT(run.err, HasSubstr("\n  art/absent.obj -> art/out/absent.glb: Can't open"));
  const Json summary = run.json();
  EXPECT_EQ(summary.at("succeeded"), 2);
  EXPECT_EQ(summary.at("failed"), 2);
  EXPECT_EQ(summary.at("jobs").at(0).at("report").at("quads"), 321);
  EXPECT_EQ(summary.at("jobs").at(0).at("batch"), summary.at("id"));
  EXPECT_EQ(summary.at("jobs").at(1).at("error").at("code"), "bad_input");
  EXPECT_EQ(summary.at("jobs").at(2).at("input"), "art/absent.obj");
  EXPECT_EQ(summary.at("jobs").at(2).at("outputs"), Json({"art/out/absent.glb"}));

  const Finished fetched = Client({"batch", "fetch", summary.at("id")});
  EXPECT_EQ(fetched.out, "2 of 4 succeeded, 2 failed. Wrote 0 files; 2 up to date.\n");
  EXPECT_THAT(fetched.err, HasSubstr("never submitted"));
  EXPECT_THAT(Client({"batch", "status", summary.at("id")}).out, HasSubstr("bad.obj is no good"));
}

TEST_F(Batch, AMistakeSubmitsNothing) {
  scratch_.Write("art/a.obj", "a");
  WriteManifest({"a", "a"});
  const Finished run = Run();
  EXPECT_EQ(run.exit_code(), 2);
  EXPECT_THAT(run.err, HasSubstr("job 2, line 1: art/out/a.glb is also the output of art/jobs.json, job 1"));
  EXPECT_FALSE(scratch_.Has("home"));
}

TEST_F(Batch, RunAgainItDoesOnlyWhatChanged) {
  for (const std::string name : {"same", "edited", "spoilt"}) scratch_.Write("art/" + name + ".obj", name);
  WriteManifest({"same", "edited", "spoilt"}, "obj");
  ASSERT_EQ(Run().json().at("files_written"), 6);
  const fs::file_time_type long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  fs::last_write_time(scratch_ / "art/out/same.obj", long_ago);
  scratch_.Write("art/edited.obj", "new");
  scratch_.Write("art/out/spoilt.obj", "mtllib spoilt.mtl\nSPOILT");

  const Finished run = Client({"batch", "art/jobs.json", "--explain"});
  EXPECT_EQ(run.exit_code(), 0);
  EXPECT_THAT(run.out, testing::MatchesRegex("art/edited.obj -> art/out/edited.obj: [^\n]+\n3 of 3 succeeded .2 from "
                                             "the cache.. Wrote 2 files; 4 up to date.\n"));
  EXPECT_EQ(fs::last_write_time(scratch_ / "art/out/same.obj"), long_ago);
  EXPECT_EQ(scratch_.Read("art/out/edited.obj"), "mtllib edited.mtl\nnew");
  EXPECT_EQ(scratch_.Read("art/out/spoilt.obj"), "mtllib spoilt.mtl\nspoilt");
}

TEST_F(Batch, EachJobOfAMatrixGetsItsOwnResult) {
  Json matrix = {{"input", Json::array()}, {"quads", {100, 200, 300, 400, 500}}};
  for (int i = 0; i < 8; ++i) {
    scratch_.Write(absl::StrCat("art/", i, ".obj"), std::string(300'000, static_cast<char>('a' + i)));
    matrix["input"].push_back(absl::StrCat(i, ".obj"));
  }
  const Json job = {{"kind", "retopo"}, {"matrix", matrix}, {"output", "out/{input}/{quads}.glb"}};
  scratch_.Write("art/jobs.json", Json({{"jobs", Json::array({job})}}).dump());
  const Json jobs = Run().json().at("jobs");
  ASSERT_EQ(jobs.size(), 40);
  for (int i = 0; i < 40; ++i) {
    const int quads = 100 * (i % 5 + 1);
    EXPECT_EQ(jobs[i].at("report").at("quads"), quads);
    EXPECT_TRUE(scratch_.Read(absl::StrCat("art/out/", i / 5, "/", quads, ".glb")) ==
                scratch_.Read(absl::StrCat("art/", i / 5, ".obj")));
  }
  EXPECT_EQ(Run().json().at("cached"), 40);
}

TEST_F(Batch, ACompanionFileReplacesNoOtherJobsInput) {
  scratch_.Write("art/a.obj", "a");
  scratch_.Write("art/b.mtl", "precious");
  scratch_.Write(
      "art/jobs.json",
      R"({"defaults": {"kind": "retopo"}, "jobs": [{"input": "a.obj", "output": "b.obj"}, {"input": "b.mtl", "output": "c.glb"}]})");
  EXPECT_THAT(Run().err, HasSubstr("Can't write art/b.mtl: it is an input of the job for art/c.glb"));
  EXPECT_EQ(scratch_.Read("art/b.mtl"), "precious");
}

TEST_F(Batch, OneThatIsDetachedCanBeCancelledRetriedAndFetched) {
  WriteGatedJobs(5);
  const std::string id = Run({"--detach"}).json().at("id");
  fs::remove(scratch_ / "art/jobs.json");
  EXPECT_EQ(Client({"batch", "cancel", id, "--json"}).json().at("cancelled"), 5);
  EXPECT_EQ(Client({"batch", "watch", id}).exit_code(), 1);
  EXPECT_EQ(Client({"jobs", "--batch", id, "--state", "cancelled", "--json"}).json().at("jobs").size(), 5);
  OpenGate();
  EXPECT_EQ(Client({"batch", "retry", id, "--detach"}).exit_code(), 0);
  EXPECT_EQ(Client({"batch", "watch", id, "--json"}).json().at("state"), "succeeded");
  EXPECT_FALSE(scratch_.Has("art/out"));
  EXPECT_EQ(Client({"batch", "fetch", id}).exit_code(), 0);
  EXPECT_EQ(scratch_.Read("art/out/4.glb"), scratch_.Read("art/4.obj"));

  fs::remove_all(home_ / "batches");
  EXPECT_THAT(Client({"batch", "fetch", id}).err, HasSubstr("no record"));
}

TEST_F(Batch, FetchSendsAgainWhatHasLeftTheCacheAndDeleteForgetsAll) {
  WriteGatedJobs(3);
  OpenGate();
  const std::string id = Run({"--detach"}).json().at("id");
  for (int round = 0; round < 2; ++round) {
    ASSERT_EQ(Client({"batch", "watch", id}).exit_code(), 0);
    ASSERT_EQ(Client({"cache", "prune", "--keep", "0"}).exit_code(), 0);
    fs::remove_all(scratch_ / "art/out");
    EXPECT_EQ(Client({"batch", "fetch", id}).exit_code(), 0);
    EXPECT_EQ(scratch_.Read("art/out/2.glb"), scratch_.Read("art/2.obj"));
  }
  EXPECT_EQ(Newest().at("succeeded"), 3);
  EXPECT_EQ(Client({"batch", "delete", id}).exit_code(), 0);
  EXPECT_EQ(Client({"cache", "--json"}).json().at("bytes"), 0);
}

TEST_F(Batch, RetrySendsAJobThatNeverReachedTheQueue) {
  WriteManifest({"late"});
  const std::string id = Run().json().at("id");
  scratch_.Write("art/late.obj", "here now");
  EXPECT_EQ(Client({"batch", "retry", id}).exit_code(), 0);
  EXPECT_EQ(scratch_.Read("art/out/late.glb"), "here now");
}

TEST_F(Batch, CtrlCCancelsItAndSigtermLeavesIt) {
  WriteGatedJobs(4);
  Running interrupted = StartBatch();
  AwaitAllSubmitted();
  kill(interrupted.process.pid(), SIGINT);
  EXPECT_EQ(interrupted.Wait().ending.signal, SIGINT);
  const Json cancelled = Newest();
  EXPECT_EQ(cancelled.at("cancelled"), 4);

  Running terminated = StartBatch();
  ASSERT_TRUE(Eventually([&] { return Newest().at("id") != cancelled.at("id"); }));
  AwaitAllSubmitted();
  kill(terminated.process.pid(), SIGTERM);
  EXPECT_THAT(terminated.Wait().err, HasSubstr("batch fetch"));
  OpenGate();
  EXPECT_EQ(Client({"batch", "fetch", Newest().at("id"), "--json"}).json().at("files_written"), 4);
  EXPECT_EQ(Client({"batch", "retry", cancelled.at("id"), "--json"}).json().at("files_kept"), 4);
}

TEST_F(Batch, OutlastsItsServerAndAJobThatIsDeleted) {
  WriteGatedJobs(6);
  Running client = StartBatch();
  AwaitAllSubmitted();
  ASSERT_EQ(Client({"delete", Newest().at("id").get<std::string>() + "-6"}).exit_code(), 0);
  const pid_t server = ServerPid();
  ASSERT_GT(server, 0);
  kill(server, SIGKILL);
  OpenGate();
  const Finished run = client.Wait();
  EXPECT_EQ(run.json().at("succeeded"), 5) << run.err;
  EXPECT_THAT(scratch_.Files("art/out"), ElementsAre("0.glb", "1.glb", "2.glb", "3.glb", "4.glb"));
}

TEST_F(Batch, AJobWhoseInputTheServerLostIsSubmittedAnew) {
  ASSERT_EQ(Client({"pause"}).exit_code(), 0);
  scratch_.Write("art/a.obj", "mesh");
  WriteManifest({"a"});
  Running client = StartBatch();
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(client.ErrorsSoFar(), "paused"); }));
  int spoilt = 0;
  for (const std::string& file : scratch_.Files("home")) {
    if (absl::StrContains(file, DigestOf("mesh").sha256.substr(8)))
      spoilt += static_cast<int>(fs::remove(home_ / file));
  }
  ASSERT_EQ(spoilt, 1);
  ASSERT_EQ(Client({"resume"}).exit_code(), 0);
  const Finished run = client.Wait();
  EXPECT_EQ(run.exit_code(), 0) << run.err;
  EXPECT_THAT(run.json().at("jobs").at(0).at("id").get<std::string>(), testing::EndsWith("-1-2"));
  EXPECT_EQ(scratch_.Read("art/out/a.glb"), "mesh");
  EXPECT_EQ(Newest().at("state"), "succeeded");
}

TEST_F(Batch, AnotherClientsJobAndAHigherPriorityOvertakeIt) {
  const Running server = StartServer();
  WriteGatedJobs(12);
  const std::string batch = Run({"--detach"}).json().at("id");
  for (const std::string name : {"theirs", "urgent", "later"}) scratch_.Write(name + ".obj", name);
  const std::string later = Submit("later.obj", {"--detach", "--priority", "-1"}).json().at("id");
  const std::string urgent = Submit("urgent.obj", {"--detach", "--priority", "5"}).json().at("id");
  setenv("VIX_CLIENT", "another", 1);
  const std::string theirs = Detach("theirs.obj");
  unsetenv("VIX_CLIENT");
  OpenGate();
  ASSERT_EQ(Client({"watch", later}).exit_code(), 0);
  ASSERT_EQ(Client({"batch", "watch", batch}).exit_code(), 0);
  EXPECT_LE(EndedBefore(batch, theirs), 2);
  EXPECT_LE(EndedBefore(batch, urgent), 1);
  EXPECT_GE(EndedBefore(batch, later), 12);
}

TEST_F(Batch, WaitsForRoomInAFullQueue) {
  const Running server = StartServer({"--queue-limit", "2"});
  WriteGatedJobs(24);
  Running client = StartBatch();
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(client.ErrorsSoFar(), "queue is full"); }));
  scratch_.Write("one.obj", "one");
  Detach("one.obj");  // A client's first single job is let past a batch.
  scratch_.Write("one.obj", "two");
  Running single = StartSubmit("one.obj");
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(single.ErrorsSoFar(), "queue is full"); }));
  OpenGate();
  EXPECT_EQ(single.Wait().exit_code(), 0);
  EXPECT_EQ(client.Wait().json().at("succeeded"), 24);
}

TEST_F(Batch, SubmitRunsManyFilesAtOnce) {
  const std::string first = WriteGated("a.obj");
  WriteGated("sub/b.obj");
  Running client = Start("vixclient", {"submit", "retopo", "a.obj", "sub/b.obj", "absent.obj", "-o", "out"});
  AwaitRuns(2);
  OpenGate();
  const Finished run = client.Wait();
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_THAT(run.err, testing::EndsWith("2 of 3 succeeded. These failed:\n  absent.obj\n"));
  EXPECT_THAT(scratch_.Files("out"), ElementsAre("a.glb", "b.glb"));
  EXPECT_EQ(scratch_.Read("out/a.glb"), first);

  EXPECT_THAT(Client({"submit", "retopo", "a.obj", "-o", "out"}).out,
              AllOf(HasSubstr("Up to date: out/a.glb"), Not(HasSubstr("Wrote"))));
  EXPECT_EQ(Client({"submit", "retopo", "b.obj", "sub/b.obj", "-o", "out"}).exit_code(), 2);
}

}  // namespace
}  // namespace vix
