// Running a server: its cache, backups, metrics, logs and configuration.
#include <atomic>
#include <thread>

#include "tests/e2e/operated_server.h"

namespace vix {
namespace {

using testing::HasSubstr;

constexpr size_t kModelSize = 100'000;

std::string Model(int number) { return std::to_string(number) + std::string(kModelSize, ' '); }

class Operations : public OperatedServer {
 protected:
  // The body, and then the status.
  std::string Get(const std::string& url, const Words& more = {}) const {
    Words command = {"curl", "--silent", "--show-error", "--noproxy", "*", "--write-out", "\nstatus %{http_code}", url};
    command.insert(command.end(), more.begin(), more.end());
    const Finished run = Tool(command);
    return run.out + run.err;
  }

  v1::Freed Prune(int64_t keep_bytes) const {
    v1::PruneCacheRequest request;
    request.set_keep_bytes(keep_bytes);
    return Owner().PruneCache(request).value();
  }

  int64_t BytesOnDisk() const {
    int64_t bytes = 0;
    for (const std::string& file : scratch_.Files("data/blobs"))
      bytes += std::ssize(scratch_.Read("data/blobs/" + file));
    return bytes;
  }
};

TEST_F(Operations, EvictionTakesTheLeastRecentlyUsedAndSparesAQueuedJobsInput) {
  Launch({"--workers", "1"});
  for (int i = 0; i < 4; ++i) ASSERT_EQ(Make(Owner(), Model(i)).state(), v1::JOB_STATE_SUCCEEDED);
  ASSERT_THAT(Owner().PauseQueue(true), IsOk());
  const std::string queued = Accept(Owner(), Model(9)).id();
  EXPECT_EQ(Owner().GetCache().value().bytes(), BytesOnDisk());

  Launch({"--workers", "1", "--cache-size", "600kB"});
  ASSERT_TRUE(Eventually([&] { return Owner().GetCache().value().bytes() <= 600'000; }));
  EXPECT_FALSE(IsStored(Model(0)) || IsStored(EchoOf(Model(0))));
  EXPECT_TRUE(IsStored(EchoOf(Model(3))));

  Launch({"--workers", "1", "--cache-size", "1kB"});
  ASSERT_TRUE(Eventually([&] { return scratch_.Files("data/blobs").size() == 1; }));
  EXPECT_TRUE(IsStored(Model(9)));
  ASSERT_THAT(Owner().PauseQueue(false), IsOk());
  EXPECT_EQ(Await(Owner(), queued).state(), v1::JOB_STATE_SUCCEEDED);
}

TEST_F(Operations, PruningFreesAllButWhatALiveJobNeeds) {
  Launch({"--workers", "1"});
  Make(Owner(), Model(1));
  ASSERT_THAT(Owner().PauseQueue(true), IsOk());
  Accept(Owner(), Model(2));
  const int64_t before = BytesOnDisk();
  EXPECT_EQ(Prune(before).blobs(), 0);
  EXPECT_EQ(Prune(0).bytes(), before - std::ssize(Model(2)));
  EXPECT_EQ(BytesOnDisk(), Model(2).size());

  ASSERT_THAT(Owner().PauseQueue(false), IsOk());
  EXPECT_FALSE(Make(Owner(), Model(1)).cached());
  EXPECT_THAT(Receive(Owner(), EchoOf(Model(1))), IsOk());
}

TEST_F(Operations, VerifyingFindsDamageAndTheResultIsMadeAgain) {
  Launch({"--workers", "1"});
  Make(Owner(), "mesh");
  EXPECT_EQ(Owner().VerifyCache().value().lost_blobs(), 0);
  scratch_.Write("data" / BlobPath(EchoOf("mesh")), EchoOf("mush"));
  const v1::Verification found = Owner().VerifyCache().value();
  EXPECT_EQ(found.lost_blobs(), 1);
  EXPECT_EQ(found.index_faults_size(), 0);
  EXPECT_FALSE(Make(Owner(), "mesh").cached());
  EXPECT_EQ(Receive(Owner(), EchoOf("mesh")).value(), EchoOf("mesh"));
}

TEST_F(Operations, OnlyJobsThatHaveEndedExpire) {
  Launch({"--workers", "1"});
  const std::string ended = Make(Owner(), "old").id();
  ASSERT_THAT(Owner().PauseQueue(true), IsOk());
  const std::string queued = Accept(Owner(), "waiting").id();
  Launch({"--workers", "0", "--keep-jobs", "0.000001"});
  EXPECT_TRUE(Eventually([&] { return absl::IsNotFound(Owner().GetJob(ended).status()); }));
  EXPECT_THAT(Owner().GetJob(queued), IsOk());
  EXPECT_TRUE(Accept(Owner(), "old").cached());
}

TEST_F(Operations, ABackupUnderLoadRestoresItsQueueCacheAndTokens) {
  Guard();
  Launch({"--workers", "2"});
  const std::string token = NewToken("ana", "client");
  Make(*As(token), "done");
  ASSERT_THAT(Owner().PauseQueue(true), IsOk());
  std::vector<std::string> ids(1000);
  std::atomic<int> accepted = 0;
  std::jthread load([&](const std::stop_token& stop) {
    const std::unique_ptr<Channel> ana = As(token);
    for (; !stop.stop_requested() && accepted < std::ssize(ids); ++accepted) {
      ids[accepted] = Accept(*ana, Model(accepted)).id();
    }
  });
  int before = 0;
  for (int round = 1; round <= 2; ++round) {
    ASSERT_TRUE(Eventually([&] { return accepted >= before + 3; }));
    before = accepted;
    const Json summary = Verb({"backup", "copy"}).json();
    EXPECT_EQ(summary.at("copied_blobs") < summary.at("blobs"), round == 2) << summary;
  }
  load = {};

  Launch({"--workers", "2"}, "copy");
  std::filesystem::remove_all(scratch_ / "data");
  const v1::Verification verified = Owner().VerifyCache().value();
  EXPECT_EQ(verified.lost_blobs() + verified.index_faults_size(), 0);
  EXPECT_GE(Owner().GetQueue().value().queued(), before);
  const std::unique_ptr<Channel> ana = As(token);
  EXPECT_TRUE(Accept(*ana, "done").cached());
  ASSERT_THAT(Owner().PauseQueue(false), IsOk());
  for (int i = 0; i < before; ++i) {
    EXPECT_EQ(Await(*ana, ids[i]).state(), v1::JOB_STATE_SUCCEEDED);
    EXPECT_THAT(Receive(*ana, EchoOf(Model(i))), IsOk());
  }
}

TEST_F(Operations, MetricsCountWhatHappened) {
  Launch({"--workers", "1"});
  Make(Owner(), "mesh");
  Make(Owner(), "mesh");
  ASSERT_THAT(Owner().PauseQueue(true), IsOk());
  Accept(Owner(), "waiting");
  const std::string metrics = Get("http://" + http_ + "/metrics");
  for (const std::string& line : Words{R"(vix_queue_jobs{state="queued"} 1)", R"(vix_queue_jobs{state="running"} 0)",
                                       R"(vix_jobs_accepted_total{cached="true",kind="retopo"} 1)",
                                       R"(vix_jobs_accepted_total{cached="false",kind="retopo"} 2)",
                                       "vix_cache_bytes " + std::to_string(BytesOnDisk())}) {
    EXPECT_THAT(metrics, HasSubstr("\n" + line + "\n"));
  }
}

TEST_F(Operations, ProbesNeedNoTokenAndMetricsDo) {
  Guard();
  Launch({"--workers", "0"});
  const auto get = [&](const std::string& path, const std::string& token) {
    return Get("https://" + http_ + path, {"--cacert", "keys/certificate.pem", "--header",
                                           token.empty() ? "Accept: */*" : "Authorization: Bearer " + token});
  };
  EXPECT_THAT(get("/healthz", ""), HasSubstr("status 200"));
  EXPECT_THAT(get("/readyz", ""), HasSubstr("status 200"));
  EXPECT_THAT(get("/metrics", ""), HasSubstr("status 401"));
  EXPECT_THAT(get("/metrics", "vix_monitor_0"), HasSubstr("status 401"));
  EXPECT_THAT(get("/metrics", NewToken("w", "worker")), HasSubstr("status 403"));
  EXPECT_THAT(get("/metrics", NewToken("m", "monitor")), HasSubstr("vix_wanted_workers 0"));
  EXPECT_THAT(Get("http://" + http_ + "/healthz"), HasSubstr("status 000"));
}

TEST_F(Operations, TheLogIsJsonAndFollowsAJobByItsId) {
  Launch({"--workers", "1"});
  const std::string forger = "ana\"}\n{\"event\":\"forged\xFF";
  const std::unique_ptr<Channel> channel = Channel::Open(Address::Parse(address_).value(), {.client = forger}).value();
  const std::string id = Make(*channel, "#! refuse\n").id();
  std::set<std::string> events;
  EXPECT_TRUE(Eventually([&] {
    for (const Json& entry : Logged()) {
      EXPECT_TRUE(entry.contains("time") && entry.contains("level") && entry.contains("program")) << entry;
      if (entry.value("job", "") == id) events.insert(entry.at("event"));
    }
    return events.contains("job ended");
  }));
  EXPECT_THAT(events, testing::Contains("job accepted"));
}

TEST_F(Operations, AConfigurationFileSetsWhatFlagsLeaveOut) {
  scratch_.Write("etc/vix.toml", "version = 1\nworkers = 0\ncache-size = '3MiB'\nqueue-limit = 5\ndata = '../data'");
  Launch({"--config", "etc/vix.toml", "--queue-limit", "7"});
  EXPECT_EQ(Owner().GetCache().value().limit_bytes(), 3 << 20);
  EXPECT_EQ(Owner().GetQueue().value().limit(), 7);
  EXPECT_EQ(Start("vixserver", {"backup", "--config", "etc/vix.toml", "copy"}).Wait().exit_code(), 0);

  scratch_.Write("etc/vix.toml", "version = 1\ndata = 'other'\nwrokers = 2");
  const Finished run = Start("vixserver", {"--config", "etc/vix.toml"}).Wait();
  EXPECT_EQ(run.exit_code(), 2);
  EXPECT_THAT(run.err, HasSubstr("etc/vix.toml, line 3: There is no setting 'wrokers'"));
}

}  // namespace
}  // namespace vix
