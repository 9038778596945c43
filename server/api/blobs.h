#pragma once

#include "server/api/backend.h"

namespace vix::api {

absl::StatusOr<v1::UploadState> QueryUpload(const ApiCall& call, const v1::Digest& digest);

// `feed` hands the sink the blob's bytes from `offset` on, as far as it has them.
absl::StatusOr<v1::UploadState> Upload(const ApiCall& call, const v1::Digest& digest, int64_t offset,
                                       absl::FunctionRef<absl::Status(ChunkSink)> feed);

// The blob that a download asks for, checked.
absl::StatusOr<File> OpenBlob(const ApiCall& call, const v1::DownloadRequest& request);

}  // namespace vix::api
