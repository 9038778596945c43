#pragma once

#include <optional>
#include <string>

#include "vix/v1/job.pb.h"

namespace vix {

// Why the cache has no answer to `job`, in a sentence, from how it differs from the job that came before it.
std::string ExplainMiss(const v1::Job& job, const std::optional<v1::Job>& before);

}  // namespace vix
