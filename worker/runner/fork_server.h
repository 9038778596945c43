#pragma once

#include <filesystem>
#include <vector>

#include "absl/functional/function_ref.h"

namespace vix {

// Serves the worker that started this process, as protocol.h says, and returns the exit code once it hangs up.
//
// Loading the libraries costs many times what a small job does, so it is done once. Each `task` then runs in a fresh
// child, inside the sandbox. This process reads no user's bytes, so nothing passes from one job to the next.
// `warm_up` runs first, outside the sandbox, and must start no thread.
int ServeForks(absl::FunctionRef<void()> warm_up, absl::FunctionRef<void()> task,
               const std::vector<std::filesystem::path>& writable);

}  // namespace vix
