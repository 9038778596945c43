#include "platform/digest.h"

// The EVP interface that replaces SHA256_* spends milliseconds loading providers, which every cache hit would pay.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <array>
#include <random>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"

namespace vix {
namespace {

class Sha256 {
 public:
  Sha256() { SHA256_Init(&context_); }

  void Add(std::string_view bytes) { SHA256_Update(&context_, bytes.data(), bytes.size()); }

  std::string Finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash = {};
    SHA256_Final(hash.data(), &context_);
    return absl::BytesToHexString(std::string(hash.begin(), hash.end()));
  }

 private:
  SHA256_CTX context_ = {};
};

}  // namespace

bool Digest::IsWellFormed() const {
  return size >= 0 && sha256.size() == size_t{2} * SHA256_DIGEST_LENGTH &&
         sha256.find_first_not_of("0123456789abcdef") == std::string::npos;
}

Digest DigestOf(std::string_view bytes) {
  Sha256 hash;
  hash.Add(bytes);
  return {hash.Finish(), std::ssize(bytes)};
}

absl::StatusOr<Digest> DigestOf(const File& file, Extent extent) {
  Sha256 hash;
  VIX_RETURN_IF_ERROR(file.Read(extent, [&](std::string_view chunk) {
    hash.Add(chunk);
    return absl::OkStatus();
  }));
  return Digest{hash.Finish(), extent.size};
}

absl::StatusOr<Digest> DigestOf(const File& file) {
  VIX_ASSIGN_OR_RETURN(const int64_t size, file.Size());
  return DigestOf(file, {0, size});
}

std::string RandomId() {
  std::random_device random("/dev/urandom");
  return absl::StrFormat("%08x%08x", random(), random());
}

}  // namespace vix
