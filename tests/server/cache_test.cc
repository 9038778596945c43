#include "proto/errors.h"
#include "server/api/batches.h"
#include "server/api/blobs.h"
#include "server/housekeeper.h"
#include "server/miss.h"
#include "storage/schema.h"
#include "tests/server/server_fixture.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using testing::HasSubstr;

class CacheTest : public ServerParts {
 protected:
  // Runs a job on `source` that makes `artefact`.
  void Make(const std::string& id, const std::string& source, const std::string& artefact, int quads = 5000) {
    v1::JobRequest request = Stored(source);
    request.mutable_settings()->mutable_retopo()->mutable_remesh()->set_quads(quads);
    if (Accept(id, request).cached()) return;
    v1::Outcome outcome;
    *outcome.mutable_result()->add_artefacts()->mutable_digest() = ToProto(Store(artefact));
    RunNext(outcome);
  }

  // Makes it seem that they were last used long ago, in this order.
  void Age(const std::vector<std::string>& contents) {
    Database database = Database::Open(scratch_ / "index", Migrations()).value();
    for (int64_t i = 0; i < std::ssize(contents); ++i) {
      ASSERT_THAT(
          database.Execute("UPDATE blobs SET used_ms = ? WHERE sha256 = ?", {i + 1, DigestOf(contents[i]).sha256}),
          IsOk());
    }
  }

  bool Has(const std::string& contents) const { return blobs_.Has(DigestOf(contents)); }

  absl::Status Download(const std::string& id, const std::string& contents) const {
    v1::DownloadRequest request;
    request.set_job_id(id);
    *request.mutable_digest() = ToProto(DigestOf(contents));
    return api::OpenBlob(Call(), request).status();
  }
};

TEST_F(CacheTest, EvictsTheLeastRecentlyUsedButWhatAnUnfinishedJobNeeds) {
  cache_limit_ = 12;
  Restart();
  Make("a", "in-a", "to-a");
  Make("b", "in-b", "to-b");
  Accept("queued", Stored("in-q"));
  ASSERT_THAT(cache_->Evict(), IsOk());
  EXPECT_EQ(cache_->Measure()->bytes(), 20) << "All were used a moment ago.";

  Age({"in-q", "in-a", "to-a", "in-b", "to-b"});
  cache_->Touch(DigestOf("to-a"));
  ASSERT_THAT(cache_->Evict(), IsOk());
  EXPECT_TRUE(Has("in-q") && Has("to-a") && Has("to-b"));
  EXPECT_FALSE(Has("in-a") || Has("in-b"));
  EXPECT_EQ(cache_->Measure()->results(), 2);
}

TEST_F(CacheTest, MakesAnEvictedResultAgainIfItStillHasTheInput) {
  Make("a", "in-a", "to-a");
  Age({"to-a"});
  v1::PruneCacheRequest old;
  old.set_unused_seconds(3600);
  EXPECT_EQ(cache_->Prune(old)->bytes(), 4);
  EXPECT_EQ(cache_->Measure()->results(), 0);
  EXPECT_THAT(Download("a", "to-a"), Fails(kDataLoss, "missing"));
  EXPECT_EQ(Get("a").state(), v1::JOB_STATE_QUEUED);
}

TEST_F(CacheTest, SaysSoWhenTheInputHasGoneToo) {
  Make("a", "in-a", "to-a");
  v1::PruneCacheRequest all;
  all.set_keep_bytes(0);
  EXPECT_EQ(cache_->Prune(all)->blobs(), 2);
  EXPECT_THAT(Download("a", "to-a"), Fails(kDataLoss, "missing"));
  EXPECT_THAT(Get("a").outcome().error().message(), HasSubstr("left the cache"));
}

TEST_F(CacheTest, DeletingAJobRemovesOnlyWhatNoOtherJobUses) {
  Make("first", "mesh", "fine");
  Make("twin", "mesh", "fine");
  Make("other", "mesh", "coarse", 500);
  EXPECT_EQ(api::DeleteJob(Call(), "first")->blobs(), 0);
  EXPECT_EQ(api::DeleteJob(Call(), "twin")->blobs(), 1);
  EXPECT_TRUE(Has("mesh") && Has("coarse") && !Has("fine"));
  EXPECT_EQ(api::DeleteJob(Call(), "other")->blobs(), 2);
  EXPECT_EQ(cache_->Measure()->bytes() + cache_->Measure()->results() + cache_->Measure()->jobs(), 0);
}

TEST_F(CacheTest, OldJobsExpireAndTheirResultsStay) {
  Make("old", "mesh", "result");
  Accept("unfinished", Stored("other"));
  ASSERT_THAT(ExpireJobs(*index_, NowUs() + 1000), IsOk());
  EXPECT_THAT(scheduler_->Get("old"), Fails(kNotFound, "old"));
  EXPECT_EQ(Get("unfinished").state(), v1::JOB_STATE_QUEUED);
  EXPECT_TRUE(Accept("new").cached());
}

TEST_F(CacheTest, VerifyingFindsDamageAndStrayBlobs) {
  Make("a", "mesh", "result");
  Store("stray");
  const Digest result = DigestOf("result");
  scratch_.Write("blobs/" + result.sha256.substr(0, 2) + "/" + result.sha256 + "-6", "resulT");
  const v1::Verification found = cache_->Verify([] { return true; }).value();
  EXPECT_EQ(found.lost_blobs(), 1);
  EXPECT_EQ(found.bytes(), 9);
  EXPECT_FALSE(Accept("again").cached());
}

using BatchTest = ServerParts;

TEST_F(BatchTest, IsCancelledAndRetriedWhereItFailed) {
  v1::CreateBatchRequest create;
  create.set_id("b");
  ASSERT_THAT(api::CreateBatch(Call(), create), IsOk());
  for (const char* id : {"good", "bad", "late"}) Accept(id, Stored(id), "b");
  RunNext(Success());
  RunNext(FailedOutcome(MakeError(v1::ERROR_CODE_BAD_INPUT, "")));
  EXPECT_THAT(api::CancelBatch(Call({"stranger", Role::kClient}), "b"), Fails(kNotFound, "b"));
  const v1::Batch cancelled = api::CancelBatch(Call(), "b").value();
  EXPECT_EQ(std::tuple(cancelled.succeeded(), cancelled.failed(), cancelled.cancelled()), std::tuple(1, 1, 1));
  EXPECT_EQ(api::RetryBatch(Call(), "b")->queued(), 2);
  RunNext(Success());

  std::vector<std::string> ended;
  v1::WatchBatchRequest watch;
  watch.set_id("b");
  waits_ = [&] { return ended.empty(); };
  api::WatchBatch(Call(), watch, [&](const v1::BatchNews& news) {
    for (const v1::Job& job : news.ended()) ended.push_back(job.id());
  }).IgnoreError();
  EXPECT_THAT(ended, testing::ElementsAre("good", "bad"));
}

TEST(Miss, NamesWhatChangedSinceTheLastRun) {
  v1::Job before;
  before.set_key("1");
  before.set_state(v1::JOB_STATE_SUCCEEDED);
  *before.mutable_outcome() = Success();
  *before.mutable_request() = CompletedRequest();
  before.mutable_request()->add_dependencies()->set_name("wood.png");
  v1::Job job = before;
  EXPECT_THAT(ExplainMiss(job, std::nullopt), HasSubstr("new"));
  EXPECT_THAT(ExplainMiss(job, before), HasSubstr("left the cache"));
  job.set_key("2");
  EXPECT_THAT(ExplainMiss(job, before), HasSubstr("another build"));
  v1::JobRequest& request = *job.mutable_request();
  request.mutable_settings()->mutable_retopo()->mutable_remesh()->set_quads(700);
  *request.mutable_dependencies(0)->mutable_digest() = ToProto(DigestOf("grain"));
  *request.mutable_source()->mutable_digest() = ToProto(DigestOf("other"));
  EXPECT_EQ(
      ExplainMiss(job, before),
      "Since its last run, the source has changed; the file wood.png has appeared; --quads changed from 5000 to 700.");
}

}  // namespace
}  // namespace vix
