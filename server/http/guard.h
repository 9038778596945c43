// Keeps other sites' pages from using a server that their visitor can reach.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace vix::http {

// The headers by which a browser tells where a request comes from. Each may be empty.
struct Provenance {
  std::string host;
  std::string origin;
  std::string fetch_site;  // Sec-Fetch-Site.
};

// A site can point its own name at this host, and its pages are then of the same origin. Only TLS, which would fail, or
// a look at the name stops that. Fails with kPermissionDenied.
absl::Status CheckHost(const Provenance& from, bool has_tls, const std::vector<std::string>& origins);

// Fails with kPermissionDenied.
absl::Status CheckOrigin(const Provenance& from, bool has_tls, const std::vector<std::string>& origins);

}  // namespace vix::http
