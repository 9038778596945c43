#include "server/scheduler.h"

#include <spdlog/spdlog.h>

#include "proto/errors.h"
#include "tests/server/requests.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using testing::ElementsAre;

v1::Outcome Success(const std::string& summary = "") {
  v1::Outcome outcome;
  outcome.mutable_result()->set_summary(summary);
  return outcome;
}

class SchedulerTest : public testing::Test {
 protected:
  SchedulerTest() {
    spdlog::set_level(spdlog::level::off);
    Restart();
  }

  void Restart() {
    scheduler_ = std::make_unique<Scheduler>(ledger_);
    EXPECT_THAT(scheduler_->Recover(), IsOk());
  }

  // A worker joins, calls `work` with the lease of the first task that it is given, and leaves.
  void Visit(const std::function<void(const std::string& lease)>& work) {
    bool waits = true;
    const auto obey = [&](const v1::Order& order) {
      if (std::exchange(waits, false)) work(order.lease());
    };
    scheduler_->Attend({}, obey, [&] { return waits; });
  }

  void RunNext(const v1::Outcome& outcome) {
    Visit([&](const std::string& lease) { scheduler_->Complete(lease, outcome); });
  }

  v1::Job Accept(const std::string& id, const v1::JobRequest& request = CompletedRequest()) {
    return scheduler_->Accept(id, request).value();
  }

  v1::Job Get(const std::string& id) { return scheduler_->Get(id).value(); }

  Scratch scratch_;
  std::unique_ptr<Index> index_ = Index::Open(scratch_ / "index").value();
  Ledger ledger_{*index_};
  std::unique_ptr<Scheduler> scheduler_;
};

TEST_F(SchedulerTest, RunsJobsInOrderAndEqualOnesOnce) {
  Accept("first");
  Accept("other", CompletedRequest("other"));
  Accept("twin");
  RunNext(Success());
  EXPECT_EQ(Get("first").state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Get("twin").state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Get("other").state(), v1::JOB_STATE_QUEUED);
}

TEST_F(SchedulerTest, DoesNotFailAJobByAnothersDeadline) {
  v1::JobRequest hasty = CompletedRequest();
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

TEST_F(SchedulerTest, TakesARepeatedSubmissionForTheSameJob) {
  Accept("id");
  Accept("id");
  EXPECT_EQ(scheduler_->List({})->jobs_size(), 1);
  EXPECT_THAT(scheduler_->Accept("id", CompletedRequest("other")), Fails(kAlreadyExists, "id"));
}

TEST_F(SchedulerTest, IgnoresALateAnswerFromALostWorker) {
  Accept("job");
  std::string lost;
  Visit([&](const std::string& lease) { lost = lease; });
  Visit([&](const std::string& lease) {
    scheduler_->Complete(lost, Success("late"));
    scheduler_->Complete(lease, Success("timely"));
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
    EXPECT_EQ(scheduler_->Cancel("cancelled")->state(), v1::JOB_STATE_CANCELLED);
    scheduler_->Complete(lease, Success());
  });
  EXPECT_EQ(Get("cancelled").state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(scheduler_->Cancel("wanted")->state(), v1::JOB_STATE_SUCCEEDED);
}

TEST_F(SchedulerTest, NeverRunsAJobCancelledInTheQueue) {
  Accept("cancelled");
  Accept("next", CompletedRequest("other"));
  ASSERT_THAT(scheduler_->Cancel("cancelled"), IsOk());
  RunNext(Success());
  EXPECT_EQ(Get("next").state(), v1::JOB_STATE_SUCCEEDED);
  Restart();
  EXPECT_EQ(Get("cancelled").state(), v1::JOB_STATE_CANCELLED);
}

TEST_F(SchedulerTest, DrainsWhatRunsAndStartsNothingMore) {
  Accept("running");
  Accept("waiting", CompletedRequest("other"));
  Visit([&](const std::string& lease) {
    scheduler_->Drain();
    EXPECT_FALSE(scheduler_->IsDrained());
    scheduler_->Complete(lease, Success());
    EXPECT_TRUE(scheduler_->IsDrained());
  });
  EXPECT_EQ(Get("waiting").attempts(), 0);
}

TEST_F(SchedulerTest, FailsAJobWhoseOutcomeItCannotRecordAndRunsItAfterARestart) {
  Accept("job");
  const std::array<const char*, 1> unchanged = {""};
  Database database = Database::Open(scratch_ / "index", unchanged).value();
  ASSERT_THAT(database.Execute("CREATE TRIGGER fail BEFORE INSERT ON results BEGIN SELECT RAISE(ABORT, 'broken'); END"),
              IsOk());
  RunNext(Success());
  EXPECT_THAT(Get("job").outcome().error().message(), testing::HasSubstr("broken"));
  Restart();
  EXPECT_EQ(Get("job").state(), v1::JOB_STATE_QUEUED);
}

TEST_F(SchedulerTest, ListsInPagesNewestFirst) {
  for (const char* id : {"a", "b", "c", "d"}) Accept(id);
  v1::ListJobsRequest request;
  request.set_page_size(2);
  std::vector<std::string> pages;
  for (bool more = true; more; more = !request.page_token().empty()) {
    const v1::ListJobsResponse page = scheduler_->List(request).value();
    pages.emplace_back();
    for (const v1::Job& job : page.jobs()) pages.back() += job.id();
    request.set_page_token(page.next_page_token());
  }
  EXPECT_THAT(pages, ElementsAre("dc", "ba"));
}

}  // namespace
}  // namespace vix
