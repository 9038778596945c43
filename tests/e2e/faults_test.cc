// Runners, workers and servers die, and blobs rot.
#include <csignal>
#include <random>
#include <thread>

#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::HasSubstr;

// Never with 0, which would mean the test's own process group.
void Kill(pid_t pid) {
  ASSERT_GT(pid, 0);
  kill(pid, SIGKILL);
}

class Faults : public Service {
 protected:
  // Runs `script` beside another job, which it must not harm, and returns its error.
  Json FailureOf(const std::string& script, const Words& flags = {}) {
    WriteGated("bystander.obj");
    const std::string bystander = Detach("bystander.obj");
    AwaitRuns(1);
    scratch_.Write("in.obj", script);
    const Finished run = Submit("in.obj", flags);
    EXPECT_EQ(run.exit_code(), 1);
    EXPECT_EQ(run.json().at("attempts"), 1);
    EXPECT_FALSE(scratch_.Has("out"));

    OpenGate();
    const Json other = Fetch(bystander).json();
    EXPECT_EQ(other.at("state"), "succeeded");
    EXPECT_EQ(other.at("attempts"), 1);
    return run.json().at("error");
  }

  pid_t BusyWorker() {
    const v1::ListWorkersResponse list = Connect()->ListWorkers().value();
    for (const v1::Worker& worker : list.workers()) {
      if (!worker.job_ids().empty()) return worker.pid();
    }
    return 0;
  }

  // Flips a bit of each stored blob whose name starts with `prefix`.
  void Damage(const std::string& prefix) {
    for (const std::string& name : scratch_.Files("home/blobs")) {
      if (!std::filesystem::path(name).filename().native().starts_with(prefix)) continue;
      std::string bytes = scratch_.Read("home/blobs/" + name);
      bytes.back() ^= 1;
      scratch_.Write("home/blobs/" + name, bytes);
    }
  }
};

TEST_F(Faults, ACrashEndsItsJobWithTheSignalAndTheStage) {
  const Json error = FailureOf("#! crash\n");
  EXPECT_EQ(error.at("code"), "runner_crashed");
  EXPECT_THAT(error.at("message"),
              HasSubstr("in.obj crashed with signal 11 (Segmentation fault) in the stage 'crash'"));
}

TEST_F(Faults, AnUncaughtExceptionIsQuoted) {
  EXPECT_THAT(FailureOf("#! throw\n").at("message"), HasSubstr("a scripted exception"));
}

TEST_F(Faults, AHangEndsAtTheDeadline) {
  EXPECT_EQ(FailureOf("#! await never\n", {"--deadline", "1"}).at("code"), "deadline_exceeded");
}

TEST_F(Faults, AHogEndsAtTheMemoryLimit) {
  const Json error = FailureOf("#! hog\n", {"--memory-limit", "100"});
  EXPECT_EQ(error.at("code"), "memory_limit");
  EXPECT_THAT(error.at("message"), HasSubstr("100 MiB in the stage 'hog'"));
}

TEST_F(Faults, AKilledRunnerIsWorthARetry) {
  WriteGated("in.obj");
  Running client = StartSubmit("in.obj");
  Kill(AwaitRuns(1)[0]);
  const Json error = client.Wait().json().at("error");
  EXPECT_EQ(error.at("code"), "runner_killed");
  EXPECT_EQ(error.at("retryable"), true);
}

TEST_F(Faults, AKilledWorkersJobRunsAgainAndTheWorkerIsReplaced) {
  const std::string contents = WriteGated("in.obj");
  Running client = StartSubmit("in.obj");
  // The third run needs a new worker, where the server keeps only two.
  for (const size_t run : {1, 2}) {
    const pid_t runner = AwaitRuns(run).back();
    Kill(BusyWorker());
    EXPECT_TRUE(Eventually([&] { return !IsAlive(runner); }));
  }
  AwaitRuns(3);
  OpenGate();
  EXPECT_EQ(client.Wait().json().at("attempts"), 3);
  EXPECT_EQ(Result(), contents);
  EXPECT_TRUE(Eventually([&] { return Connect()->ListWorkers()->workers_size() >= 2; }));
}

TEST_F(Faults, AWatchingClientOutlivesAKilledServer) {
  const std::string contents = WriteGated("in.obj");
  Running client = StartSubmit("in.obj");
  const pid_t runner = AwaitRuns(1)[0];
  const pid_t worker = BusyWorker();
  Kill(ServerPid());
  EXPECT_TRUE(Eventually([&] { return !IsAlive(worker) && !IsAlive(runner); }));
  AwaitRuns(2);
  OpenGate();
  EXPECT_EQ(client.Wait().exit_code(), 0);
  EXPECT_EQ(Result(), contents);
  EXPECT_EQ(Client({"jobs", "--json"}).json().at("jobs").size(), 1);
}

TEST_F(Faults, NoJobIsLostOrDoubledWheneverTheServerIsKilled) {
  constexpr int kJobs = 12;
  constexpr int kKills = 10;
  const auto contents = [](int job) { return std::string(1'000'000, static_cast<char>('a' + job)); };
  std::vector<Running> clients;
  std::mt19937 random(1);
  for (int job = 0; job < kJobs; ++job) {
    const std::string name = std::to_string(job);
    scratch_.Write(name, contents(job));
    clients.push_back(Start("vixclient", {"submit", "retopo", name, "-o", name + ".glb"}));
    if (job >= kKills) continue;
    pid_t server = 0;
    ASSERT_TRUE(Eventually([&] { return (server = ServerPid()) != 0; }));
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 150));
    Kill(server);
  }
  for (int job = 0; job < kJobs; ++job) {
    const Finished run = clients[job].Wait();
    EXPECT_EQ(run.exit_code(), 0) << run.err;
    EXPECT_EQ(DigestOf(scratch_.Read(std::to_string(job) + ".glb")), DigestOf(contents(job)));
  }
  EXPECT_EQ(Client({"jobs", "--json"}).json().at("jobs").size(), kJobs);
}

TEST_F(Faults, DetachedJobsFinishAfterTheServerIsKilled) {
  std::map<std::string, std::string> contents_by_id;
  for (const char* name : {"a", "b", "c", "d"}) {
    const std::string contents = WriteGated(name);
    contents_by_id[Detach(name)] = contents;
  }
  Kill(ServerPid());
  OpenGate();
  for (const auto& [id, contents] : contents_by_id) {
    EXPECT_EQ(Fetch(id).exit_code(), 0);
    EXPECT_EQ(Result(), contents);
  }
}

TEST_F(Faults, SubmitMendsAStoreInWhichEveryBlobIsDamaged) {
  scratch_.Write("in.obj", "mtllib in.mtl\nv 0 0 0\n");
  scratch_.Write("in.mtl", "paint");
  ASSERT_EQ(Submit("in.obj", {"-o", "out/a.obj"}).exit_code(), 0);
  const std::string sound = Result();
  Damage("");
  EXPECT_EQ(Submit("in.obj", {"-o", "out/a.obj"}).json().at("cached"), false);
  EXPECT_EQ(Result(), sound);
  EXPECT_EQ(scratch_.Read("out/a.mtl"), "newmtl plain\n");
  EXPECT_EQ(Submit("in.obj", {"-o", "out/a.obj"}).json().at("cached"), true);
}

TEST_F(Faults, FetchHasADamagedArtefactMadeAgainWhileTheSourceIsSound) {
  scratch_.Write("in.obj", "mesh\n");
  const Json job = Client({"submit", "retopo", "in.obj", "-o", "a.obj", "--json"}).json();
  Damage(job.at("artefacts").at(0).at("sha256"));
  const Finished remade = Client({"fetch", job.at("id"), "-o", "b.obj"});
  EXPECT_THAT(remade.err, HasSubstr("made again"));
  EXPECT_EQ(scratch_.Read("b.obj"), "mtllib b.mtl\nmesh\n");

  Damage("");
  const Finished lost = Client({"fetch", job.at("id"), "-o", "c.obj", "--json"});
  EXPECT_EQ(lost.json().at("error").at("code"), "data_lost");
  EXPECT_FALSE(scratch_.Has("c.obj"));
}

TEST_F(Faults, LargeFilesThatTheClientUsesInPlaceAreMendedLikeAnyOther) {
  const std::string contents = "v 0 0 0\n" + std::string(5'000'000, '\n');
  scratch_.Write("in.obj", contents);
  ASSERT_EQ(Submit("in.obj").exit_code(), 0);
  Damage("");
  const Json again = Submit("in.obj").json();
  EXPECT_EQ(again.at("cached"), false);
  EXPECT_TRUE(Result() == contents);

  // This model differs from its source, so it can be lost alone.
  const std::string id = Submit("in.obj", {"-o", "out/result.obj"}).json().at("id");
  const std::string model = scratch_.Read("out/result.obj");
  Damage(DigestOf("mtllib vix-result.mtl\n" + contents).sha256);
  EXPECT_THAT(Client({"fetch", id, "-o", "again/result.obj"}).err, HasSubstr("made again"));
  EXPECT_TRUE(scratch_.Read("again/result.obj") == model);
}

}  // namespace
}  // namespace vix
