#pragma once

#include <atomic>
#include <filesystem>
#include <list>
#include <mutex>
#include <thread>

#include "platform/address.h"
#include "tests/chaos/dice.h"

namespace vix::chaos {

// Passes TCP connections from a loopback port to a Unix socket, and cuts them on request.
class Relay {
 public:
  explicit Relay(std::filesystem::path socket);
  ~Relay();

  const Address& address() const { return address_; }
  int cuts() const { return cuts_; }

  // Dooms about half of the open connections. Each breaks after a few more bytes, wherever in a message that falls.
  void CutSome(Dice& dice);

 private:
  struct Link;

  void Accept();
  void Pump(Link& link, const File& from, const File& to);

  std::filesystem::path socket_;
  File listener_;
  Address address_;
  std::atomic<int> cuts_ = 0;
  std::mutex mutex_;
  std::list<Link> links_;
  std::thread acceptor_;
};

}  // namespace vix::chaos
