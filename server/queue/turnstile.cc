#include "server/queue/turnstile.h"

#include <thread>

namespace vix {
namespace {

// Fewer workers than this can't hold a client up for long.
constexpr int kCrowd = 4;
// The server spends about this long on all the calls of one job, so the crowd is left about one core.
constexpr std::chrono::microseconds kInterval(1500);
constexpr std::chrono::seconds kClientsLinger(1);

}  // namespace

std::unique_lock<std::mutex> Turnstile::Pass() {
  ++waiting_;
  std::unique_lock turn(mutex_);
  if (--waiting_ >= kCrowd && Clock::now() - last_client_.load() < kClientsLinger)
    std::this_thread::sleep_for(kInterval);
  return turn;
}

}  // namespace vix
