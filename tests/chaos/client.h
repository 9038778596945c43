#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tests/chaos/history.h"

namespace vix::chaos {

// Hands the planned groups to the clients, and knows how far they have come. Any thread may call.
class Agenda {
 public:
  explicit Agenda(std::span<const Group> groups) : groups_(groups) {}

  // Null once all are taken.
  const Group* Take();
  void Finish(const PlannedJob& job);
  // Has the clients give up at their next failed call.
  void Abandon() { abandoned_ = true; }

  int finished() const { return finished_; }
  bool abandoned() const { return abandoned_; }
  // The SHA-256 of each input and artefact of the jobs in flight.
  std::set<std::string> BlobsInUse();

 private:
  std::mutex mutex_;
  std::span<const Group> groups_;
  std::set<const PlannedJob*> in_flight_;
  std::atomic<int> finished_ = 0;
  std::atomic<bool> abandoned_ = false;
};

// Does what docs/service.md asks of a client, and writes down all that it is told. It judges nothing.
class Client {
 public:
  Client(std::string name, Address server, Agenda& agenda)
      : name_(std::move(name)), address_(std::move(server)), agenda_(agenda) {}

  // Works until the agenda is empty or abandoned.
  void Run();
  void AddTo(History& history) const;

 private:
  void RunGroup(const Group& group);
  absl::StatusOr<Submission> Submit(const PlannedJob& job, const std::string& batch_id, int round);
  void Cancel(Submission& submission);
  void FollowBatch(const std::string& id, std::span<Submission> members);
  // Sees the job to its end, with its artefacts fetched or with a failure that no retry would cure.
  void Settle(Submission submission);
  absl::Status Follow(Submission& submission);
  // Fails with kDataLoss if the job must be watched again.
  absl::Status Fetch(Submission& submission);
  // Repeats `call` while the server is away or its disk is full.
  absl::Status Persist(const std::string& what, absl::FunctionRef<absl::Status()> call);

  std::string name_;
  Address address_;
  Agenda& agenda_;
  std::unique_ptr<Channel> server_;
  std::vector<Submission> submissions_;
  std::vector<Refusal> refusals_;
};

}  // namespace vix::chaos
