#pragma once

#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "server/cache.h"
#include "server/ledger.h"
#include "server/scheduler.h"

namespace vix {

// Checks an id that a client chose for a job or a batch, or makes one if that is empty.
absl::StatusOr<std::string> ChooseId(const std::string& wanted);

// Decides whether a request can become a job. It keeps nothing between calls, so a client may repeat one at any step,
// and to a server that has restarted since the last.
class Intake {
 public:
  Intake(Cache& cache, Ledger& ledger, Scheduler& scheduler, Metrics& metrics)
      : cache_(cache), ledger_(ledger), scheduler_(scheduler), metrics_(metrics) {}

  // A job that this returns is committed, but may not be on disk yet.
  absl::StatusOr<v1::SubmitResponse> Submit(const Caller& caller, const v1::SubmitRequest& submission,
                                            CallerWaits waits);

 private:
  struct References {
    std::set<std::string> names;  // All of them, unless one of these two is set.
    std::optional<v1::SubmitResponse::Needs> needs;
    std::optional<v1::Outcome> failure;
  };

  // Scans the source, and again with each file that it leads to which may name others.
  absl::StatusOr<References> FollowReferences(const v1::JobRequest& request, CallerWaits waits);
  // Answers from the cache or queues a job whose dependencies are known.
  absl::StatusOr<v1::SubmitResponse> Admit(const Caller& caller, v1::Job job);
  // For an id that exists, this returns that job, provided that it has the same client and request.
  absl::StatusOr<v1::SubmitResponse> Record(const Caller& caller, v1::Job job);
  // What the cache holds for the job, if all its artefacts are sound. Drops a result that has lost any.
  absl::StatusOr<std::optional<v1::Outcome>> FindSoundResult(const v1::Job& job);
  // The inputs to upload. Those that are about to be read are checked for damage, while the client can still mend it.
  absl::StatusOr<v1::SubmitResponse::Needs> MissingInputs(const Caller& caller, const v1::JobRequest& request,
                                                          bool verify);

  Cache& cache_;
  Ledger& ledger_;
  Scheduler& scheduler_;
  Metrics& metrics_;
};

}  // namespace vix
