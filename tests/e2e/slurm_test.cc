// The server gets all its workers from a real Slurm.
#include <csignal>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/e2e/slurm_cluster.h"

namespace vix {
namespace {

using testing::HasSubstr;
using testing::Not;

class Slurm : public Service {
 protected:
  void TearDown() override {
    OpenGate();
    if (HasFailure()) std::cerr << server_->ErrorsSoFar();
    Service::TearDown();
  }

  void StartServer(int most_workers, const Words& more = {}) {
    Words arguments = {"--data",          home_,
                       "--workers=0",     absl::StrCat("--slurm-workers=", most_workers),
                       "--slurm-cores=1", "--slurm-memory=2048",
                       "--slurm-idle=2",  "--slurm-poll=0.1"};
    arguments.push_back("--slurm-worker-arg=--cache=" + (scratch_ / "cache").native());
    arguments.insert(arguments.end(), more.begin(), more.end());
    server_ = Start("vixserver", arguments);
    ASSERT_TRUE(Eventually([&] { return server_->process.Poll() || ServerPid() != 0; }));
    ASSERT_FALSE(server_->process.Poll()) << server_->ErrorsSoFar();
  }

  bool AwaitLog(const std::string& words) const {
    return Eventually([&] { return absl::StrContains(server_->ErrorsSoFar(), words); });
  }

  // Returns the ids of as many different jobs, which wait for the gate.
  Words Queue(int count) {
    Words ids;
    for (int i = 0; i < count; ++i) {
      const std::string name = absl::StrCat("in", scripts_.size(), ".obj");
      const std::string script = WriteGated(name);
      scripts_[ids.emplace_back(Detach(name))] = script;
    }
    return ids;
  }

  // Opens the gate, and checks every job's result.
  void ExpectAllToFinish(int attempts = 1) {
    OpenGate();
    for (const auto& [id, script] : scripts_) {
      const Finished fetched = Fetch(id);
      ASSERT_EQ(fetched.exit_code(), 0) << fetched.err;
      EXPECT_EQ(Result(), script);
      if (attempts > 0) {
        EXPECT_EQ(fetched.json().at("attempts"), attempts);
      }
    }
  }

  bool AwaitDraining() const {
    return Eventually([&] {
      const v1::ListWorkersResponse list = Connect()->ListWorkers().value();
      return list.workers_size() == 1 && list.workers(0).state() == v1::WORKER_STATE_DRAINING;
    });
  }

  SlurmCluster slurm_{4};
  std::optional<Running> server_;
  std::map<std::string, std::string> scripts_;  // By their jobs' ids.
};

TEST_F(Slurm, WorkersComeWithTheQueueUpToTheLimitAndLeaveWhenIdle) {
  const std::filesystem::path keys = scratch_ / "the farm's $keys 100%j";
  ASSERT_EQ(Start("vixserver", {"init", "--data", home_, "--host", "127.0.0.1", "--out", keys}).Wait().exit_code(), 0);
  StartServer(3, {"--listen=127.0.0.1:0", "--tls", "--require-token", "--slurm-token-file", keys / "worker.token",
                  "--slurm-ca", keys / "certificate.pem", "--slurm-logs", keys, "--slurm-sbatch-arg=--comment=a b"});
  EXPECT_EQ(slurm_.Jobs("all"), Words{});

  Queue(6);
  AwaitRuns(3);
  const Words running = slurm_.Jobs();
  ASSERT_EQ(running.size(), 3);
  const std::string workers = Connect()->ListWorkers().value().DebugString();
  for (const std::string& id : running) {
    EXPECT_THAT(workers, HasSubstr("slurm-" + id));
    EXPECT_TRUE(scratch_.Has(keys / ("slurm-" + id + ".log")));
  }
  const std::string token = scratch_.Read(keys / "worker.token").substr(0, 20);
  const Words script = slurm_.Run("scontrol", {"write", "batch_script", running[0], "-"});
  EXPECT_THAT(script, testing::AllOf(testing::Contains("exec"), testing::Each(Not(HasSubstr(token)))));

  ExpectAllToFinish();
  EXPECT_TRUE(Eventually([&] { return slurm_.Jobs().empty(); }));
  EXPECT_EQ(slurm_.Jobs("COMPLETED"), slurm_.Jobs("all"));
  EXPECT_THAT(server_->ErrorsSoFar(), Not(HasSubstr("failed")));
}

TEST_F(Slurm, ANewServerCountsTheWorkersOfTheLastAndWithdrawsThoseNotNeeded) {
  // The node has room for one worker, which outlasts the test.
  const Words large = {"--slurm-sbatch-arg=--exclusive"};
  StartServer(3, large);
  Queue(5);
  ASSERT_TRUE(Eventually([&] { return slurm_.Jobs().size() == 3; }));
  // No more may start, so that those pending can only be withdrawn.
  slurm_.Run("scontrol", {"update", "PartitionName=render", "State=DOWN"});
  const Words before = slurm_.Jobs();

  kill(server_->process.pid(), SIGKILL);
  server_->Wait();
  StartServer(4, large);
  ASSERT_TRUE(AwaitLog("slurm worker submitted"));
  ASSERT_TRUE(AwaitLog("PartitionDown"));
  const Words after = slurm_.Jobs();
  EXPECT_EQ(after.size(), 4);
  EXPECT_THAT(after, testing::IsSupersetOf(before));

  ExpectAllToFinish(0);
  EXPECT_TRUE(Eventually([&] { return slurm_.Jobs().empty(); }));
  EXPECT_EQ(slurm_.Jobs("CANCELLED").size(), 3);
}

// Slurm sends SIGTERM to each of the job's processes, the runner too.
TEST_F(Slurm, AJobThatEndsSoonAfterScancelIsKept) {
  StartServer(1);
  Queue(1);
  AwaitRuns(1);
  slurm_.Run("scancel", slurm_.Jobs());
  ExpectAllToFinish(0);
}

TEST_F(Slurm, AJobThatOutlastsKillWaitRunsAgainOnAnotherWorker) {
  StartServer(1);
  Queue(1);
  const pid_t first = AwaitRuns(1).front();
  slurm_.Run("scancel", slurm_.Jobs());
  AwaitRuns(2);
  EXPECT_FALSE(IsAlive(first));
  ExpectAllToFinish(2);
}

// This is the signal that --signal=B:TERM sends. Waiting for a real time limit would take a minute.
TEST_F(Slurm, AWorkerNearItsTimeLimitFinishesItsJobAndAnotherTakesTheRest) {
  StartServer(1);
  Queue(2);
  AwaitRuns(1);
  const std::string first = slurm_.Jobs().at(0);
  slurm_.Run("scancel", {"--batch", "--signal=TERM", first});
  ASSERT_TRUE(AwaitDraining());
  ExpectAllToFinish();
  EXPECT_THAT(slurm_.Jobs("COMPLETED"), testing::Contains(first));
  EXPECT_EQ(slurm_.Jobs("all").size(), 2);
}

TEST_F(Slurm, ARefusedSubmissionIsQuotedAndTriedLessOften) {
  StartServer(2, {"--slurm-sbatch-arg=--partition=absent"});
  WriteGated("in.obj");
  const Running waiting = StartSubmit("in.obj");
  EXPECT_TRUE(AwaitLog("pause_seconds=4"));
  EXPECT_THAT(server_->ErrorsSoFar(), HasSubstr("invalid partition specified: absent"));
}

TEST_F(Slurm, WorkersThatDieAtOnceAreQuotedAndComeOnceTheFaultIsMended) {
  StartServer(2, {"--slurm-vixworker", scratch_ / "vixworker"});
  scratch_.Write("in.obj", "plain");
  Running waiting = StartSubmit("in.obj");
  ASSERT_TRUE(AwaitLog("exit code 127"));
  EXPECT_THAT(server_->ErrorsSoFar(), HasSubstr("vixworker: not found"));
  std::filesystem::create_symlink(programs_ / "vixworker", scratch_ / "vixworker");
  EXPECT_EQ(waiting.Wait().exit_code(), 0);
}

TEST_F(Service, AServerWithoutSbatchRefusesToStart) {
  programs_ = "/usr/bin";
  const Finished run =
      Start("env", {"PATH=/nowhere", VIX_PROGRAMS "/vixserver", "--data=data", "--slurm-workers=1"}).Wait();
  programs_ = VIX_PROGRAMS;
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_THAT(run.err, HasSubstr("needs sbatch"));
}

}  // namespace
}  // namespace vix
