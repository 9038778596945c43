#pragma once

#include <cstdint>
#include <filesystem>

namespace vix {

// The part of a host that a process may use.
struct Allotment {
  int cores = 1;
  int64_t memory_bytes = 0;

  friend bool operator==(const Allotment&, const Allotment&) = default;
};

// `host`, cut down to the tightest limits of the process's cgroups, of either version, and of those above them.
// /proc and the cgroups' mounts are looked for under `root`. A share of a core counts as a core.
Allotment WithinCgroups(Allotment host, const std::filesystem::path& root);

// This process's: by its affinity mask, the host's memory and its cgroups.
Allotment OwnAllotment();

}  // namespace vix
