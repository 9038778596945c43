// What a runner can reach, and the life of the process that forks it.
#include <csignal>

#include "absl/strings/str_cat.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::HasSubstr;
using testing::Not;

class Runners : public Service {
 protected:
  std::string ResultOf(const std::string& script) {
    scratch_.Write("in.obj", script);
    const Finished run = Submit("in.obj");
    EXPECT_EQ(run.exit_code(), 0) << run.err;
    return Result().substr(script.size());
  }

  pid_t ParentOf(pid_t pid) const {
    const std::string status = scratch_.Read(absl::StrCat("/proc/", pid, "/status"));
    return std::stoi(status.substr(status.find("PPid:") + 5));
  }
};

TEST_F(Runners, HaveNoNetworkNoProgramsAndNoOtherProcess) {
  EXPECT_EQ(ResultOf("#! try socket\n#! try exec\n#! try fork\n#! try signal\n"),
            "socket: refused\nexec: refused\nfork: refused\nsignal: refused\n");
  EXPECT_THAT(scratch_.Read("home/server.log"), testing::ContainsRegex("runner ready.*no_new_privs.*, seccomp"));
}

TEST_F(Runners, ReadNoFile) {
  scratch_.Write("secret", "text");
  const std::string result = ResultOf("#! try read " + (scratch_ / "secret").native() + "\n");
  // The real runner needs no Landlock for this: see tests/worker/runner.
  if (scratch_.Read("home/server.log").find("no Landlock") != std::string::npos) GTEST_SKIP() << "No Landlock here.";
  EXPECT_THAT(result, testing::EndsWith("secret: refused\n"));
}

TEST_F(Runners, InheritNothingFromTheirWorkerOrFromEarlierJobs) {
  // More jobs than the server has workers.
  for (int job = 0; job < 9; ++job) {
    const std::string told = ResultOf(absl::StrCat("#! tell\n", job));
    // Standard output and error, the artefacts and the events.
    EXPECT_THAT(told, HasSubstr("earlier jobs: 0\nopen files: 4\n"));
    EXPECT_THAT(told, Not(testing::ContainsRegex("VIX_|HOME=")));
  }
}

TEST_F(Runners, WriteNoMoreThanTheirMemoryLimit) {
  scratch_.Write("in.obj", "#! flood\n");
  const Json error = Submit("in.obj", {"--memory-limit", "100"}).json().at("error");
  EXPECT_EQ(error.at("code"), "memory_limit");
  EXPECT_THAT(error.at("message"), HasSubstr("wrote more than its memory limit of 100 MiB in the stage 'flood'"));
}

TEST_F(Runners, DieWithTheirForkServerWhichIsReplaced) {
  WriteGated("gated.obj");
  Running client = StartSubmit("gated.obj");
  const pid_t runner = AwaitRuns(1)[0];
  const pid_t server = ParentOf(runner);
  ASSERT_GT(server, 1);
  kill(server, SIGKILL);
  EXPECT_EQ(client.Wait().json().at("error").at("code"), "runner_killed");
  EXPECT_TRUE(Eventually([&] { return !IsAlive(runner); }));
  for (int job = 0; job < 9; ++job) EXPECT_EQ(ResultOf(std::to_string(job)), "");
}

TEST_F(Runners, ReportAStageThatLasts) {
  WriteGated("gated.obj");
  const std::string id = Detach("gated.obj");
  EXPECT_TRUE(Eventually([&] { return Connect()->GetJob(id)->progress().stage() == "await"; }));
}

TEST_F(Runners, AreNotForUsersToStart) {
  const Finished run = Start("vixrunner", {}).Wait();
  EXPECT_EQ(run.exit_code(), 2);
  EXPECT_THAT(run.err, HasSubstr("use vixclient"));
}

}  // namespace
}  // namespace vix
