#include "server/access/token_file.h"

#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/digest.h"
#include "platform/small_file.h"
#include "server/access/private_file.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr char kLock[] = "tokens.lock";
constexpr char kReservedName[] = "local";  // Owns the jobs of callers that need no token and give no name.
constexpr size_t kLongestName = 64;
// With 256 random bits there is nothing to guess, so a token needs no salt and no slow hash.
constexpr int kTokenBytes = 32;
constexpr size_t kMostTokens = 50'000;
constexpr int64_t kLargestFile = int64_t{16} << 20;

absl::Status CheckName(const std::string& name) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-' || c == '@'; };
  if (name.empty() || name.size() > kLongestName || !absl::ascii_isalnum(name[0]) ||
      !std::ranges::all_of(name, is_plain)) {
    return absl::InvalidArgumentError(absl::StrCat("A token's name starts with a letter or a digit, and has at most ",
                                                   kLongestName,
                                                   " characters, each an ASCII letter, a digit or one of . _ - @"));
  }
  if (name == kReservedName) {
    return absl::InvalidArgumentError("The name \"local\" is kept for callers that need no token. Choose another.");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> NewToken(Role role) {
  std::string bytes(kTokenBytes, '\0');
  if (RAND_priv_bytes(reinterpret_cast<unsigned char*>(bytes.data()), kTokenBytes) != 1) {
    return absl::InternalError("The system gave no random bytes for a token.");
  }
  return absl::StrCat("vix_", TokenRoleName(role), "_", absl::BytesToHexString(bytes));
}

std::string Now() {
  const time_t now = time(nullptr);
  tm parts = {};
  std::array<char, 32> text = {};
  return {text.data(), strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

std::string TextAt(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

absl::StatusOr<TokenRecord> ParseRecord(const Json& entry) {
  TokenRecord record = {.name = TextAt(entry, "name"),
                        .sha256 = absl::AsciiStrToLower(TextAt(entry, "sha256")),
                        .created = TextAt(entry, "created")};
  VIX_RETURN_IF_ERROR(CheckName(record.name));
  const std::optional<Role> role = TokenRoleNamed(TextAt(entry, "role"));
  if (!role) return absl::InvalidArgumentError("Its \"role\" must be client, worker, monitor or admin.");
  record.role = *role;
  if (!Digest{.sha256 = record.sha256}.IsWellFormed()) {
    return absl::InvalidArgumentError("Its \"sha256\" must be 64 hexadecimal digits.");
  }
  return record;
}

absl::StatusOr<std::vector<TokenRecord>> Parse(const std::string& text, const fs::path& path) {
  const auto refuse = [&](const auto&... why) { return absl::DataLossError(absl::StrCat(path.native(), why...)); };
  // Copying a value recurses, and so the depth is bounded as it is read.
  constexpr int kDeepest = 3;
  const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth <= kDeepest; };
  Json file;
  try {
    file = Json::parse(text, is_shallow);
  } catch (const Json::parse_error& error) {
    return refuse(" is not JSON from byte ", error.byte, " on. Restore it, or delete it and add the tokens again.");
  } catch (const Json::out_of_range&) {
    return refuse(" has a number that is too large.");
  }
  if (!file.contains("version") || !file["version"].is_number()) return refuse(" has no \"version\" number.");
  if (file["version"] != kVersion) {
    return refuse(" has version ", file["version"].dump(), ", and this build knows only ", kVersion,
                  ". Use a newer Vix.");
  }
  if (!file["tokens"].is_array()) return refuse(" has no list of \"tokens\".");

  std::vector<TokenRecord> records;
  std::set<std::string> names;
  std::set<std::string> hashes;
  for (const Json& entry : file["tokens"]) {
    absl::StatusOr<TokenRecord> record = ParseRecord(entry);
    if (!record.ok()) return refuse(", token ", records.size() + 1, ": ", record.status().message());
    if (!names.insert(record->name).second || !hashes.insert(record->sha256).second) {
      return refuse(", token ", records.size() + 1, ": An earlier one has the same name or hash.");
    }
    records.push_back(*std::move(record));
  }
  return records;
}

absl::Status Write(const fs::path& data, const std::vector<TokenRecord>& records) {
  Json file = {{"version", kVersion}, {"tokens", Json::array()}};
  for (const TokenRecord& record : records) {
    file["tokens"].push_back({{"name", record.name},
                              {"role", TokenRoleName(record.role)},
                              {"sha256", record.sha256},
                              {"created", record.created}});
  }
  return WritePrivateFile(TokenFileIn(data), file.dump(2) + "\n");
}

}  // namespace

std::string TokenRoleName(Role role) {
  switch (role) {
    case Role::kClient:
      return "client";
    case Role::kWorker:
      return "worker";
    case Role::kMonitor:
      return "monitor";
    case Role::kAdmin:
      return "admin";
    case Role::kOwner:
      break;
  }
  return "";
}

std::optional<Role> TokenRoleNamed(std::string_view name) {
  for (const Role role : {Role::kClient, Role::kWorker, Role::kMonitor, Role::kAdmin}) {
    if (TokenRoleName(role) == name) return role;
  }
  return std::nullopt;
}

fs::path TokenFileIn(const fs::path& data) { return data / "tokens.json"; }

absl::StatusOr<std::vector<TokenRecord>> ListTokens(const fs::path& data) {
  const fs::path path = TokenFileIn(data);
  const absl::StatusOr<std::string> text = ReadSmallFile(path, "A token file", kLargestFile);
  if (absl::IsNotFound(text.status())) return std::vector<TokenRecord>();
  if (absl::IsInvalidArgument(text.status())) return absl::DataLossError(text.status().message());
  VIX_RETURN_IF_ERROR(text.status());
  return Parse(*text, path);
}

absl::StatusOr<std::string> AddToken(const fs::path& data, const std::string& name, Role role) {
  VIX_RETURN_IF_ERROR(CheckName(name));
  VIX_ASSIGN_OR_RETURN(const File lock, LockPrivateFile(data / kLock));
  VIX_ASSIGN_OR_RETURN(std::vector<TokenRecord> records, ListTokens(data));
  if (std::ranges::find(records, name, &TokenRecord::name) != records.end()) {
    return absl::AlreadyExistsError(absl::StrCat(name, " has a token. To replace it, revoke it first."));
  }
  if (records.size() >= kMostTokens) {
    return absl::ResourceExhaustedError(absl::StrCat("A server has at most ", kMostTokens, " tokens. Revoke some."));
  }
  VIX_ASSIGN_OR_RETURN(std::string token, NewToken(role));
  records.push_back({.name = name, .role = role, .sha256 = DigestOf(token).sha256, .created = Now()});
  VIX_RETURN_IF_ERROR(Write(data, records));
  return token;
}

absl::Status RevokeToken(const fs::path& data, const std::string& name) {
  VIX_RETURN_IF_ERROR(CheckName(name));
  VIX_ASSIGN_OR_RETURN(const File lock, LockPrivateFile(data / kLock));
  VIX_ASSIGN_OR_RETURN(std::vector<TokenRecord> records, ListTokens(data));
  if (std::erase_if(records, [&](const TokenRecord& record) { return record.name == name; }) == 0) {
    return absl::NotFoundError(absl::StrCat("No token in ", data.native(), " is named ", name, "."));
  }
  return Write(data, records);
}

}  // namespace vix
