// Makes users' text, which may be any bytes, fit for where it goes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vix {

// For protobuf and JSON, which take only UTF-8: U+FFFD replaces whatever is not.
std::string ToUtf8(std::string_view bytes);

// As UTF-8, unless `bytes` are not valid in `encoding`, which is "ISO-8859-1", or "UTF-16" with its mark.
std::optional<std::string> Decode(std::string_view bytes, const char* encoding);

// For the inside of a JSON string.
std::string EscapeForJson(std::string_view bytes);

// For a terminal, which would obey control characters: '?' replaces all but newlines.
std::string WithoutControls(std::string text);

}  // namespace vix
