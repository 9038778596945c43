// Reads JSON as people write it: with comments, trailing commas, a byte-order mark, or in UTF-16. Each value keeps its
// line, for messages.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace vix {

struct LooseJson {
  enum class Type : uint8_t { kNull, kScalar, kArray, kObject };

  Type type = Type::kNull;
  bool quoted = false;
  std::string key;   // If it is a member of an object.
  std::string text;  // A scalar as a flag would take it: a string without its quotes, 3.0 as 3.
  int line = 0;      // Of its key, if it has one.
  std::vector<LooseJson> items;
};

// A member's key, with underscores for its dashes.
std::string NameOf(const LooseJson& member);

// For a message: in quotes, and cut short.
std::string QuotedWord(const std::string& text);

// Fails with kInvalidArgument and "line N: cause."; also past eight levels of nesting. A key may repeat.
absl::StatusOr<LooseJson> ParseLooseJson(std::string_view bytes);

// The same of a file, which a failure then names. `what` it is, such as "A manifest", may have `most_mib`.
absl::StatusOr<LooseJson> ReadLooseJson(const std::filesystem::path& path, const std::string& what, int most_mib);

}  // namespace vix
