#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace vix {

// All of a regular file. Fails as File::OpenToRead does, and with kInvalidArgument past `most_bytes`, in a message that
// calls such a file `what`: "A manifest".
absl::StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path, const std::string& what = "Such a file",
                                          int64_t most_bytes = int64_t{1} << 20);

}  // namespace vix
