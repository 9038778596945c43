#pragma once

#include <string>

#include "server/queue/work_queue.h"

namespace vix {

// Why work with that demand waits in a queue that is running, in a sentence.
std::string WhyWaiting(const WorkQueue& queue, const Demand& demand);

}  // namespace vix
