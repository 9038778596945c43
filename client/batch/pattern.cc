#include "client/batch/pattern.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace vix {

absl::StatusOr<std::string> FillPattern(const std::string& pattern, const PatternNames& names) {
  constexpr size_t kLongestQuote = 100;
  constexpr size_t kLongestText = 8192;
  std::string text;
  for (size_t at = 0; at < pattern.size() && text.size() <= kLongestText; ++at) {
    const char c = pattern[at];
    const bool is_brace = c == '{' || c == '}';
    if (!is_brace || pattern[at + 1] == c) {
      text += c;
      if (is_brace) ++at;
      continue;
    }
    const size_t end = c == '{' ? pattern.find('}', at) : std::string::npos;
    if (end == std::string::npos) {
      return absl::InvalidArgumentError(absl::StrCat("\"", pattern.substr(0, kLongestQuote),
                                                     "\" has a lone brace. Write {{ or }} for one in a name."));
    }
    const std::string key = pattern.substr(at + 1, end - at - 1);
    const auto name = names.find(absl::StrReplaceAll(key, {{"-", "_"}}));
    if (name == names.end()) {
      const auto add_key = [](std::string* out, const auto& each) { absl::StrAppend(out, "{", each.first, "}"); };
      return absl::InvalidArgumentError(absl::StrCat(
          "{", key.substr(0, kLongestQuote), "} stands for nothing here. ",
          names.empty() ? "Write {{ or }} for a brace" : "There is " + absl::StrJoin(names, ", ", add_key), "."));
    }
    text += name->second;
    at = end;
  }
  if (text.size() > kLongestText) return absl::InvalidArgumentError("this is too long for a path.");
  return text;
}

}  // namespace vix
