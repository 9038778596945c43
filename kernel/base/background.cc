#include "kernel/base/background.h"

#include <oneapi/tbb/task_group.h>

namespace vix {

struct BackgroundTask::Group : tbb::task_group {};

BackgroundTask::BackgroundTask(std::function<void()> work) : group_(std::make_unique<Group>()) {
  group_->run(std::move(work));
}

BackgroundTask::~BackgroundTask() { Wait(); }

void BackgroundTask::Wait() { group_->wait(); }

}  // namespace vix
