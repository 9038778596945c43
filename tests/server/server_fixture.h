// The server's parts in one process, on a real index and real blobs, with the test playing the workers.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

#include "proto/build_id.h"
#include "server/api/jobs.h"
#include "server/task.h"
#include "tests/server/requests.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {

inline v1::Outcome Success(const std::string& summary = "") {
  v1::Outcome outcome;
  outcome.mutable_result()->set_summary(summary);
  return outcome;
}

inline v1::Worker WorkerOn(const std::string& host, int64_t mebibytes = 1024) {
  v1::Worker worker;
  worker.set_name(host);
  worker.set_host(host);
  worker.set_build_id(BuildId());
  worker.set_memory_bytes(mebibytes << 20);
  return worker;
}

// A worker that stays for as long as this object.
class Guest {
 public:
  Guest(Scheduler& scheduler, const v1::Worker& worker) : scheduler_(scheduler) {
    thread_ = std::jthread([this, worker](const std::stop_token& stop) {
      const auto take = [&](const v1::Order& order) {
        const std::lock_guard lock(mutex_);
        if (order.has_welcome()) session_ = order.welcome().session();
        if (order.has_task()) leases_.push_back(order.lease());
        changed_.notify_all();
      };
      scheduler_.Attend(worker, take, [&] { return !stop.stop_requested(); }).IgnoreError();
    });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !session_.empty(); });
  }

  std::string NextLease() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !leases_.empty(); });
    std::string lease = leases_.front();
    leases_.pop_front();
    return lease;
  }

 private:
  Scheduler& scheduler_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string session_;
  std::deque<std::string> leases_;
  std::jthread thread_;
};

class ServerParts : public testing::Test {
 protected:
  ServerParts() { Restart(); }

  void Restart() {
    cache_ = std::make_unique<Cache>(*index_, blobs_, metrics_, cache_limit_);
    scheduler_ = std::make_unique<Scheduler>(ledger_, metrics_, limits_);
    intake_ = std::make_unique<Intake>(*cache_, ledger_, *scheduler_, metrics_);
    backend_ = std::make_unique<Backend>(Backend{ledger_, *cache_, *intake_, *scheduler_, metrics_});
    EXPECT_THAT(scheduler_->Recover(), IsOk());
  }

  ApiCall Call(const Caller& caller = {"local"}) const { return {*backend_, caller, waits_}; }

  Digest Store(const std::string& contents) const {
    Digest digest = DigestOf(contents);
    BlobUpload upload = blobs_.BeginUpload(digest, 0).value();
    EXPECT_THAT(upload.Append(contents), IsOk());
    EXPECT_THAT(std::move(upload).Commit(), IsOk());
    return digest;
  }

  // A complete request whose source is stored.
  v1::JobRequest Stored(const std::string& contents = "mesh") const {
    Store(contents);
    return CompletedRequest(contents);
  }

  v1::Job Accept(const std::string& id) { return Accept(id, Stored()); }
  v1::Job Accept(const std::string& id, const v1::JobRequest& request, const std::string& batch = "") {
    v1::Job job;
    job.set_id(id);
    job.set_client("local");
    job.set_batch_id(batch);
    job.set_key(KeyOf(JobTask(request)));
    *job.mutable_request() = request;
    EXPECT_THAT(scheduler_->Accept(job), IsOk());
    return job;
  }

  v1::Job Get(const std::string& id) { return scheduler_->Get(id).value(); }
  v1::Job Cancel(const std::string& id) { return api::CancelJob(Call(), id).value(); }

  // A worker joins, calls `work` with the lease of the first task that it is given, and leaves.
  void Visit(const std::function<void(const std::string& lease)>& work) {
    bool waits = true;
    const auto obey = [&](const v1::Order& order) {
      if (order.has_task() && std::exchange(waits, false)) work(order.lease());
    };
    scheduler_->Attend(WorkerOn("visitor"), obey, [&] { return waits; }).IgnoreError();
  }

  void Complete(const std::string& lease, const v1::Outcome& outcome) {
    v1::CompleteRequest request;
    request.set_lease(lease);
    *request.mutable_outcome() = outcome;
    scheduler_->Complete(request);
  }

  void RunNext(const v1::Outcome& outcome) {
    Visit([&](const std::string& lease) { Complete(lease, outcome); });
  }

  Scratch scratch_;
  Scheduler::Limits limits_;
  int64_t cache_limit_ = int64_t{1} << 30;
  std::function<bool()> waits_ = [] { return true; };
  std::unique_ptr<Index> index_ = Index::Open(scratch_ / "index").value();
  BlobStore blobs_ = BlobStore::Open(scratch_ / "blobs").value();
  Metrics metrics_;
  Ledger ledger_{*index_, blobs_};
  std::unique_ptr<Cache> cache_;
  std::unique_ptr<Scheduler> scheduler_;
  std::unique_ptr<Intake> intake_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace vix
