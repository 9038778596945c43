// Turns a request into work that knows nothing of who asked, and so can be cached and shared.
#pragma once

#include <string>

#include "vix/v1/task.pb.h"

namespace vix {

// These two take a request that CompleteRequest has passed. A stand-in replaces each file's name.
v1::Task JobTask(const v1::JobRequest& request);
v1::Task ScanTask(const v1::JobRequest& request);

// The cache key: a hash of all in the task that can change its result.
std::string KeyOf(const v1::Task& task);

// Puts the names of the job's own files in place of the stand-ins in its outcome.
void RestoreNames(v1::Job& job);
// The same in some other text about it.
void RestoreNames(v1::JobRequest request, std::string& text);

}  // namespace vix
