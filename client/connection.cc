#include "client/connection.h"

#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/build_id.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;

// An address that never answered is probably wrong, though its server may have been started a moment ago.
constexpr std::chrono::seconds kPatienceWithStranger(2);
constexpr std::chrono::seconds kPatience(60);
constexpr std::chrono::milliseconds kPollInterval(20);
// A call that keeps bringing the server down must end.
constexpr int kMostTries = 100;

}  // namespace

absl::Status Connection::RequireOwnBuild() {
  if (!private_server_) return absl::OkStatus();
  while (true) {
    if (!channel_) VIX_RETURN_IF_ERROR(Connect());
    // If the server that we start is of another build, starting it again won't help.
    if (server_.build_id() == BuildId() || started_server_) return absl::OkStatus();
    observer_.Note("The private server is of another build. It will be replaced once its running jobs have ended.");
    VIX_RETURN_IF_ERROR(Stop(/*drain=*/true));
  }
}

absl::StatusOr<bool> Connection::Shutdown(bool drain) {
  const Clock::time_point give_up = Clock::now() + kPatience;
  for (absl::Status greeted = Greet(); !greeted.ok(); greeted = Greet()) {
    if (!private_server_ || Clock::now() > give_up) return greeted;
    if (!private_server_->IsRunning()) return false;
    std::this_thread::sleep_for(kPollInterval);
  }
  VIX_RETURN_IF_ERROR(Stop(drain));
  return true;
}

absl::Status Connection::Persist(absl::FunctionRef<absl::Status(Channel&)> call) {
  for (int tries = 1;; ++tries) {
    if (!channel_) VIX_RETURN_IF_ERROR(Connect());
    absl::Status status = call(*channel_);
    if (!absl::IsUnavailable(status) || tries == kMostTries) return status;
    observer_.Note("The server went away. Reconnecting.");
    channel_ = nullptr;
    std::this_thread::sleep_for(kPollInterval);
  }
}

absl::Status Connection::Connect() {
  const bool known = private_server_ || server_.pid() != 0;
  const Clock::time_point give_up = Clock::now() + (known ? kPatience : kPatienceWithStranger);
  while (true) {
    absl::Status greeted = Greet();
    if (greeted.ok()) return greeted;
    if (!absl::IsUnavailable(greeted)) {
      return absl::UnavailableError(absl::StrCat("What answers at ", address_.ToString(), " is not a Vix server."));
    }
    if (Clock::now() > give_up) return greeted;
    if (private_server_) {
      VIX_ASSIGN_OR_RETURN(started_server_, private_server_->Start());
    }
    if (!started_server_) std::this_thread::sleep_for(kPollInterval);
  }
}

absl::Status Connection::Greet() {
  channel_ = nullptr;
  VIX_ASSIGN_OR_RETURN(std::unique_ptr<Channel> channel, Channel::Open(address_));
  VIX_ASSIGN_OR_RETURN(server_, channel->GetServer());
  channel_ = std::move(channel);
  return absl::OkStatus();
}

absl::Status Connection::Stop(bool drain) {
  const int pid = server_.pid();
  if (absl::Status asked = channel_->Shutdown(drain); !asked.ok() && !absl::IsUnavailable(asked)) return asked;
  // Another client may start the next server before we see this one gone.
  while (Greet().ok() ? server_.pid() == pid : private_server_ && private_server_->IsRunning()) {
    std::this_thread::sleep_for(kPollInterval);
  }
  return absl::OkStatus();
}

}  // namespace vix
