#include "server/http/connections.h"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>

#include <array>
#include <filesystem>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "platform/file.h"

namespace vix::http {
namespace {

constexpr int kMostConnections = 256;
constexpr std::chrono::seconds kLookAfter(1);
// For calls in flight to notice that the server stops, and to say so.
constexpr std::chrono::milliseconds kGrace(500);

struct End {
  std::string address;
  std::string port;

  bool Is(const std::string& other_address, int other_port) const {
    return address == other_address && port == std::to_string(other_port);
  }
};

// Empty unless it is a network socket that has that end.
End EndOf(int socket, decltype(&getpeername) ask) {
  sockaddr_storage end = {};
  socklen_t size = sizeof end;
  std::array<char, NI_MAXHOST> host = {};
  std::array<char, NI_MAXSERV> service = {};
  const bool known = ask(socket, reinterpret_cast<sockaddr*>(&end), &size) == 0 && end.ss_family != AF_UNIX &&
                     getnameinfo(reinterpret_cast<sockaddr*>(&end), size, host.data(), host.size(), service.data(),
                                 service.size(), NI_NUMERICHOST | NI_NUMERICSERV) == 0;
  return known ? End{host.data(), service.data()} : End();
}

std::vector<int> OpenDescriptors() {
  std::vector<int> descriptors;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end; !error && entry != end;
       entry.increment(error)) {
    if (int number = -1; absl::SimpleAtoi(entry->path().filename().native(), &number)) descriptors.push_back(number);
  }
  return descriptors;
}

int SocketOf(const httplib::Request& request) {
  for (const int socket : OpenDescriptors()) {
    if (EndOf(socket, getpeername).Is(request.remote_addr, request.remote_port) &&
        EndOf(socket, getsockname).Is(request.local_addr, request.local_port)) {
      return socket;
    }
  }
  return -1;
}

void CutConnectionsTo(int port) {
  const auto is_ours = [&](int socket) { return EndOf(socket, getsockname).port == std::to_string(port); };
  for (const int descriptor : OpenDescriptors()) {
    if (!is_ours(descriptor)) continue;
    // Its thread may close it meanwhile, and the number pass to another socket.
    const File socket(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "a connection");
    if (is_ours(socket.descriptor())) ::shutdown(socket.descriptor(), SHUT_RDWR);
  }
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
  while (!ended_.wait_for(lock, kGrace, [&] { return running_ == 0; })) CutConnectionsTo(port_);
}

bool Peer::IsThere() {
  if (std::chrono::steady_clock::now() - start_ < kLookAfter) return true;
  if (!socket_) socket_ = SocketOf(request_);
  pollfd state = {.fd = *socket_, .events = POLLRDHUP};
  return *socket_ >= 0 && poll(&state, 1, 0) <= 0;  // A socket that was reset has no peer to be found by.
}

}  // namespace vix::http
