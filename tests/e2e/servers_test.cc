// Starting, finding, replacing and stopping servers.
#include <csignal>
#include <regex>

#include "absl/strings/str_replace.h"
#include "proto/build_id.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Servers : public Service {
 protected:
  Servers() { scratch_.Write("in.obj", "mesh"); }

  // The address that `server` says it listens on.
  static std::string AwaitAddress(const Running& server) {
    const std::regex listening("listening address=(.*) build");
    std::string log;
    std::smatch found;
    EXPECT_TRUE(Eventually([&] { return std::regex_search(log = server.ErrorsSoFar(), found, listening); })) << log;
    return found[1];
  }

  // Copies the programs, with other build ids written into those that are `rebuilt`.
  fs::path CopyPrograms(const std::set<std::string>& rebuilt) const {
    for (const std::string program : {"vixclient", "vixserver", "vixworker", "vixrunner"}) {
      std::string bytes = scratch_.Read(fs::path(VIX_SCRIPTED_PROGRAMS) / program);
      if (rebuilt.contains(program))
        absl::StrReplaceAll({{BuildId(), "another-build-id"}, {ResultsId(), "other-results-id"}}, &bytes);
      scratch_.Write("other/" + program, bytes);
      fs::permissions(scratch_ / "other" / program, fs::perms::owner_all);
    }
    return scratch_ / "other";
  }
};

TEST_F(Servers, ClientsThatRaceStartOnePrivateServer) {
  std::vector<Running> clients;
  clients.reserve(8);
  for (int i = 0; i < 8; ++i) clients.push_back(StartSubmit("in.obj"));
  for (Running& client : clients) EXPECT_EQ(client.Wait().exit_code(), 0);
  const std::string log = scratch_.Read("home/server.log");
  EXPECT_EQ(log.find("listening"), log.rfind("listening"));
  EXPECT_THAT(log, testing::Not(HasSubstr("Another server")));
}

TEST_F(Servers, ThePrivateHomeMayBeLongAndOddAndIsItsOwnersAlone) {
  home_ = scratch_ / std::string(200, 'x') / "100% 箱 #1?";
  EXPECT_EQ(Submit("in.obj").exit_code(), 0);
  for (const fs::path& path : {home_, home_ / "server.sock", home_ / "index.sqlite"}) {
    EXPECT_EQ(fs::status(path).permissions() & ~fs::perms::owner_all, fs::perms::none) << path;
  }
}

TEST_F(Servers, APrivateServerThatCannotStartSaysWhy) {
  scratch_.Write("home/index.sqlite", std::string(5000, 'x'));
  const Finished run = Submit("in.obj");
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_THAT(run.err, HasSubstr("index.sqlite: file is not a database. Delete it"));
  EXPECT_EQ(run.json().at("error").at("retryable"), false);

  fs::remove(home_ / "index.sqlite");
  EXPECT_EQ(Submit("in.obj").exit_code(), 0);
}

TEST_F(Servers, AHomeThatCannotBeUsedIsNotWorthARetry) {
  home_ = scratch_ / "in.obj";
  const Finished run = Submit("in.obj");
  EXPECT_THAT(run.err, HasSubstr("VIX_HOME"));
  EXPECT_EQ(run.json().at("error").at("retryable"), false);
}

TEST_F(Servers, ShutdownKeepsUnfinishedJobsAndStartsNoServer) {
  EXPECT_EQ(Client({"shutdown", "--json"}).json().at("was_running"), false);
  EXPECT_FALSE(scratch_.Has("home"));

  WriteGated("gated.obj");
  const std::string id = Detach("gated.obj");
  const pid_t runner = AwaitRuns(1)[0];
  EXPECT_EQ(Client({"shutdown", "--json"}).json().at("was_running"), true);
  EXPECT_EQ(ServerPid(), 0);
  EXPECT_TRUE(Eventually([&] { return !IsAlive(runner); }));
  OpenGate();
  EXPECT_EQ(Fetch(id).exit_code(), 0);
}

TEST_F(Servers, APrivateServerOfAnotherBuildIsReplacedOnceItsJobHasEnded) {
  const fs::path own = std::exchange(programs_, CopyPrograms({"vixclient", "vixserver", "vixworker", "vixrunner"}));
  const Json theirs = Submit("in.obj").json();
  WriteGated("gated.obj");
  const std::string id = Detach("gated.obj");
  AwaitRuns(1);

  programs_ = own;
  Running client = StartSubmit("in.obj");
  ASSERT_TRUE(Eventually([&] { return client.ErrorsSoFar().find("another build") != std::string::npos; }));
  OpenGate();
  const Json ours = client.Wait().json();
  EXPECT_EQ(ours.at("cached"), false);
  EXPECT_NE(ours.at("key"), theirs.at("key"));
  EXPECT_EQ(Connect()->GetServer()->build_id(), BuildId());
  EXPECT_EQ(Fetch(id).json().at("attempts"), 1);
}

TEST_F(Servers, ARebuiltRunnerFillsNoOldKey) {
  programs_ = CopyPrograms({"vixrunner"});
  EXPECT_EQ(Submit("in.obj").json().at("error").at("code"), "build_changed");
}

TEST_F(Servers, AWorkerOfAnotherBuildIdlesAndSaysWhy) {
  ASSERT_EQ(Client({"jobs"}).exit_code(), 0);
  programs_ = CopyPrograms({"vixworker"});
  const Running worker = Start("vixworker", {"--server", "unix:home/server.sock", "--cache", "cache"});
  EXPECT_TRUE(Eventually([&] { return worker.ErrorsSoFar().find(BuildId()) != std::string::npos; }));
  programs_ = VIX_SCRIPTED_PROGRAMS;
  EXPECT_THAT(Client({"workers"}).out, HasSubstr(std::string("the server is of build ") + BuildId()));
}

TEST_F(Servers, AServerEndsWhenIdleOrWhenItsFolderIsDeleted) {
  const Finished idle = Start("vixserver", {"--data", "data", "--listen", "unix:s", "--idle-exit", "0.05"}).Wait();
  EXPECT_EQ(idle.exit_code(), 0);
  EXPECT_THAT(idle.err, HasSubstr("it is idle"));

  ASSERT_EQ(Client({"jobs"}).exit_code(), 0);
  const pid_t server = ServerPid();
  fs::remove_all(home_);
  EXPECT_TRUE(Eventually([&] { return !IsAlive(server); }));
}

TEST_F(Servers, APrivateServerWhoseSocketIsDeletedMakesWayForAnother) {
  WriteGated("gated.obj");
  const std::string id = Detach("gated.obj");
  fs::remove(home_ / "server.sock");
  OpenGate();
  EXPECT_EQ(Fetch(id).exit_code(), 0);
}

TEST_F(Servers, AWorkerAndAClientStartedByHandOutliveARestartOfTheirServer) {
  Running server = Start("vixserver", {"--data", "data", "--listen", "127.0.0.1:0", "--workers", "0"});
  const std::string address = AwaitAddress(server);
  const Running worker = Start("vixworker", {"--server", address});
  const std::string contents = WriteGated("gated.obj");
  Running client = StartSubmit("gated.obj", {"--server", address});
  AwaitRuns(1);

  kill(server.process.pid(), SIGTERM);
  EXPECT_EQ(server.Wait().exit_code(), 0);
  server = Start("vixserver", {"--data", "data", "--listen", address, "--workers", "0"});
  AwaitRuns(2);
  OpenGate();
  EXPECT_EQ(client.Wait().exit_code(), 0);
  EXPECT_EQ(Result(), contents);
  EXPECT_FALSE(scratch_.Has("home"));
}

TEST_F(Servers, ASecondServerTakesNeitherFolderNorSocketNorPort) {
  const Running on_socket = Start("vixserver", {"--data", "a", "--listen", "unix:a.sock", "--workers", "0"});
  const Running on_port = Start("vixserver", {"--data", "b", "--listen", "127.0.0.1:0", "--workers", "0"});
  for (const std::string& address : {AwaitAddress(on_socket), AwaitAddress(on_port)}) {
    EXPECT_THAT(Start("vixserver", {"--data", "c", "--listen", address}).Wait().err, HasSubstr("it is in use"));
    EXPECT_EQ(Client({"jobs", "--server", address}).exit_code(), 0);
  }
  EXPECT_THAT(Start("vixserver", {"--data", "a", "--listen", "unix:c.sock"}).Wait().err, HasSubstr("Another server"));
}

TEST_F(Servers, OtherAddressesNeedACertificate) {
  // Its data folder is a file, so this server could not listen even if the check were gone.
  const Finished run = Start("vixserver", {"--data", "in.obj", "--listen", "0.0.0.0:0"}).Wait();
  EXPECT_EQ(run.exit_code(), 2);
  EXPECT_THAT(run.err, HasSubstr("certificate.pem"));
}

TEST_F(Servers, AnAbsentServerIsWorthARetry) {
  const Finished run = Submit("in.obj", {"--server", "unix:absent.sock"});
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_EQ(run.json().at("error").at("code"), "server_unavailable");
  EXPECT_EQ(run.json().at("error").at("retryable"), true);
}

}  // namespace
}  // namespace vix
