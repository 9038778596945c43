#pragma once

#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "server/ledger.h"
#include "server/scheduler.h"
#include "storage/blob_store.h"

namespace vix {

// Decides whether a request can become a job. It keeps nothing between calls, so a client may repeat one at any step,
// and to a server that has restarted since the last.
class Intake {
 public:
  Intake(const BlobStore& blobs, Ledger& ledger, Scheduler& scheduler)
      : blobs_(blobs), ledger_(ledger), scheduler_(scheduler) {}

  absl::StatusOr<v1::SubmitResponse> Submit(const v1::SubmitRequest& submission, Scheduler::CallerWaits waits);

 private:
  struct References {
    std::set<std::string> names;  // All of them, unless one of these two is set.
    std::optional<v1::SubmitResponse::Needs> needs;
    std::optional<v1::Outcome> failure;
  };

  // Scans the source, and again with each file that it leads to which may name others.
  absl::StatusOr<References> FollowReferences(const v1::JobRequest& request, Scheduler::CallerWaits waits);
  // Whether the cache holds the result with all its artefacts sound. Drops one that has lost any.
  absl::StatusOr<bool> HasSoundResult(const v1::JobRequest& request);
  // The inputs to upload. Those that are about to be read are checked for damage, while the client can still mend it.
  v1::SubmitResponse::Needs MissingInputs(const v1::JobRequest& request, bool verify) const;

  const BlobStore& blobs_;
  Ledger& ledger_;
  Scheduler& scheduler_;
};

}  // namespace vix
