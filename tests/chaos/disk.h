// A small disk of the test's own, and what can go wrong on one.
#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/status.h"
#include "tests/chaos/dice.h"

namespace vix::chaos {

// Moves this process into a user and a mount namespace of its own, and mounts a tmpfs at `folder`, which only it and
// its children see. Call it before any thread starts.
absl::Status MountSmallDisk(const std::filesystem::path& folder, int64_t bytes);
void UnmountSmallDisk(const std::filesystem::path& folder);

// Grows the file `ballast` until its disk has no more than `spare` bytes free.
void FillDisk(const std::filesystem::path& ballast, int64_t spare);

// The whole blobs under `folder`, in the order of their names.
std::vector<std::filesystem::path> ListBlobs(const std::filesystem::path& folder);

// Changes one byte in place, or cuts the file short. Returns whether the file was there to be damaged.
bool DamageFile(const std::filesystem::path& path, Dice& dice);

}  // namespace vix::chaos
