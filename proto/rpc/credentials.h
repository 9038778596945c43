#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace vix {

// The metadata of a call: "authorization: Bearer TOKEN", and the name of a client that has no token.
inline constexpr char kTokenHeader[] = "authorization";
inline constexpr char kTokenScheme[] = "Bearer ";
inline constexpr char kClientHeader[] = "vix-client-bin";

// How a program shows the server who it is, and knows the server. Each may be empty.
struct Credentials {
  std::string token;
  std::string authority;  // In PEM: the server's certificate, or one that signed it. Without it, the system's count.
  std::string client;     // The name under which jobs get their share where there are no tokens.
};

// From the files that --token-file and --ca name. Where a path is empty, $VIX_TOKEN or $VIX_TOKEN_FILE and $VIX_CA
// stand in. The client's name is $VIX_CLIENT, or else the user's. Fails with kInvalidArgument.
absl::StatusOr<Credentials> LoadCredentials(std::filesystem::path token_file, std::filesystem::path authority_file);

}  // namespace vix
