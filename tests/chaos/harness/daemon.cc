#include "tests/chaos/harness/daemon.h"

#include <fcntl.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace vix::harness {

Daemon::Daemon(const Words& command, std::filesystem::path log)
    : command_({"/usr/bin/setpriv", "--pdeathsig", "KILL"}), log_(std::move(log)) {
  command_.insert(command_.end(), command.begin(), command.end());
}

void Daemon::Start() {
  Kill();
  const File log = File::Open(log_, O_WRONLY | O_CREAT | O_APPEND).value();
  process_ = Process::Start(command_, {nullptr, &log, &log}).value();
}

Ending Daemon::Terminate() {
  Signal(SIGTERM);
  Await("the writer of " + log_.native() + " to stop", [&] { return Poll().has_value(); });
  return *Poll();
}

void Daemon::Signal(int signal) {
  // Once it has been reaped, its id may be another's.
  if (process_ && !process_->Poll()) kill(process_->pid(), signal);
}

void Await(const std::string& what, const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("Waited in vain for " + what + ".");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace vix::harness
