#pragma once

#include "server/api/backend.h"

namespace vix::api {

absl::StatusOr<v1::Batch> CreateBatch(const ApiCall& call, const v1::CreateBatchRequest& request);
absl::StatusOr<v1::Batch> GetBatch(const ApiCall& call, const std::string& id);
absl::Status WatchBatch(const ApiCall& call, const v1::WatchBatchRequest& request,
                        absl::FunctionRef<void(const v1::BatchNews&)> send);
absl::StatusOr<v1::ListBatchesResponse> ListBatches(const ApiCall& call, const v1::ListBatchesRequest& request);
absl::StatusOr<v1::Batch> CancelBatch(const ApiCall& call, const std::string& id);
absl::StatusOr<v1::Batch> RetryBatch(const ApiCall& call, const std::string& id);

// To a client, another's batch does not exist.
absl::StatusOr<BatchRow> FindBatch(const ApiCall& call, const std::string& id);

}  // namespace vix::api
