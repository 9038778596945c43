// Work for the threads that a serial stretch leaves idle.
#pragma once

#include <functional>
#include <memory>

namespace vix {

// `work` runs at some time before Wait returns or the task is destroyed: with one thread, inside that call. Until then
// the caller must not touch what it writes, nor change what it reads.
class BackgroundTask {
 public:
  explicit BackgroundTask(std::function<void()> work);
  ~BackgroundTask();
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;

  void Wait();

 private:
  struct Group;
  std::unique_ptr<Group> group_;
};

}  // namespace vix
