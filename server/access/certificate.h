// The certificate by which clients and workers know the server.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/serve.h"

namespace vix {

// Both in PEM.
struct CertificateAndKey {
  std::string certificate;
  std::string key;
};

TlsFiles TlsFilesIn(const std::filesystem::path& data);

// A self-signed P-256 certificate for `hosts`, which are DNS names or IP addresses, and for the loopback's. It can
// vouch for no other. Fails with kInvalidArgument for a host that is neither.
absl::StatusOr<CertificateAndKey> MakeCertificate(const std::vector<std::string>& hosts, std::chrono::days life);

struct CheckedCertificate {
  std::string pem;
  std::chrono::system_clock::time_point expiry;
};

// Checks that the files can be read, belong together, hold now, and name each of `hosts`. Fails with kNotFound only if
// a file is missing.
absl::StatusOr<CheckedCertificate> CheckCertificate(const TlsFiles& files, const std::vector<std::string>& hosts = {});

}  // namespace vix
