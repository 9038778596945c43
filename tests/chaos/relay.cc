#include "tests/chaos/relay.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <limits>
#include <stdexcept>

namespace vix::chaos {
namespace {

File NewSocket(int family) { return {socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0), "a socket of the relay"}; }

bool ConnectTo(const File& end, const std::filesystem::path& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  return connect(end.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

struct Relay::Link {
  void Break() {
    broken = true;
    shutdown(caller.descriptor(), SHUT_RDWR);
    shutdown(server.descriptor(), SHUT_RDWR);
  }

  File caller;
  File server;
  std::atomic<int64_t> bytes_left = std::numeric_limits<int64_t>::max();
  std::atomic<bool> broken = false;
  std::jthread up;
  std::jthread down;
};

Relay::Relay(std::filesystem::path socket) : socket_(std::move(socket)), listener_(NewSocket(AF_INET)) {
  if (socket_.native().size() >= sizeof(sockaddr_un::sun_path)) {
    throw std::runtime_error(socket_.native() + " is too long for a socket. Set TMPDIR to a shorter path.");
  }
  sockaddr_in local = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof local;
  auto* name = reinterpret_cast<sockaddr*>(&local);
  const int listener = listener_.descriptor();
  if (bind(listener, name, size) != 0 || listen(listener, SOMAXCONN) != 0 || getsockname(listener, name, &size) != 0) {
    throw std::runtime_error(SystemError("listen on", "loopback").ToString());
  }
  address_ = Address::Parse("127.0.0.1:" + std::to_string(ntohs(local.sin_port))).value();
  acceptor_ = std::thread(&Relay::Accept, this);
}

Relay::~Relay() {
  shutdown(listener_.descriptor(), SHUT_RDWR);
  acceptor_.join();
  for (Link& link : links_) link.Break();
}

void Relay::CutSome(Dice& dice) {
  const std::lock_guard lock(mutex_);
  for (Link& link : links_) {
    if (dice.Percent(50)) link.bytes_left = dice.Below(dice.Percent(50) ? 500 : 30'000);
  }
}

void Relay::Accept() {
  while (true) {
    File caller(accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC), "a caller");
    if (caller.descriptor() < 0 && errno == EINVAL) return;  // The listener was shut down.
    File server = NewSocket(AF_UNIX);
    if (caller.descriptor() < 0 || !ConnectTo(server, socket_)) continue;
    const int on = 1;
    setsockopt(caller.descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);

    const std::lock_guard lock(mutex_);
    links_.remove_if([](const Link& link) { return link.broken.load(); });
    Link& link = links_.emplace_back(std::move(caller), std::move(server));
    link.up = std::jthread([this, &link] { Pump(link, link.caller, link.server); });
    link.down = std::jthread([this, &link] { Pump(link, link.server, link.caller); });
  }
}

void Relay::Pump(Link& link, const File& from, const File& to) {
  std::array<char, 16384> buffer;
  while (true) {
    const int64_t size = TEMP_FAILURE_RETRY(read(from.descriptor(), buffer.data(), buffer.size()));
    if (size <= 0) break;
    const int64_t allowed = std::min(size, link.bytes_left.fetch_sub(size));
    if (allowed < 0 || send(to.descriptor(), buffer.data(), allowed, MSG_NOSIGNAL) != allowed) break;
    if (allowed < size) {
      ++cuts_;
      break;
    }
  }
  link.Break();
}

}  // namespace vix::chaos
