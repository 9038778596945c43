// Workers that are started by hand, and share no disk with their server.
#include <csignal>
#include <regex>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::HasSubstr;
using testing::Not;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

bool Says(const Running& program, const std::string& words) {
  return Eventually([&] { return program.ErrorsSoFar().find(words) != std::string::npos; });
}

// The server is on the private one's socket, where the fixture's clients find it.
class RemoteWorkers : public Service {
 protected:
  void Serve(const Words& flags = {}) {
    server_ = Start("vixserver", Words{"--data", "home", "--workers", "0"} + flags);
    ASSERT_TRUE(Eventually([&] { return ServerPid() != 0; })) << server_->ErrorsSoFar();
  }

  // With TLS and tokens, from the folder "keys".
  void ServeSecurely() {
    ASSERT_EQ(Start("vixserver", {"init", "--data", "home", "--host", "127.0.0.1", "--out", "keys"}).Wait().exit_code(),
              0);
    Serve({"--listen", "127.0.0.1:0", "--tls", "--require-token"});
    std::string log;
    std::smatch found;
    ASSERT_TRUE(Eventually([&] {
      return std::regex_search(log = server_->ErrorsSoFar(), found, std::regex(R"(listening.*(127\.0\.0\.1:\d+))"));
    }));
    address_ = found[1];
  }

  Running Worker(const Words& flags = {}) const {
    return Start("vixworker", Words{"--server", address_, "--cache", "cache"} + flags);
  }

  // Returns once a gated job runs, as `runner_`.
  std::string StartGatedJob() {
    WriteGated("gated.obj");
    std::string id = Detach("gated.obj");
    runner_ = AwaitRuns(1)[0];
    return id;
  }

  bool IsQueuedAgain(const std::string& id) const {
    return Eventually([&] { return Connect()->GetJob(id)->state() != v1::JOB_STATE_RUNNING; }) &&
           Connect()->GetJob(id)->state() == v1::JOB_STATE_QUEUED;
  }

  std::optional<Running> server_;
  std::string address_ = "unix:home/server.sock";
  pid_t runner_ = 0;
};

TEST_F(RemoteWorkers, WorkOverTlsWithATokenThatTheRunnerNeverSees) {
  ServeSecurely();
  const std::string token = scratch_.Read("keys/worker.token");
  File log = File::InMemory("stderr").value();
  const Process worker =
      Process::Start({"/usr/bin/env", "-C", scratch_.path(), "VIX_TOKEN=" + token, programs_ / "vixworker", "--server",
                      address_, "--ca", "keys/certificate.pem", "--cache", "cache"},
                     {nullptr, nullptr, &log})
          .value();
  const std::string contents = "#! tell\n" + std::string(3'000'000, 'x');
  scratch_.Write("in.obj", contents);
  ASSERT_EQ(Submit("in.obj").exit_code(), 0);
  EXPECT_TRUE(Result().starts_with(contents));
  EXPECT_THAT(Result().substr(contents.size()), Not(HasSubstr("vix_")));
  EXPECT_TRUE(scratch_.Has(absl::StrCat("cache/", DigestOf(contents).sha256, "-", contents.size())));
  EXPECT_THAT(log.ReadTail(1 << 20).value(), Not(HasSubstr("vix_")));
}

TEST_F(RemoteWorkers, LeaveWhenTheirTokenIsRefusedAndSayWhyTlsFails) {
  ServeSecurely();
  scratch_.Write("wrong.token", "vix_0123456789");
  for (const Words& token : {Words(), {"--token-file", "wrong.token"}, {"--token-file", "keys/client.token"}}) {
    const Finished run = Worker(Words{"--ca", "keys/certificate.pem"} + token).Wait();
    EXPECT_EQ(run.exit_code(), 1);
    EXPECT_THAT(run.err, HasSubstr("refused this worker"));
  }
  ASSERT_EQ(
      Start("vixserver", {"init", "--data", "other", "--host", "127.0.0.1", "--out", "others"}).Wait().exit_code(), 0);
  EXPECT_TRUE(Says(Worker({"--ca", "others/certificate.pem", "--token-file", "keys/worker.token"}), "TLS failed"));
}

TEST_F(RemoteWorkers, RefuseWrongFlags) {
  for (const Words& flags : {Words{"--cores", "0"},
                             {"--cache-size", "lots"},
                             {"--cache-size", "-1"},
                             {"--idle-exit", "nan"},
                             {"--drain-timeout", "-1"},
                             {"--log-format", "xml"},
                             {"--token-file", "absent"}}) {
    EXPECT_EQ(Worker(flags).Wait().exit_code(), 2) << flags[0];
  }
}

TEST_F(RemoteWorkers, StateWhatTheyAreAndLogInJson) {
  Serve();
  const Running worker = Worker({"--host", "node7", "--cores", "3", "--memory-limit", "900", "--log-format", "json"});
  scratch_.Write("in.obj", "#! say a remark \xFF\n");
  const std::string id = Submit("in.obj").json().at("id");
  const v1::Worker listed = Connect()->ListWorkers()->workers(0);
  EXPECT_EQ(listed.name(), absl::StrCat("node7:", worker.process.pid()));
  EXPECT_EQ(listed.cores(), 3);
  EXPECT_EQ(listed.memory_bytes(), 900 << 20);
  EXPECT_THAT(Connect()->GetLog(id)->DebugString(), HasSubstr("a remark"));

  ASSERT_TRUE(Says(worker, "job ended"));
  const std::string log = worker.ErrorsSoFar();
  for (const absl::string_view line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    const Json entry = Json::parse(line);
    EXPECT_EQ(entry.contains("lease"), entry.contains("outcome")) << line;
  }
}

TEST_F(RemoteWorkers, NeedNoCache) {
  Serve();
  scratch_.Write("cache", "a file");
  const Running worker = Worker();
  scratch_.Write("in.obj", "mesh");
  EXPECT_EQ(Submit("in.obj").exit_code(), 0);
  EXPECT_EQ(Result(), "mesh");
  EXPECT_THAT(worker.ErrorsSoFar(), HasSubstr("cache bypassed"));
}

TEST_F(RemoteWorkers, FinishTheirJobAndTakeNoOtherWhenAllTheirProcessesGetSigterm) {
  Serve();
  Running worker = Worker();
  const std::string id = StartGatedJob();
  scratch_.Write("next.obj", "mesh");
  const std::string next = Detach("next.obj");
  const pid_t group = getpgid(runner_);  // The runner and its fork server.
  ASSERT_GT(group, 1);
  kill(-group, SIGTERM);
  kill(worker.process.pid(), SIGTERM);
  ASSERT_TRUE(Eventually([&] { return Connect()->ListWorkers()->workers(0).state() == v1::WORKER_STATE_DRAINING; }));
  OpenGate();
  EXPECT_EQ(worker.Wait().exit_code(), 0);
  EXPECT_EQ(Connect()->GetJob(id)->state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Connect()->GetJob(next)->state(), v1::JOB_STATE_QUEUED);
}

TEST_F(RemoteWorkers, GiveTheirJobBackWhenCutShort) {
  Serve();
  std::string id;
  size_t runs = 0;
  for (const std::string way : {"SIGINT", "a second SIGTERM", "the drain timed out", "runner was killed"}) {
    Running worker = Worker(way == "the drain timed out" ? Words{"--drain-timeout", "0.1"} : Words());
    if (id.empty()) id = StartGatedJob();
    const pid_t runner = AwaitRuns(++runs).back();
    kill(worker.process.pid(), way == "SIGINT" ? SIGINT : SIGTERM);
    ASSERT_TRUE(way == "SIGINT" || Says(worker, "draining"));
    if (way == "a second SIGTERM") kill(worker.process.pid(), SIGTERM);
    if (way == "runner was killed") kill(runner, SIGKILL);
    const Finished left = worker.Wait();
    EXPECT_EQ(left.exit_code(), 0);
    EXPECT_THAT(left.err, HasSubstr(way));
    EXPECT_TRUE(IsQueuedAgain(id)) << way;
    EXPECT_TRUE(Eventually([&] { return !IsAlive(runner); }));
  }
}

TEST_F(RemoteWorkers, LeaveWhenIdleButNotInMidJob) {
  EXPECT_EQ(Worker({"--idle-exit", "0.05"}).Wait().exit_code(), 0);
  Serve();
  Running first = Worker();
  const std::string id = StartGatedJob();
  // This one gets nothing.
  EXPECT_THAT(Worker({"--idle-exit", "0.2"}).Wait().err, HasSubstr("cause=idle"));

  kill(first.process.pid(), SIGINT);
  ASSERT_TRUE(IsQueuedAgain(id));
  Running busy = Worker({"--idle-exit", "2"});
  AwaitRuns(2);
  EXPECT_EQ(Worker({"--idle-exit", "2.2"}).Wait().exit_code(), 0);
  EXPECT_THAT(busy.ErrorsSoFar(), Not(HasSubstr("draining")));
  OpenGate();
  EXPECT_EQ(busy.Wait().exit_code(), 0);
  EXPECT_EQ(Connect()->GetJob(id)->state(), v1::JOB_STATE_SUCCEEDED);
}

TEST_F(RemoteWorkers, LeaveAServerThatIsAwayOrStopped) {
  Running waiting = Worker();
  ASSERT_TRUE(Says(waiting, "waiting for the server"));
  kill(waiting.process.pid(), SIGTERM);
  EXPECT_EQ(waiting.Wait().exit_code(), 0);

  Serve();
  Running worker = Worker();
  ASSERT_TRUE(Says(worker, "connected"));
  kill(server_->process.pid(), SIGSTOP);
  kill(worker.process.pid(), SIGTERM);
  EXPECT_EQ(worker.Wait().exit_code(), 0);
  kill(server_->process.pid(), SIGCONT);
}

TEST_F(RemoteWorkers, ComeBackAfterBeingGivenUp) {
  Serve({"--worker-timeout", "1"});
  const Running worker = Worker();
  const std::string id = StartGatedJob();
  kill(worker.process.pid(), SIGSTOP);
  EXPECT_TRUE(IsQueuedAgain(id));
  kill(worker.process.pid(), SIGCONT);
  AwaitRuns(2);
  EXPECT_TRUE(Eventually([&] { return !IsAlive(runner_); }));
  OpenGate();
  const Finished fetched = Fetch(id);
  EXPECT_EQ(fetched.exit_code(), 0) << fetched.err << worker.ErrorsSoFar();
}

TEST_F(RemoteWorkers, LoseNoJobToAForkServerThatDiedWhileIdle) {
  Serve();
  const Running worker = Worker();
  ASSERT_TRUE(Says(worker, "runner ready"));
  const std::string log = worker.ErrorsSoFar();
  const pid_t fork_server = std::stoi(log.substr(log.find("ready pid=") + 10));
  kill(fork_server, SIGKILL);
  ASSERT_TRUE(Eventually([&] { return !IsAlive(fork_server); }));
  scratch_.Write("in.obj", "mesh");
  const Json job = Submit("in.obj").json();
  EXPECT_EQ(job.at("state"), "succeeded");
  EXPECT_EQ(job.at("attempts"), 1);
}

}  // namespace
}  // namespace vix
