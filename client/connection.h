#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>

#include "client/observer.h"
#include "client/private_server.h"
#include "proto/rpc/channel.h"

namespace vix {

// A way to the server that outlasts the server's restarts. It connects on first use. Any thread may Call.
class Connection {
 public:
  Connection(Address address, Credentials credentials, Observer& observer)
      : address_(std::move(address)), credentials_(std::move(credentials)), observer_(observer) {}
  // Starts the private server whenever it is not running.
  Connection(const PrivateServer& server, Credentials credentials, Observer& observer)
      : address_(server.address()),
        credentials_(std::move(credentials)),
        private_server_(server),
        observer_(observer) {}

  const std::optional<PrivateServer>& private_server() const { return private_server_; }

  // A channel of the caller's own, which waits for nothing and starts no server.
  absl::StatusOr<std::unique_ptr<Channel>> OpenAside() const { return Channel::Open(address_, credentials_); }

  // Returns call(channel), a Status or a StatusOr. If the server goes away, this waits for it and calls again, so
  // `call` must be safe to repeat.
  template <typename Function>
  std::invoke_result_t<Function, Channel&> Call(const Function& call) {
    std::invoke_result_t<Function, Channel&> result;
    absl::Status status = Persist([&](Channel& channel) { return StatusOf(result = call(channel)); });
    if (!status.ok()) return status;
    return result;
  }

  // The next call connects afresh, and so makes no remark on a server that has left meanwhile.
  void HangUp() { channel_ = nullptr; }

  // Replaces a private server of another build, once its running jobs have ended. The new one takes over the queue.
  absl::Status RequireOwnBuild();

  // Returns once the server has stopped, or false if there was none. Never starts one.
  absl::StatusOr<bool> Shutdown(bool drain);

 private:
  static absl::Status StatusOf(const absl::Status& status) { return status; }
  template <typename Value>
  static absl::Status StatusOf(const absl::StatusOr<Value>& result) {
    return result.status();
  }

  absl::Status Persist(absl::FunctionRef<absl::Status(Channel&)> call);
  absl::StatusOr<std::shared_ptr<Channel>> Current();
  void Drop(const std::shared_ptr<Channel>& channel);
  absl::Status Connect();
  absl::Status Explained(const absl::Status& failure) const;
  absl::Status Greet();
  absl::Status Stop(bool drain);

  Address address_;
  Credentials credentials_;
  std::optional<PrivateServer> private_server_;
  Observer& observer_;

  std::mutex mutex_;                  // Calls hold it to use what follows.
  std::shared_ptr<Channel> channel_;  // Null unless the server answered.
  v1::Server server_;                 // The last that answered.
  bool started_server_ = false;
  absl::Status failure_;  // Of the last attempt to connect.
  std::chrono::steady_clock::time_point failed_at_;
};

}  // namespace vix
