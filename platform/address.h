#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace vix {

// Where a server listens: HOST:PORT or unix:PATH.
class Address {
 public:
  static absl::StatusOr<Address> Parse(const std::string& text);
  static Address OfSocket(const std::filesystem::path& path);

  std::string ToString() const;
  bool is_socket() const { return !socket_.empty(); }
  const std::filesystem::path& socket() const { return socket_; }
  // As it was given: an IPv6 address keeps its brackets.
  const std::string& host() const { return host_; }
  int port() const { return port_; }
  // Whether only this host can reach it.
  bool IsLocal() const;
  Address WithPort(int port) const;

 private:
  std::filesystem::path socket_;
  std::string host_;
  int port_ = 0;
};

// An address as gRPC takes it, valid while this object lives.
//
// A socket's path holds only 107 bytes, and gRPC reads it as a URI. So the socket's folder is opened and reached as
// /proc/self/fd/N, which is short and plain whatever the folder is called.
class Route {
 public:
  static absl::StatusOr<Route> To(const Address& address);

  const std::string& target() const { return target_; }
  // Whether this is a Unix socket on which some process accepts connections.
  bool IsLiveSocket() const;

 private:
  File folder_;
  std::string socket_;
  std::string target_;
};

}  // namespace vix
