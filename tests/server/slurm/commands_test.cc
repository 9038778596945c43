// What is said to Slurm, and what is made of its answers. tests/e2e/slurm_test.cc has the real one.
#include <gmock/gmock.h>

#include <random>

#include "absl/strings/str_split.h"
#include "server/slurm/cluster.h"
#include "tests/support/scratch.h"

namespace vix::slurm {
namespace {

using testing::Contains;
using testing::HasSubstr;

class SlurmCommands : public testing::Test {
 protected:
  void WriteProgram(const std::string& name, const std::string& body) const {
    scratch_.Write(name, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(scratch_ / name, std::filesystem::perms::owner_all);
  }

  // One whose three commands are all this script.
  Cluster ClusterOf(const std::string& body, std::chrono::milliseconds patience = std::chrono::minutes(2)) const {
    for (const char* name : {"sbatch", "squeue", "scancel"}) WriteProgram(name, body);
    return Cluster::Find("/nowhere::" + scratch_.path().native(), patience).value();
  }

  std::string Refusal(const SlurmOptions& options) const {
    return std::string(PrepareSubmission(options, home_).status().message());
  }

  Scratch scratch_;
  Home home_ = {scratch_ / "data", Address::Parse("127.0.0.1:7700").value()};
};

TEST_F(SlurmCommands, AnyTextReachesTheWorkerAsItWasGiven) {
  const std::string letters = "ab '\"\\$`(){};&|<>*?~#%!\n\r\t\xFF";
  const std::string program = "it's $HOME/vixworker";
  WriteProgram(program, "printf '%s\\0' \"$@\" > " + (scratch_ / "arguments").native());
  SlurmOptions options = {.worker = scratch_ / program};
  std::mt19937 random(1);
  for (int word = 0; word < 300; ++word) {
    std::string& text = options.worker_arguments.emplace_back(random() % 12, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
  }

  const Submission submission = PrepareSubmission(options, home_).value();
  EXPECT_THAT(submission.script, testing::Not(HasSubstr("\r\n")));
  ASSERT_EQ(ClusterOf("SLURM_JOB_ID=42 sh && echo '42;cluster'").Submit(submission, {}).value(), "42");
  std::vector<std::string> expected = options.worker_arguments;
  expected.insert(expected.end(), {"--name", "slurm-42", ""});
  const std::vector<std::string> given = absl::StrSplit(scratch_.Read("arguments"), '\0');
  ASSERT_GT(given.size(), expected.size());
  EXPECT_EQ(std::vector(given.end() - std::ssize(expected), given.end()), expected);
}

TEST_F(SlurmCommands, TheJobNameFollowsTheDataFolder) {
  const auto name = [&](const char* data) { return PrepareSubmission({}, {scratch_ / data, home_.address})->job_name; };
  EXPECT_EQ(name("a"), name("b/../a/"));
  EXPECT_NE(name("a"), name("b"));
}

TEST_F(SlurmCommands, APercentSignInTheLogFolderIsNoPattern) {
  EXPECT_THAT(PrepareSubmission({.logs = "/100%j"}, home_)->arguments, Contains("--output=/100%%j/slurm-%j.log"));
}

TEST_F(SlurmCommands, OptionsThatCannotWorkAreRefused) {
  EXPECT_EQ(Refusal({.sbatch_arguments = {"--partition=a", "--time-min=5", "--exclusive"}}), "");
  EXPECT_THAT(Refusal({.sbatch_arguments = {"--arr=1-9"}}), HasSubstr("--array"));
  EXPECT_THAT(Refusal({.sbatch_arguments = {"-p", "a"}}), HasSubstr("one long flag"));
  EXPECT_THAT(Refusal({.token_file = "worker.token"}), HasSubstr("from /"));
  EXPECT_THAT(Refusal({.logs = "/a\\b"}), HasSubstr("backslash"));
  EXPECT_THAT(Refusal({.time_minutes = 10}), HasSubstr("drain as soon"));
  EXPECT_THAT(Refusal({.server = "0.0.0.0:7700"}), HasSubstr("--slurm-server"));
  EXPECT_THAT(Refusal({.server = "head:7700"}), HasSubstr("--slurm-logs"));
  home_.has_tokens = true;
  EXPECT_THAT(Refusal({}), HasSubstr("--slurm-token-file"));
}

TEST_F(SlurmCommands, AListIsReadOldestFirst) {
  const std::vector<Allocation> jobs =
      ParseAllocations("10|FAILED|768|n1|NonZeroExitCode\n9|PENDING|0||a|b \n11|CANCELLED|9|n2|None\n").value();
  ASSERT_EQ(jobs.size(), 3);
  EXPECT_EQ(jobs[0].reason, "a|b");
  EXPECT_FALSE(jobs[0].HasEnded());
  EXPECT_EQ(jobs[1].ending.exit_code, 3);
  EXPECT_EQ(jobs[2].ending.signal, 9);
  EXPECT_FALSE(ParseAllocations("--all|PENDING|0||None\n").ok());
  EXPECT_FALSE(ParseAllocations("9|PENDING\n").ok());
}

TEST_F(SlurmCommands, AFailureIsQuoted) {
  EXPECT_EQ(ClusterOf("echo No account >&2; exit 1").Submit({}, {}).status().message(),
            "sbatch ended with exit code 1: No account");
  EXPECT_THAT(std::string(ClusterOf("echo Welcome").Submit({}, {}).status().message()), HasSubstr("Welcome"));
}

TEST_F(SlurmCommands, ACommandThatHangsIsEnded) {
  const auto brief = std::chrono::milliseconds(20);
  EXPECT_TRUE(absl::IsDeadlineExceeded(ClusterOf("exec sleep 999", brief).List("vix", {}).status()));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(ClusterOf("exec sleep 999").List("vix", stop.get_token()).status()));
}

TEST_F(SlurmCommands, ScancelIsNeverCalledWithoutAJob) { EXPECT_TRUE(ClusterOf("exit 1").CancelPending({}, {}).ok()); }

TEST_F(SlurmCommands, NeitherATokenNorAFilterIsPassedOn) {
  for (const char* name : {"VIX_TOKEN", "SQUEUE_PARTITION"}) setenv(name, "x", 1);
  EXPECT_TRUE(ClusterOf("test -z \"$VIX_TOKEN$SQUEUE_PARTITION\"").List("vix", {}).ok());
  for (const char* name : {"VIX_TOKEN", "SQUEUE_PARTITION"}) unsetenv(name);
}

}  // namespace
}  // namespace vix::slurm
