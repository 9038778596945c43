// Files and folders for secrets, which only their owner can read. What root makes with these belongs to the owner of
// the folder above it, so `sudo vixserver token ...` leaves nothing that the server's own user can't read.
#pragma once

#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace vix {

// Makes `path` and the folders above it, if they are missing.
absl::Status MakePrivateFolder(const std::filesystem::path& path);

// Replaces the file in one step, on disk.
absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view bytes);

// Waits for an exclusive lock on the file, which is made if it is missing. The lock lasts as long as the result.
absl::StatusOr<File> LockPrivateFile(const std::filesystem::path& path);

}  // namespace vix
