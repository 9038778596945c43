#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/access/caller.h"
#include "server/serve.h"

namespace vix {

// What a call of vixserver asks for.
struct ServerCommand {
  enum class Verb : uint8_t { kPrint, kServe, kInit, kAddToken, kRevokeToken, kListTokens, kBackUp };

  Verb verb = Verb::kServe;
  ServerOptions options;  // Every verb has its `data`.
  bool json = false;
  std::string text;  // To print: the help or the version.

  std::filesystem::path destination;  // Of init's files, or of a backup.
  std::vector<std::string> hosts;
  int days = 3650;
  bool renew = false;

  std::string token_name;
  Role role = Role::kClient;
};

// Reads the arguments that follow the program's name, and the configuration file that they name. An address that is
// not local turns on TLS and tokens. Fails with kInvalidArgument.
absl::StatusOr<ServerCommand> ParseServerCommand(std::vector<std::string> arguments);

}  // namespace vix
