// Paths such as "out/{input}/{outfit}", which a matrix fills in.
#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"

namespace vix {

// By their keys, in which underscores stand for dashes too.
using PatternNames = std::map<std::string, std::string>;

// {{ and }} stand for the braces themselves. What is put in is not read again. Fails with kInvalidArgument and a cause.
absl::StatusOr<std::string> FillPattern(const std::string& pattern, const PatternNames& names);

}  // namespace vix
