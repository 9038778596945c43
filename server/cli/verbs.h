// What vixserver does when it is not serving.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "absl/status/statusor.h"
#include "server/cli/command_line.h"

namespace vix {

// What a verb has to say, for people and for programs.
struct VerbOutput {
  std::string text;
  nlohmann::ordered_json json;
  std::string note;  // For standard error.
};

// Makes the certificate and the tokens that the data folder lacks, and leaves what it has.
absl::StatusOr<VerbOutput> RunInit(const ServerCommand& command);

absl::StatusOr<VerbOutput> RunAddToken(const ServerCommand& command);
absl::StatusOr<VerbOutput> RunRevokeToken(const ServerCommand& command);
absl::StatusOr<VerbOutput> RunListTokens(const ServerCommand& command);
absl::StatusOr<VerbOutput> RunBackUp(const ServerCommand& command);

}  // namespace vix
