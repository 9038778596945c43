#pragma once

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace vix {

// `text` as one word of a command that the user may paste into a shell.
inline std::string ShellWord(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("/._-:@+").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(text, is_plain) ? text : "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

}  // namespace vix
