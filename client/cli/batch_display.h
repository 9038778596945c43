// What the user sees of a batch while it runs, and when it has ended.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "client/cli/session.h"

namespace vix {

// A bar, the counts, and the jobs that run or why none does.
void ShowBatchProgress(Terminal& terminal, const v1::Batch& batch, const v1::BatchNews& news);

// Counts the jobs as the client knows them, since one may fail here before or after the server has its say.
class BatchDisplay : public BatchObserver {
 public:
  BatchDisplay(Session& session, const BatchWork& work) : session_(session), work_(work) {}

  // The batch as the server has it, before any job has ended.
  void Begin(const v1::Batch& batch);
  void Ended(size_t index, JobEnd end) final;
  void Advanced(const v1::BatchNews& news, size_t unsent) final;

  ExitCode Verdict() const { return batch_.failed() + batch_.cancelled() == 0 ? kDone : kFailed; }

 protected:
  virtual void Take(size_t index, JobEnd end) = 0;

  Session& session_;
  const BatchWork& work_;
  v1::Batch batch_;
};

// Says little while the batch runs, and sums it up at the end.
class BatchSummary final : public BatchDisplay {
 public:
  using BatchDisplay::BatchDisplay;

  void Print();

 private:
  void Take(size_t index, JobEnd end) override;
  void PrintJson();

  int64_t written_ = 0;
  int64_t kept_ = 0;
  std::set<std::string> warned_;
  // By the jobs' places in the batch.
  std::map<size_t, std::string> failures_;
  std::map<size_t, std::string> misses_;
  std::map<size_t, std::string> json_;
};

}  // namespace vix
