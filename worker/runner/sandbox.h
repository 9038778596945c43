#pragma once

#include <linux/filter.h>

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace vix {

// Leaves a process its memory, its threads and the files that it has open, and nothing else: no other file, no network,
// no new program or process, and no signal to another. A refused call fails with EPERM or EACCES.
//
// It closes in two steps, so that a process which forks pays for the costly one once.
class Sandbox {
 public:
  // Gives up all privileges and, where the kernel has Landlock, the file system. Call it before there is a second
  // thread. Files may still be made and written under `writable`, but not read; if it names any folder, only Landlock
  // guards the rest.
  static Sandbox Prepare(const std::vector<std::filesystem::path>& writable);

  // Filters the system calls of the calling process, which is the one that prepared or a child, and has one thread.
  absl::Status Enter();

  // The layers that this host gives, such as "no_new_privs, Landlock 7, seccomp". One that it lacks reads "no seccomp".
  const std::string& description() const { return description_; }

 private:
  std::vector<sock_filter> filter_;
  std::string description_;
};

}  // namespace vix
