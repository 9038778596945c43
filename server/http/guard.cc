#include "server/http/guard.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "platform/address.h"

namespace vix::http {
namespace {

constexpr size_t kLongestShown = 200;

absl::Status Refuse(const char* what, const std::string& value) {
  return absl::PermissionDeniedError(absl::StrCat("This server does not answer ", what, " '",
                                                  value.substr(0, kLongestShown),
                                                  "'. Behind a proxy, give vixserver --http-origin."));
}

}  // namespace

absl::Status CheckHost(const Provenance& from, bool has_tls, const std::vector<std::string>& origins) {
  const std::string host = absl::AsciiStrToLower(from.host);
  const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
  const absl::StatusOr<Address> address = Address::Parse(has_port ? host : host + ":80");
  const bool is_loopback = address.ok() && !address->is_socket() && address->IsLocal();
  const auto names_host = [&](const std::string& origin) { return origin.ends_with("://" + host); };
  return has_tls || is_loopback || std::ranges::any_of(origins, names_host) ? absl::OkStatus()
                                                                            : Refuse("to the name", from.host);
}

absl::Status CheckOrigin(const Provenance& from, bool has_tls, const std::vector<std::string>& origins) {
  // A browser sends no Origin for an image or a script, but still says whose page wants it.
  if (from.origin.empty()) {
    const bool foreign = from.fetch_site == "cross-site" || from.fetch_site == "same-site";
    return foreign ? absl::PermissionDeniedError("This server does not answer other sites' pages.") : absl::OkStatus();
  }
  const std::string origin = absl::AsciiStrToLower(from.origin);
  const bool is_own = origin == (has_tls ? "https://" : "http://") + absl::AsciiStrToLower(from.host);
  return is_own || std::ranges::count(origins, origin) > 0 ? absl::OkStatus() : Refuse("pages of", from.origin);
}

}  // namespace vix::http
