// The commands that look after jobs, workers and the cache, and the client's credentials.
#include <regex>

#include "absl/strings/match.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

class Commands : public Service {
 protected:
  Commands() { scratch_.Write("in.obj", "mesh"); }

  Json Ask(Words arguments) const {
    arguments.emplace_back("--json");
    return Client(arguments).json();
  }

  // Empty if the server does not hold those bytes.
  fs::path BlobOf(const std::string& bytes) const {
    for (const std::string& file : scratch_.Files("home")) {
      if (absl::StrContains(file, DigestOf(bytes).sha256.substr(8))) return home_ / file;
    }
    return {};
  }
};

TEST_F(Commands, APausedQueueIsNamedWhereverAJobWaits) {
  EXPECT_EQ(Ask({"pause"}).at("paused"), true);
  Running client = StartSubmit("in.obj", {"--priority", "7"});
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(client.ErrorsSoFar(), "paused"); }));
  const Json job = Ask({"jobs", "--state", "queued"}).at("jobs").at(0);
  EXPECT_EQ(job.at("priority"), 7);
  EXPECT_TRUE(job.at("ended").is_null());
  EXPECT_THAT(Client({"status", job.at("id")}).out, ContainsRegex("waiting +[^\n]*paused.*\ncache miss "));
  EXPECT_THAT(Client({"workers"}).out, HasSubstr("paused"));
  EXPECT_EQ(Ask({"queue"}).at("queued"), 1);

  EXPECT_EQ(Ask({"resume"}).at("paused"), false);
  EXPECT_TRUE(client.Wait().json().at("ended").is_string());
  EXPECT_TRUE(Ask({"jobs", "--state", "queued"}).at("jobs").empty());
  EXPECT_GE(Ask({"logs", job.at("id")}).at("entries").size(), 2);
}

TEST_F(Commands, ADrainedWorkerSaysWhyItIdles) {
  WriteGated("gated.obj");
  const std::string id = Detach("gated.obj");
  AwaitRuns(1);
  const std::string name = Ask({"status", id}).at("worker");
  const Json worker = Ask({"workers", "drain", name}).at("workers").at(0);
  EXPECT_EQ(worker.at("state"), "draining");
  EXPECT_EQ(worker.at("jobs"), Json({id}));
  EXPECT_GT(worker.at("cores"), 0);
  EXPECT_THAT(Client({"workers"}).out, HasSubstr(worker.at("reason").get<std::string>()));
  EXPECT_EQ(Ask({"workers", "resume", name}).at("workers").at(0).at("state"), "busy");
  EXPECT_EQ(Ask({"workers", "drain", "nobody"}).at("error").at("code"), "not_found");
}

TEST_F(Commands, DeletingGoesOnPastAnUnknownJob) {
  const std::string id = Submit("in.obj").json().at("id");
  ASSERT_NE(BlobOf("mesh"), "");
  const Finished run = Client({"delete", "nothing", id, "--json"});
  EXPECT_EQ(run.exit_code(), 1);
  EXPECT_EQ(run.json().at("deleted"), Json({id}));
  EXPECT_EQ(run.json().at("failed").at(0).at("id"), "nothing");
  EXPECT_EQ(BlobOf("mesh"), "");
  EXPECT_EQ(Ask({"status", id}).at("error").at("code"), "not_found");
}

TEST_F(Commands, TheCacheIsCountedVerifiedAndPruned) {
  for (int i = 0; i < 2; ++i) ASSERT_EQ(Submit("in.obj").exit_code(), 0);
  EXPECT_EQ(Ask({"cache"}).at("hits"), 1);
  EXPECT_THAT(Client({"cache", "stats"}).out, HasSubstr("1 of 2 jobs"));
  EXPECT_EQ(Client({"cache", "verify"}).exit_code(), 0);

  const fs::path blob = BlobOf("mesh");
  ASSERT_TRUE(fs::remove(blob));
  scratch_.Write(blob, "mush");
  const Finished verified = Client({"cache", "verify", "--json"});
  EXPECT_EQ(verified.exit_code(), 1);
  EXPECT_EQ(verified.json().at("lost_blobs"), 1);

  ASSERT_EQ(Submit("in.obj").exit_code(), 0);
  EXPECT_EQ(Ask({"cache", "prune", "--unused", "1"}).at("freed_blobs"), 0);
  EXPECT_EQ(Ask({"cache", "prune", "--keep", "1MiB"}).at("freed_blobs"), 0);
  EXPECT_GE(Ask({"cache", "prune", "--keep", "0"}).at("freed_bytes"), 4);
  EXPECT_EQ(BlobOf("mesh"), "");
}

TEST_F(Commands, ATokenAndACertificateGoWithEveryCall) {
  for (const std::string name : {"own", "other"}) {
    ASSERT_EQ(
        Start("vixserver", {"init", "--data", name + "-data", "--host", "localhost", "--out", name}).Wait().exit_code(),
        0);
  }
  const Running server = Start(
      "vixserver", {"--data", "own-data", "--listen", "127.0.0.1:0", "--tls", "--require-token", "--workers", "1"});
  const std::regex listening(R"(listening.*127\.0\.0\.1:(\d+))");
  std::string log;
  std::smatch port;
  ASSERT_TRUE(Eventually([&] { return std::regex_search(log = server.ErrorsSoFar(), port, listening); })) << log;
  const auto call = [&](Words arguments, const std::string& token, const std::string& keys = "own") {
    arguments.insert(arguments.end(),
                     {"--json", "--server", "localhost:" + port[1].str(), "--ca", keys + "/certificate.pem"});
    if (!token.empty()) arguments.insert(arguments.end(), {"--token-file", token + ".token"});
    return Client(arguments);
  };

  scratch_.Write("jobs.json", R"({"jobs": [{"kind": "retopo", "input": "in.obj", "output": "out/result.glb"}]})");
  EXPECT_EQ(call({"batch", "jobs.json"}, "own/client").exit_code(), 0);
  EXPECT_EQ(Result(), "mesh");
  EXPECT_EQ(call({"pause"}, "own/admin").exit_code(), 0);
  for (const Finished& refused : {call({"jobs"}, ""), call({"batch", "jobs.json"}, "other/client"),
                                  call({"resume"}, "own/client"), call({"jobs"}, "own/client", "other")}) {
    EXPECT_EQ(refused.exit_code(), 1);
    EXPECT_EQ(refused.json().at("error").at("code"), "not_allowed") << refused.err;
  }
  EXPECT_EQ(call({"jobs"}, "absent").exit_code(), 2);
}

}  // namespace
}  // namespace vix
