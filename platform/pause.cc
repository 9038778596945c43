#include "platform/pause.h"

#include <condition_variable>
#include <mutex>

namespace vix {

bool Pause(std::chrono::duration<double> time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace vix
