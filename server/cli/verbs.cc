#include "server/cli/verbs.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "server/access/certificate.h"
#include "server/access/private_file.h"
#include "server/access/token_file.h"
#include "storage/backup.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// A mistyped folder would otherwise seem to have no tokens.
absl::Status CheckExists(const fs::path& data) {
  std::error_code error;
  if (fs::status(data, error).type() != fs::file_type::not_found) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("There is no data folder at ", data.native(), "."));
}

}  // namespace

absl::StatusOr<VerbOutput> RunAddToken(const ServerCommand& command) {
  const fs::path& data = command.options.data;
  const bool existed = CheckExists(data).ok();
  VIX_RETURN_IF_ERROR(MakePrivateFolder(data));
  VIX_ASSIGN_OR_RETURN(const std::string token, AddToken(data, command.token_name, command.role));
  return VerbOutput{.text = token + "\n",
                    .json = {{"name", command.token_name}, {"role", TokenRoleName(command.role)}, {"token", token}},
                    .note = existed ? "" : absl::StrCat("There was no data folder at ", data.native(), ". It is new.")};
}

absl::StatusOr<VerbOutput> RunRevokeToken(const ServerCommand& command) {
  VIX_RETURN_IF_ERROR(CheckExists(command.options.data));
  VIX_RETURN_IF_ERROR(RevokeToken(command.options.data, command.token_name));
  return VerbOutput{.text = absl::StrCat("Revoked the token of ", command.token_name, ".\n"),
                    .json = {{"revoked", command.token_name}}};
}

absl::StatusOr<VerbOutput> RunListTokens(const ServerCommand& command) {
  VIX_RETURN_IF_ERROR(CheckExists(command.options.data));
  VIX_ASSIGN_OR_RETURN(const std::vector<TokenRecord> records, ListTokens(command.options.data));
  int width = 4;
  for (const TokenRecord& record : records) width = std::max(width, static_cast<int>(record.name.size()));
  const auto row = [&](const std::string& name, const std::string& role, const std::string& created) {
    return absl::StrFormat("%-*s  %-7s  %s\n", width, name, role, created);
  };
  VerbOutput output = {.text = records.empty() ? "There are no tokens.\n" : row("NAME", "ROLE", "CREATED")};
  nlohmann::ordered_json& list = output.json["tokens"] = nlohmann::ordered_json::array();
  for (const TokenRecord& record : records) {
    output.text += row(record.name, TokenRoleName(record.role), record.created);
    list.push_back({{"name", record.name}, {"role", TokenRoleName(record.role)}, {"created", record.created}});
  }
  return output;
}

absl::StatusOr<VerbOutput> RunBackUp(const ServerCommand& command) {
  const TlsFiles tls = TlsFilesIn("");
  VIX_ASSIGN_OR_RETURN(const BackupSummary summary,
                       BackUp(command.options.data, command.destination, {TokenFileIn(""), tls.certificate, tls.key}));
  VerbOutput output = {
      .text = absl::StrFormat("%s holds the index and %d blobs (%.1f MB), of which %d (%.1f MB) are new.\n"
                              "To restore, start a server on it, or on a copy of it.\n",
                              command.destination.native(), summary.blobs, static_cast<double>(summary.bytes) / 1e6,
                              summary.copied_blobs, static_cast<double>(summary.copied_bytes) / 1e6),
      .json = {{"destination", command.destination.native()},
               {"blobs", summary.blobs},
               {"bytes", summary.bytes},
               {"copied_blobs", summary.copied_blobs},
               {"copied_bytes", summary.copied_bytes},
               {"damaged_blobs", summary.damaged_blobs}}};
  if (summary.damaged_blobs > 0) {
    output.note =
        absl::StrCat("Damaged blobs were left out: ", summary.damaged_blobs, ". Run `vixclient cache verify`.");
  }
  return output;
}

}  // namespace vix
