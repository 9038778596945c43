#include "proto/rpc/credentials.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/small_file.h"

namespace vix {
namespace {

constexpr size_t kLongestToken = 256;

absl::StatusOr<std::string> Contents(const std::filesystem::path& path) {
  absl::StatusOr<std::string> text = ReadSmallFile(path);
  if (text.ok()) return text;
  return absl::InvalidArgumentError(text.status().message());
}

absl::StatusOr<std::string> CheckedToken(const std::string& text, const std::string& origin) {
  // An editor on Windows may put a byte order mark first.
  const absl::string_view token =
      absl::StripAsciiWhitespace(absl::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  if (!token.empty() && token.size() <= kLongestToken && std::ranges::all_of(token, is_plain))
    return std::string(token);
  return absl::InvalidArgumentError(
      absl::StrCat(origin, " does not hold a token, which is one word that starts with vix_."));
}

}  // namespace

absl::StatusOr<Credentials> LoadCredentials(std::filesystem::path token_file, std::filesystem::path authority_file) {
  Credentials credentials = {.client = EnvironmentVariable("VIX_CLIENT")};
  if (credentials.client.empty()) credentials.client = EnvironmentVariable("USER");

  const std::string given = token_file.empty() ? EnvironmentVariable("VIX_TOKEN") : "";
  if (token_file.empty()) token_file = EnvironmentVariable("VIX_TOKEN_FILE");
  if (!given.empty()) {
    VIX_ASSIGN_OR_RETURN(credentials.token, CheckedToken(given, "VIX_TOKEN"));
  } else if (!token_file.empty()) {
    VIX_ASSIGN_OR_RETURN(const std::string text, Contents(token_file));
    VIX_ASSIGN_OR_RETURN(credentials.token, CheckedToken(text, token_file));
  }

  if (authority_file.empty()) authority_file = EnvironmentVariable("VIX_CA");
  if (authority_file.empty()) return credentials;
  VIX_ASSIGN_OR_RETURN(credentials.authority, Contents(authority_file));
  if (absl::StrContains(credentials.authority, "-----BEGIN CERTIFICATE-----")) return credentials;
  return absl::InvalidArgumentError(absl::StrCat(authority_file.native(), " does not hold a certificate in PEM."));
}

}  // namespace vix
