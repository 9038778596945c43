#include "server/http/connections.h"

#include <netdb.h>
#include <poll.h>

#include <array>
#include <filesystem>
#include <thread>

#include "absl/strings/numbers.h"

namespace vix::http {
namespace {

constexpr int kMostConnections = 256;
constexpr std::chrono::seconds kLookAfter(1);

bool IsEnd(int socket, decltype(&getpeername) ask, const std::string& address, int port) {
  sockaddr_storage end = {};
  socklen_t size = sizeof end;
  std::array<char, NI_MAXHOST> host = {};
  std::array<char, NI_MAXSERV> service = {};
  return ask(socket, reinterpret_cast<sockaddr*>(&end), &size) == 0 && end.ss_family != AF_UNIX &&
         getnameinfo(reinterpret_cast<sockaddr*>(&end), size, host.data(), host.size(), service.data(), service.size(),
                     NI_NUMERICHOST | NI_NUMERICSERV) == 0 &&
         host.data() == address && service.data() == std::to_string(port);
}

int SocketOf(const httplib::Request& request) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end; !error && entry != end;
       entry.increment(error)) {
    int socket = -1;
    if (absl::SimpleAtoi(entry->path().filename().native(), &socket) &&
        IsEnd(socket, getpeername, request.remote_addr, request.remote_port) &&
        IsEnd(socket, getsockname, request.local_addr, request.local_port)) {
      return socket;
    }
  }
  return -1;
}

}  // namespace

void ThreadPerConnection::enqueue(std::function<void()> serve) {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [&] { return running_ < kMostConnections; });
  ++running_;
  std::thread([this, serve = std::move(serve)] {
    serve();
    const std::lock_guard ending(mutex_);
    --running_;
    ended_.notify_all();
  }).detach();
}

void ThreadPerConnection::shutdown() {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [&] { return running_ == 0; });
}

bool Peer::IsThere() {
  if (std::chrono::steady_clock::now() - start_ < kLookAfter) return true;
  if (!socket_) socket_ = SocketOf(request_);
  pollfd state = {.fd = *socket_, .events = POLLRDHUP};
  return *socket_ >= 0 && poll(&state, 1, 0) <= 0;  // A socket that was reset has no peer to be found by.
}

}  // namespace vix::http
