#include "platform/digest.h"

// The EVP interface that replaces SHA256_* spends milliseconds loading providers, which every cache hit would pay.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"

namespace vix {

Hasher::Hasher() : state_(std::make_unique<SHA256_CTX>()) { SHA256_Init(state_.get()); }
Hasher::Hasher(Hasher&&) noexcept = default;
Hasher& Hasher::operator=(Hasher&&) noexcept = default;
Hasher::~Hasher() = default;

void Hasher::Add(std::string_view bytes) {
  SHA256_Update(state_.get(), bytes.data(), bytes.size());
  size_ += std::ssize(bytes);
}

absl::Status Hasher::Add(const File& file, Extent extent) {
  return file.Read(extent, [&](std::string_view chunk) {
    Add(chunk);
    return absl::OkStatus();
  });
}

Digest Hasher::Finish() && {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash = {};
  SHA256_Final(hash.data(), state_.get());
  return {absl::BytesToHexString(std::string(hash.begin(), hash.end())), size_};
}

bool Digest::IsWellFormed() const {
  return size >= 0 && sha256.size() == size_t{2} * SHA256_DIGEST_LENGTH &&
         sha256.find_first_not_of("0123456789abcdef") == std::string::npos;
}

Digest DigestOf(std::string_view bytes) {
  Hasher hasher;
  hasher.Add(bytes);
  return std::move(hasher).Finish();
}

absl::StatusOr<Digest> DigestOf(const File& file, Extent extent) {
  Hasher hasher;
  VIX_RETURN_IF_ERROR(hasher.Add(file, extent));
  return std::move(hasher).Finish();
}

absl::StatusOr<Digest> DigestOf(const File& file) {
  VIX_ASSIGN_OR_RETURN(const int64_t size, file.Size());
  return DigestOf(file, {0, size});
}

std::string RandomId() {
  uint64_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0) std::abort();  // It can't fail since Linux 3.17.
  return absl::StrFormat("%016x", bits);
}

}  // namespace vix
