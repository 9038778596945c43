#include "proto/errors.h"
#include "server/job_rows.h"
#include "storage/schema.h"
#include "tests/server/server_fixture.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;
using SchedulerTest = ServerParts;

TEST_F(SchedulerTest, RunsJobsInOrderAndEqualOnesOnce) {
  Accept("first");
  Accept("other", Stored("other"));
  Accept("twin");
  RunNext(Success());
  EXPECT_EQ(Get("first").state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Get("twin").state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Get("other").state(), v1::JOB_STATE_QUEUED);
}

TEST_F(SchedulerTest, DoesNotFailAJobByAnothersDeadline) {
  v1::JobRequest hasty = Stored();
  hasty.mutable_run()->set_deadline(0.01);
  Accept("hasty", hasty);
  Accept("patient");
  RunNext(FailedOutcome(MakeError(v1::ERROR_CODE_DEADLINE_EXCEEDED, "")));
  EXPECT_EQ(Get("hasty").state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(Get("patient").state(), v1::JOB_STATE_QUEUED);
}

TEST_F(SchedulerTest, CachesResultsAndNeverFailures) {
  Accept("fails");
  RunNext(FailedOutcome(MakeError(v1::ERROR_CODE_BAD_INPUT, "")));
  EXPECT_EQ(Accept("succeeds").state(), v1::JOB_STATE_QUEUED);
  RunNext(Success("made"));
  const v1::Job hit = Accept("hit");
  EXPECT_TRUE(hit.cached());
  EXPECT_EQ(hit.outcome().result().summary(), "made");
}

TEST_F(SchedulerTest, IgnoresALateAnswerFromALostWorker) {
  Accept("job");
  std::string lost;
  Visit([&](const std::string& lease) { lost = lease; });
  Visit([&](const std::string& lease) {
    Complete(lost, Success("late"));
    Complete(lease, Success("timely"));
  });
  EXPECT_EQ(Get("job").outcome().result().summary(), "timely");
  EXPECT_EQ(Get("job").attempts(), 2);
}

TEST_F(SchedulerTest, CountsLostWorkersAcrossRestartsUpToALimit) {
  Accept("job");
  for (int i = 0; i < Scheduler::kMaxAttempts; ++i) {
    if (i % 10 == 0) Restart();
    ASSERT_EQ(Get("job").state(), v1::JOB_STATE_QUEUED);
    Visit([](const std::string& /*lease*/) {});
  }
  EXPECT_EQ(Get("job").outcome().error().code(), v1::ERROR_CODE_WORKER_LOST);
  EXPECT_TRUE(Get("job").outcome().error().retryable());
}

TEST_F(SchedulerTest, CancelsOneOfTwoEqualJobsAlone) {
  Accept("cancelled");
  Accept("wanted");
  Visit([&](const std::string& lease) {
    EXPECT_EQ(Cancel("cancelled").state(), v1::JOB_STATE_CANCELLED);
    Complete(lease, Success());
  });
  EXPECT_EQ(Get("cancelled").state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(Cancel("wanted").state(), v1::JOB_STATE_SUCCEEDED);
}

TEST_F(SchedulerTest, NeverRunsAJobCancelledInTheQueue) {
  Accept("cancelled");
  Accept("next", Stored("other"));
  Cancel("cancelled");
  RunNext(Success());
  EXPECT_EQ(Get("next").state(), v1::JOB_STATE_SUCCEEDED);
  Restart();
  EXPECT_EQ(Get("cancelled").state(), v1::JOB_STATE_CANCELLED);
}

TEST_F(SchedulerTest, DrainsWhatRunsAndStartsNothingMore) {
  Accept("running");
  Accept("waiting", Stored("other"));
  Visit([&](const std::string& lease) {
    scheduler_->Drain();
    EXPECT_FALSE(scheduler_->IsDrained());
    Complete(lease, Success());
    EXPECT_TRUE(scheduler_->IsDrained());
  });
  EXPECT_EQ(Get("waiting").attempts(), 0);
}

TEST_F(SchedulerTest, FailsAJobWhoseOutcomeItCannotRecordAndHoldsToThat) {
  Accept("job");
  Database database = Database::Open(scratch_ / "index", Migrations()).value();
  ASSERT_THAT(database.Execute("CREATE TRIGGER fail BEFORE INSERT ON results BEGIN SELECT RAISE(ABORT, 'broken'); END"),
              IsOk());
  RunNext(Success());
  EXPECT_THAT(Get("job").outcome().error().message(), HasSubstr("broken"));
  scheduler_->Tick();
  Restart();
  EXPECT_THAT(Get("job").outcome().error().message(), HasSubstr("broken"));
}

TEST_F(SchedulerTest, ListsInPagesNewestFirst) {
  for (const char* id : {"a", "b", "c", "d"}) Accept(id);
  v1::ListJobsRequest request;
  request.set_page_size(2);
  std::vector<std::string> pages;
  for (bool more = true; more; more = !request.page_token().empty()) {
    const v1::ListJobsResponse page = api::ListJobs(Call(), request).value();
    pages.emplace_back();
    for (const v1::Job& job : page.jobs()) pages.back() += job.id();
    request.set_page_token(page.next_page_token());
  }
  EXPECT_THAT(pages, ElementsAre("dc", "ba"));
}

TEST_F(SchedulerTest, KeepsTheQueueAndItsPauseThroughAnUpgrade) {
  const std::string key = Accept("job").key();
  ASSERT_THAT(scheduler_->Pause(true), IsOk());
  ASSERT_THAT(index_->Lock().jobs().Rekey("job", "of another build"), IsOk());
  Restart();
  EXPECT_EQ(Get("job").key(), key);
  EXPECT_EQ(Get("job").waiting(), "The queue is paused.");
  ASSERT_THAT(scheduler_->Pause(false), IsOk());
  EXPECT_EQ(Get("job").waiting(), "No worker is connected.");
  RunNext(Success());
  EXPECT_TRUE(Accept("hit").cached());
}

TEST_F(SchedulerTest, ListsAWorkerOfAnotherBuildAndGivesItNothing) {
  v1::Worker old = WorkerOn("old");
  old.set_build_id("0123");
  const Guest guest(*scheduler_, old);
  EXPECT_THAT(Accept("job").waiting(), HasSubstr("build 0123"));
  EXPECT_EQ(scheduler_->Measure().workers.workers(0).state(), v1::WORKER_STATE_OTHER_BUILD);
}

TEST_F(SchedulerTest, SendsALargeJobWhereItFitsAndSmallOnesElsewhere) {
  const Guest large(*scheduler_, WorkerOn("large", 8192));
  const Guest small(*scheduler_, WorkerOn("small", 1024));
  EXPECT_EQ(Accept("tiny").worker(), "small");
  Cancel("tiny");
  v1::JobRequest big = Stored("big");
  big.mutable_run()->set_memory_limit(4096);
  EXPECT_EQ(Accept("big", big).worker(), "large");
  big.mutable_run()->set_memory_limit(99999);
  EXPECT_THAT(Accept("huge", big).waiting(), HasSubstr("99999 MiB"));
  Cancel("big");
  EXPECT_EQ(Get("huge").worker(), "large");
}

TEST_F(SchedulerTest, TriesALargerWorkerBeforeItFailsAJobForMemory) {
  Guest large(*scheduler_, WorkerOn("large", 8192));
  Guest small(*scheduler_, WorkerOn("small", 1024));
  const v1::Outcome full = FailedOutcome(MakeError(v1::ERROR_CODE_MEMORY_LIMIT, ""));
  Accept("job");
  Complete(small.NextLease(), full);
  Complete(large.NextLease(), full);
  EXPECT_EQ(Get("job").state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(Get("job").attempts(), 2);
}

TEST_F(SchedulerTest, SetsAsideAHostThatFailsWhatOthersFinish) {
  Guest bad(*scheduler_, WorkerOn("bad"));
  Guest good(*scheduler_, WorkerOn("good"));
  const v1::Outcome crash = FailedOutcome(MakeError(v1::ERROR_CODE_RUNNER_CRASHED, "Crashed."));
  const auto run = [&](const std::string& id, const v1::Outcome& second_opinion) {
    ASSERT_EQ(Accept(id, Stored(id)).worker(), "bad");
    Complete(bad.NextLease(), crash);
    Complete(good.NextLease(), second_opinion);
  };
  // A job that crashes everywhere is nobody's fault.
  for (int i = 0; i < 5; ++i) run("poison" + std::to_string(i), crash);
  EXPECT_EQ(Get("poison0").state(), v1::JOB_STATE_FAILED);
  for (int i = 0; i < Roster::kBlameToSetAside; ++i) run("sound" + std::to_string(i), Success());
  EXPECT_EQ(Get("sound0").state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_THAT(api::GetLog(Call(), "sound0")->DebugString(), HasSubstr("Failed on bad"));
  EXPECT_EQ(scheduler_->Measure().workers.workers(0).state(), v1::WORKER_STATE_SET_ASIDE);
  EXPECT_EQ(Accept("next").worker(), "good");
  ASSERT_THAT(scheduler_->DrainWorkers("bad", false), IsOk());
  EXPECT_EQ(Accept("last", Stored("last")).worker(), "bad");
}

TEST_F(SchedulerTest, RemembersADrainedWorker) {
  EXPECT_THAT(scheduler_->DrainWorkers("node", true), Fails(kNotFound, "node"));
  {
    const Guest guest(*scheduler_, WorkerOn("node"));
    ASSERT_THAT(scheduler_->DrainWorkers("node", true), IsOk());
  }
  Restart();
  const Guest guest(*scheduler_, WorkerOn("node"));
  EXPECT_THAT(Accept("job").waiting(), HasSubstr("drained"));
  ASSERT_THAT(scheduler_->DrainWorkers("node", false), IsOk());
  EXPECT_EQ(Get("job").worker(), "node");
}

TEST_F(SchedulerTest, AFullQueueStillTakesTheFirstJobOfAnotherClient) {
  limits_.queued_jobs = 3;
  Restart();
  for (const char* id : {"a", "b", "c"}) Accept(id, Stored(id));
  v1::Job next = Get("a");
  EXPECT_FALSE(scheduler_->HasRoomFor(next));
  next.set_client("another");
  EXPECT_TRUE(scheduler_->HasRoomFor(next));
}

TEST_F(SchedulerTest, AJobThatFailedInItsScanKeepsTheEndTimeThatSubmitGave) {
  v1::Job job;
  job.set_id("job");
  *job.mutable_request() = Stored();
  job.mutable_create_time()->set_seconds(1000);
  End(job, FailedOutcome(MakeError(v1::ERROR_CODE_BAD_INPUT, "")));
  ASSERT_THAT(scheduler_->Accept(job), IsOk());
  EXPECT_EQ(job.end_time().seconds(), 1000);
  EXPECT_EQ(Get("job").end_time().DebugString(), job.end_time().DebugString());
}

}  // namespace
}  // namespace vix
