#include "platform/signals.h"

#include <pthread.h>

#include <cstdlib>

namespace vix {
namespace {

sigset_t Signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

StopSignals::StopSignals(std::function<void(int)> handler) {
  const sigset_t signals = Signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  thread_ = std::jthread([signals, handler = std::move(handler)](const std::stop_token& stop) {
    int signal = 0;
    while (sigwait(&signals, &signal) == 0 && !stop.stop_requested()) handler(signal);
  });
}

StopSignals::~StopSignals() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

void StopSignals::DieOf(int signal) {
  const sigset_t signals = Signals();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);  // The signal was set to be ignored.
}

}  // namespace vix
