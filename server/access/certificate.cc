#include "server/access/certificate.h"

#include <arpa/inet.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"
#include "platform/digest.h"
#include "platform/small_file.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestHost = 253;
constexpr size_t kLongestLabel = 63;
// A host whose clock is slow must accept a certificate that was made just now.
constexpr int kDaysOfClockSkew = 1;

struct Free {
  void operator()(BIGNUM* number) const { BN_free(number); }
  void operator()(BIO* stream) const { BIO_free(stream); }
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
  void operator()(X509* certificate) const { X509_free(certificate); }
  void operator()(X509_EXTENSION* extension) const { X509_EXTENSION_free(extension); }
};
template <typename Object>
using Owned = std::unique_ptr<Object, Free>;

std::string WithoutBrackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool IsIpAddress(const std::string& host) {
  in6_addr bytes = {};
  return inet_pton(AF_INET, host.c_str(), &bytes) == 1 || inet_pton(AF_INET6, host.c_str(), &bytes) == 1;
}

bool IsDnsName(const std::string& host) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  const auto is_label = [&](const std::string& label) {
    return !label.empty() && label.size() <= kLongestLabel && std::ranges::all_of(label, is_plain);
  };
  const std::vector<std::string> labels = absl::StrSplit(host, '.');
  return host.size() <= kLongestHost && std::ranges::all_of(labels, is_label) &&
         !std::ranges::all_of(labels.back(), absl::ascii_isdigit);
}

// In the syntax of OpenSSL's configuration, where a checked host can't mean anything else.
absl::StatusOr<std::string> AlternativeNames(const std::vector<std::string>& hosts) {
  std::set<std::string> names = {"DNS:localhost", "IP:127.0.0.1", "IP:::1"};
  for (const std::string& given : hosts) {
    const std::string host = absl::AsciiStrToLower(WithoutBrackets(given));
    if (host == "0.0.0.0" || host == "::" || !(IsIpAddress(host) || IsDnsName(host))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "'", given,
          "' is not a host. Give the name or the IP address by which others reach this one, with no port."));
    }
    names.insert((IsIpAddress(host) ? "IP:" : "DNS:") + host);
  }
  return absl::StrJoin(names, ",");
}

bool Extend(X509* certificate, int kind, const std::string& value) {
  X509V3_CTX context = {};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
  return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
}

// Authorities are looked up by name, so a unique one lets a client trust an old and a new certificate at once.
bool Identify(X509* certificate) {
  constexpr int kSerialBits = 127;
  const Owned<BIGNUM> serial(BN_new());
  const std::string name = "Vix server " + RandomId();
  X509_NAME* subject = X509_get_subject_name(certificate);
  return serial && BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
         X509_NAME_add_entry_by_NID(subject, NID_commonName, MBSTRING_ASC,
                                    reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) == 1 &&
         X509_set_issuer_name(certificate, subject) == 1;
}

bool Fill(X509* certificate, EVP_PKEY* key, const std::string& names, int days) {
  return X509_set_version(certificate, X509_VERSION_3) == 1 && Identify(certificate) &&
         X509_time_adj_ex(X509_getm_notBefore(certificate), -kDaysOfClockSkew, 0, nullptr) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) != nullptr &&
         X509_set_pubkey(certificate, key) == 1 && Extend(certificate, NID_basic_constraints, "critical,CA:FALSE") &&
         Extend(certificate, NID_ext_key_usage, "serverAuth") && Extend(certificate, NID_subject_alt_name, names) &&
         Extend(certificate, NID_subject_key_identifier, "hash") && X509_sign(certificate, key, EVP_sha256()) > 0;
}

std::string TextIn(BIO* stream) {
  char* text = nullptr;
  const int64_t size = BIO_get_mem_data(stream, &text);
  return {text, static_cast<size_t>(size)};
}

Owned<BIO> StreamOf(const std::string& text) {
  return Owned<BIO>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

// OpenSSL would otherwise ask at the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*context*/) { return -1; }

std::string DateOf(const ASN1_TIME* time) {
  tm parts = {};
  ASN1_TIME_to_tm(time, &parts);
  std::array<char, 32> text = {};
  return {text.data(), strftime(text.data(), text.size(), "%F %R UTC", &parts)};
}

bool Names(X509* certificate, const std::string& host) {
  return IsIpAddress(host) ? X509_check_ip_asc(certificate, host.c_str(), 0) == 1
                           : X509_check_host(certificate, host.data(), host.size(), 0, nullptr) == 1;
}

template <typename... Words>
absl::Status Refuse(const fs::path& path, const Words&... why) {
  ERR_clear_error();  // Or gRPC would take them for its own.
  return absl::FailedPreconditionError(absl::StrCat(path.native(), why...));
}

}  // namespace

TlsFiles TlsFilesIn(const fs::path& data) { return {data / "tls" / "certificate.pem", data / "tls" / "key.pem"}; }

absl::StatusOr<CertificateAndKey> MakeCertificate(const std::vector<std::string>& hosts, std::chrono::days life) {
  VIX_ASSIGN_OR_RETURN(const std::string names, AlternativeNames(hosts));
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Owned<X509> certificate(X509_new());
  const Owned<BIO> certificate_pem(BIO_new(BIO_s_mem()));
  const Owned<BIO> key_pem(BIO_new(BIO_s_mem()));
  if (!key || !certificate || !Fill(certificate.get(), key.get(), names, static_cast<int>(life.count())) ||
      PEM_write_bio_X509(certificate_pem.get(), certificate.get()) != 1 ||
      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1) {
    return absl::InternalError(absl::StrCat("Can't make a certificate: ", ERR_error_string(ERR_get_error(), nullptr)));
  }
  return CertificateAndKey{TextIn(certificate_pem.get()), TextIn(key_pem.get())};
}

absl::StatusOr<CheckedCertificate> CheckCertificate(const TlsFiles& files, const std::vector<std::string>& hosts) {
  const fs::path& path = files.certificate;
  VIX_ASSIGN_OR_RETURN(const std::string pem, ReadSmallFile(path));
  VIX_ASSIGN_OR_RETURN(const std::string key_pem, ReadSmallFile(files.key));
  const Owned<X509> certificate(PEM_read_bio_X509(StreamOf(pem).get(), nullptr, NoPassword, nullptr));
  if (!certificate) return Refuse(path, " holds no certificate in PEM.");
  const Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(StreamOf(key_pem).get(), nullptr, NoPassword, nullptr));
  if (!key) return Refuse(files.key, " holds no private key in PEM, or one that needs a password.");
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return Refuse(files.key, " is not the key of the first certificate in ", path.native(), ".");
  }

  const ASN1_TIME* start = X509_get0_notBefore(certificate.get());
  const ASN1_TIME* end = X509_get0_notAfter(certificate.get());
  if (X509_cmp_current_time(end) <= 0) return Refuse(path, " expired on ", DateOf(end), ".");
  if (X509_cmp_current_time(start) > 0) return Refuse(path, " is not valid until ", DateOf(start), ".");
  for (const std::string& host : hosts) {
    if (!Names(certificate.get(), WithoutBrackets(host))) return Refuse(path, " does not name ", host, ".");
  }
  int days = 0;
  int seconds = 0;
  ASN1_TIME_diff(&days, &seconds, nullptr, end);
  // Written afresh, since the file may hold the key as well.
  const Owned<BIO> alone(BIO_new(BIO_s_mem()));
  PEM_write_bio_X509(alone.get(), certificate.get());
  return CheckedCertificate{TextIn(alone.get()),
                            std::chrono::system_clock::now() + std::chrono::days(days) + std::chrono::seconds(seconds)};
}

}  // namespace vix
