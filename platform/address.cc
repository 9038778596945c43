#include "platform/address.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "kernel/base/status_macros.h"

namespace vix {
namespace {

// What sun_path has left after "/proc/self/fd/N/".
constexpr size_t kLongestSocketName = 80;

}  // namespace

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  if (absl::string_view path = text; absl::ConsumePrefix(&path, "unix:")) {
    const std::string name = std::filesystem::path(std::string(path)).filename();
    if (name.empty() || name.size() > kLongestSocketName || name.find_first_of("%?#") != std::string::npos) {
      return absl::InvalidArgumentError(absl::StrCat("'", text, "' must end in a file name of at most ",
                                                     kLongestSocketName, " bytes, without %, ? or #."));
    }
    return OfSocket(std::string(path));
  }
  Address address;
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos || colon == 0 || text.find('/') != std::string::npos ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port_) || address.port_ < 0 || address.port_ > UINT16_MAX) {
    return absl::InvalidArgumentError(absl::StrCat("'", text, "' is not an address. Give HOST:PORT or unix:PATH."));
  }
  address.host_ = text.substr(0, colon);
  return address;
}

Address Address::OfSocket(const std::filesystem::path& path) {
  Address address;
  std::error_code ignored;  // With no working folder, only an absolute path can work, and that one is kept.
  address.socket_ = std::filesystem::current_path(ignored) / path;
  return address;
}

std::string Address::ToString() const {
  return is_socket() ? absl::StrCat("unix:", socket_.native()) : absl::StrCat(host_, ":", port_);
}

bool Address::IsLocal() const {
  if (is_socket() || host_ == "localhost" || host_ == "[::1]") return true;
  in_addr ip = {};
  return inet_pton(AF_INET, host_.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

Address Address::WithPort(int port) const {
  Address address = *this;
  address.port_ = port;
  return address;
}

absl::StatusOr<Route> Route::To(const Address& address) {
  Route route;
  if (!address.is_socket()) {
    route.target_ = address.ToString();
    return route;
  }
  VIX_ASSIGN_OR_RETURN(route.folder_, File::Open(address.socket().parent_path(), O_PATH | O_DIRECTORY));
  route.socket_ = absl::StrCat("/proc/self/fd/", route.folder_.descriptor(), "/", address.socket().filename().native());
  route.target_ = "unix:" + route.socket_;
  return route;
}

bool Route::IsLiveSocket() const {
  if (socket_.empty()) return false;
  const File probe(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), socket_);
  sockaddr_un name = {.sun_family = AF_UNIX};
  socket_.copy(name.sun_path, sizeof name.sun_path - 1);
  return connect(probe.descriptor(), reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0 || errno == EAGAIN;
}

}  // namespace vix
