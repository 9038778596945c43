// Every call at once, with no gRPC between, so that ThreadSanitizer can follow all that orders the threads.
#include <random>

#include "absl/strings/str_cat.h"
#include "server/api/admin.h"
#include "server/api/batches.h"
#include "server/api/blobs.h"
#include "server/api/dispatch.h"
#include "server/housekeeper.h"
#include "tests/server/server_fixture.h"

namespace vix {
namespace {

constexpr int kClients = 4;
constexpr int kJobsEach = 60;

class Crowd : public ServerParts {
 protected:
  // Its result is the source's digest. It hangs up now and then, with its lease or after it.
  void Work(const std::stop_token& stop, int number) {
    std::mt19937 random(number);
    while (!stop.stop_requested()) {
      bool stays = true;
      const auto waits = [&] { return stays && !stop.stop_requested(); };
      const ApiCall call = {*backend_, {"worker", Role::kWorker}, waits};
      const auto obey = [&](const v1::Order& order) {
        if (!order.has_task() || !(stays = random() % 8 != 0)) return;
        v1::CompleteRequest done;
        done.set_lease(order.lease());
        done.mutable_outcome()->mutable_result()->set_summary(order.task().request().source().digest().sha256());
        scheduler_->Report(order.lease(), {});
        EXPECT_THAT(api::Complete(call, done), IsOk());
      };
      api::Attend(call, WorkerOn(absl::StrCat("host", number)), obey).IgnoreError();
    }
  }

  void Submit(const Caller& client, int number) {
    std::mt19937 random(number);
    const ApiCall call = Call(client);
    v1::CreateBatchRequest batch;
    batch.set_id(client.name);
    ASSERT_THAT(api::CreateBatch(call, batch), IsOk());
    for (int i = 0; i < kJobsEach; ++i) {
      const std::string source = absl::StrCat("mesh ", random() % 50);
      v1::SubmitRequest request;
      *request.mutable_request() = BareRequest(source);
      request.set_batch_id(batch.id());
      v1::SubmitResponse response;
      while (!(response = api::Submit(call, request).value()).has_job()) {
        for (const v1::Digest& blob : response.needs().blobs()) {
          ASSERT_THAT(api::Upload(call, blob, 0, [&](ChunkSink sink) { return sink(source); }), IsOk());
        }
      }
      v1::Job job = response.job();
      const bool cancels = random() % 6 == 0;
      if (cancels) {
        EXPECT_THAT(api::CancelJob(call, job.id()), IsOk());
      }
      ASSERT_THAT(api::WatchJob(call, response.job().id(), [&](const v1::Job& now) { job = now; }), IsOk());
      if (!cancels || job.state() != v1::JOB_STATE_CANCELLED) {
        EXPECT_EQ(job.outcome().result().summary(), DigestOf(source).sha256);
      }
      if (i % 10 == 0) {
        EXPECT_THAT(api::DeleteJob(call, job.id()), IsOk());
      }
    }
  }

  void Meddle(const std::stop_token& stop) {
    v1::PruneCacheRequest prune;
    prune.set_keep_bytes(100);
    for (bool paused = true; !stop.stop_requested() || !paused; paused = !paused) {
      EXPECT_THAT(api::PauseQueue(Call(), paused), IsOk());
      EXPECT_THAT(api::ListJobs(Call(), {}), IsOk());
      EXPECT_THAT(api::GetMetrics(Call()), IsOk());
      EXPECT_THAT(cache_->Prune(prune), IsOk());
      scheduler_->Tick();
      std::this_thread::sleep_for(std::chrono::milliseconds(paused ? 1 : 10));
    }
  }
};

TEST_F(Crowd, EachJobGetsItsOwnResultWhileWorkersLeaveAndTheCacheIsPruned) {
  const Housekeeper housekeeper(*index_, *cache_, std::chrono::days(1));
  std::vector<std::jthread> staff;
  staff.emplace_back([&](const std::stop_token& stop) { Meddle(stop); });
  for (int i = 0; i < 3; ++i) staff.emplace_back([this, i](const std::stop_token& stop) { Work(stop, i); });
  std::vector<std::jthread> clients;
  for (int i = 0; i < kClients; ++i)
    clients.emplace_back([this, i] { Submit({absl::StrCat("client", i), Role::kClient}, i); });
  clients.clear();
  staff.clear();

  for (const v1::ListBatchesResponse list = api::ListBatches(Call(), {}).value();
       const v1::Batch& batch : list.batches()) {
    EXPECT_EQ(batch.succeeded() + batch.cancelled(), kJobsEach - kJobsEach / 10);
  }
  EXPECT_EQ(scheduler_->Measure().queue.queued() + scheduler_->Measure().queue.running(), 0);
  const v1::Verification found = api::VerifyCache(Call()).value();
  EXPECT_TRUE(found.index_faults().empty());
}

}  // namespace
}  // namespace vix
