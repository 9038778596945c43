#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/blob_store.h"
#include "storage/index.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The steps of a job's life, each as one transaction on the index. Any thread may call.
class Ledger {
 public:
  Ledger(Index& index, const BlobStore& blobs) : index_(index), blobs_(blobs) {}

  // These two fail with kAborted if an input is not stored. Once they succeed, eviction spares the inputs until the job
  // ends. Add fails with kAlreadyExists if the id is taken.
  absl::Status Add(const v1::Job& job);
  // Makes the job unfinished, under job.key(), and notes why in its log.
  absl::Status Reopen(const v1::Job& job, const std::string& why);
  // Moves unfinished jobs to their key().
  absl::Status Rekey(std::span<const v1::Job> jobs);

  // These add to the jobs' logs.
  absl::Status Note(std::span<const std::string> ids, const std::string& text);
  absl::Status CountAttempt(std::span<const std::string> ids, const std::string& note);

  // A result is cached in the same step. A failure never is.
  absl::Status Finish(std::span<const std::string> ids, const std::string& key, const v1::Outcome& outcome);
  // It stays cached for as long as the files that it saw.
  absl::Status CacheScan(const std::string& key, const v1::JobRequest& request, const v1::Result& result);

  // Fails with kNotFound.
  absl::StatusOr<v1::Job> Find(const std::string& id);
  // The client's last job of the same kind and label.
  absl::StatusOr<std::optional<v1::Job>> Predecessor(const v1::Job& job);
  // The outcome of a cache hit, if there is one.
  absl::StatusOr<std::optional<v1::Outcome>> FindResult(const std::string& key);
  absl::Status DropResult(const std::string& key);

  Index& index() { return index_; }

 private:
  absl::Status ClaimInputs(const Index::Tables& tables, const std::string& key, const v1::JobRequest& request) const;

  Index& index_;
  const BlobStore& blobs_;
};

absl::Status NoSuchJob(const std::string& id);

}  // namespace vix
