#include "client/connection.h"

#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/build_id.h"
#include "proto/errors.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;

// An address that never answered is probably wrong, though its server may have been started a moment ago.
constexpr std::chrono::seconds kPatienceWithStranger(2);
constexpr std::chrono::seconds kPatience(60);
constexpr std::chrono::milliseconds kPollInterval(20);
// A call that keeps bringing the server down must end.
constexpr int kMostTries = 100;

bool IsRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
}

bool IsTlsFailure(const absl::Status& status) { return absl::StartsWith(status.message(), "TLS failed"); }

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
    if (!private_server_ || IsRefusal(greeted) || Clock::now() > give_up) return Explained(greeted);
    if (!private_server_->IsRunning()) return false;
    std::this_thread::sleep_for(kPollInterval);
  }
  VIX_RETURN_IF_ERROR(Stop(drain));
  return true;
}

absl::Status Connection::Persist(absl::FunctionRef<absl::Status(Channel&)> call) {
  for (int tries = 1;; ++tries) {
    VIX_ASSIGN_OR_RETURN(const std::shared_ptr<Channel> channel, Current());
    absl::Status status = call(*channel);
    if (!absl::IsUnavailable(status) || tries == kMostTries) return status;
    Drop(channel);
    std::this_thread::sleep_for(kPollInterval);
  }
}

absl::StatusOr<std::shared_ptr<Channel>> Connection::Current() {
  const Clock::time_point asked_at = Clock::now();
  const std::lock_guard lock(mutex_);
  if (channel_) return channel_;
  // Threads that waited while another tried have been patient enough.
  if (!failure_.ok() && failed_at_ >= asked_at) return failure_;
  failure_ = Connect();
  failed_at_ = Clock::now();
  if (!failure_.ok()) return failure_;
  return channel_;
}

void Connection::Drop(const std::shared_ptr<Channel>& channel) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  // If another thread holds it, that one is most likely reconnecting. If not, the next try comes here again.
  if (!lock || channel_ != channel) return;
  observer_.Note("The server went away. Reconnecting.");
  channel_ = nullptr;
}

absl::Status Connection::Connect() {
  const bool known = private_server_ || server_.pid() != 0;
  const Clock::time_point give_up = Clock::now() + (known ? kPatience : kPatienceWithStranger);
  while (true) {
    absl::Status greeted = Greet();
    if (greeted.ok()) return greeted;
    // A server that is known may have been killed in the middle of a handshake.
    const bool is_final = !absl::IsUnavailable(greeted) || (IsTlsFailure(greeted) && !known);
    if (is_final || Clock::now() > give_up) return Explained(greeted);
    if (private_server_) {
      VIX_ASSIGN_OR_RETURN(started_server_, private_server_->Start());
    }
    if (!started_server_) std::this_thread::sleep_for(kPollInterval);
  }
}

absl::Status Connection::Explained(const absl::Status& failure) const {
  if (absl::IsUnauthenticated(failure) && credentials_.token.empty()) {
    return absl::UnauthenticatedError(
        absl::StrCat("The server at ", address_.ToString(), " needs a token. Give --token-file, or set VIX_TOKEN."));
  }
  if (IsRefusal(failure)) return failure;
  if (!absl::IsUnavailable(failure)) {
    return absl::UnavailableError(absl::StrCat("What answers at ", address_.ToString(), " is not a Vix server."));
  }
  if (IsTlsFailure(failure)) return Failure(v1::ERROR_CODE_NOT_ALLOWED, std::string(failure.message()));
  const bool may_want_tls =
      !address_.is_socket() && address_.IsLocal() && credentials_.authority.empty() && server_.pid() == 0;
  return may_want_tls ? absl::UnavailableError(absl::StrCat(failure.message(), " If it speaks TLS, give --ca."))
                      : failure;
}

absl::Status Connection::Greet() {
  channel_ = nullptr;
  VIX_ASSIGN_OR_RETURN(std::unique_ptr<Channel> channel, OpenAside());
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
