// Reads the file that `vixclient batch` takes. docs/batches.md describes its form.
#pragma once

#include <filesystem>
#include <vector>

#include "client/batch/entry.h"

namespace vix {

inline constexpr size_t kMostJobsInManifest = 100'000;

// Opens no model. Fails with kInvalidArgument, giving the place and the cause of each mistake.
absl::StatusOr<std::vector<PlannedJob>> ReadManifest(const std::filesystem::path& path, const ManifestOptions& options);

}  // namespace vix
