#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "platform/address.h"

namespace vix {

// The server that a user's clients start for themselves, with its data and its socket in one folder.
class PrivateServer {
 public:
  // In $VIX_HOME, or else $XDG_CACHE_HOME/vix, or else ~/.cache/vix.
  static absl::StatusOr<PrivateServer> FromEnvironment();

  Address address() const { return Address::OfSocket(home_ / "server.sock"); }
  const std::filesystem::path& home() const { return home_; }
  std::filesystem::path log() const { return home_ / "server.log"; }

  // Makes the folder, for its owner alone, unless it is there.
  absl::Status MakeHome() const;

  // Whether a server holds the folder. It may be starting or stopping, and so not answer.
  bool IsRunning() const;

  // Starts it and waits until it listens. Returns false at once if it runs already, or another client is starting it.
  absl::StatusOr<bool> Start() const;

 private:
  explicit PrivateServer(std::filesystem::path home) : home_(std::move(home)) {}
  absl::StatusOr<bool> Launch() const;

  std::filesystem::path home_;
};

}  // namespace vix
