#include "client/loose_json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "platform/small_file.h"
#include "platform/text.h"

namespace vix {
namespace {

using enum LooseJson::Type;

constexpr int kDeepest = 8;
constexpr size_t kLongestQuote = 40;
constexpr std::string_view kWordEnds = " \t\r\n,:{}[]\"/";

// The structure is read here; strings and numbers are left to the JSON library.
class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  absl::StatusOr<LooseJson> Document() {
    VIX_RETURN_IF_ERROR(SkipBlanks());
    if (rest_.empty()) return Fault("the file is empty. It should hold an object, in { and }.");
    VIX_ASSIGN_OR_RETURN(LooseJson value, Value(1));
    if (!rest_.empty()) return Expected("the end of the file");
    return value;
  }

 private:
  absl::Status Fault(const std::string& cause) const {
    return absl::InvalidArgumentError(absl::StrCat("line ", line_, ": ", cause));
  }

  std::string_view Word() const {
    return rest_.substr(0, std::max<size_t>(1, rest_.find_first_of(kWordEnds, rest_.starts_with('"') ? 1 : 0)));
  }

  absl::Status Expected(const std::string& what) const {
    if (rest_.empty()) return Fault("the file is truncated: it ends where " + what + " should be.");
    return Fault(absl::StrCat("expected ", what, ", not '", ToUtf8(Word().substr(0, kLongestQuote)), "'."));
  }

  void Advance(size_t count) {
    count = std::min(count, rest_.size());
    for (size_t i = 0; i < count; ++i) {
      if (rest_[i] == '\n' || (rest_[i] == '\r' && !rest_.substr(i).starts_with("\r\n"))) ++line_;
    }
    rest_.remove_prefix(count);
  }

  absl::Status SkipBlanks() {
    while (true) {
      Advance(rest_.find_first_not_of(" \t\r\n"));
      if (rest_.starts_with("//") || rest_.starts_with('#')) {
        Advance(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        const size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) return Fault("this comment is never closed with */.");
        Advance(end + 2);
      } else {
        return absl::OkStatus();
      }
    }
  }

  // Like each of those below, it also passes the blanks after what it reads.
  absl::Status Take(char mark, const std::string& what) {
    if (!rest_.starts_with(mark)) return Expected(what);
    Advance(1);
    return SkipBlanks();
  }

  absl::StatusOr<std::string> String() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) return Fault("the file is truncated: it ends inside a string.");
    if (rest_[end] != '"') return Fault("this string has no closing quote.");
    const std::string_view quoted = rest_.substr(0, end + 1);
    if (ToUtf8(quoted) != quoted) return Fault("this string is not UTF-8. Save the file as UTF-8.");
    const auto value = nlohmann::json::parse(quoted, nullptr, false);
    if (!value.is_string() || std::ranges::any_of(value.get<std::string>(), absl::ascii_iscntrl)) {
      return Fault("this string has a control character or a stray backslash. In a path, write / or \\\\.");
    }
    Advance(quoted.size());
    VIX_RETURN_IF_ERROR(SkipBlanks());
    return value.get<std::string>();
  }

  absl::StatusOr<LooseJson> Bare() {
    const auto value = nlohmann::json::parse(Word(), nullptr, false);
    if (value.is_discarded()) return Expected("a number, true, false or text in double quotes");
    LooseJson bare = {.type = value.is_null() ? kNull : kScalar, .text = std::string(Word()), .line = line_};
    if (value.is_number_float()) {
      const double number = value.get<double>();
      if (std::abs(number) < 1e9 && number == std::trunc(number)) bare.text = absl::StrCat(static_cast<int>(number));
    }
    Advance(Word().size());
    VIX_RETURN_IF_ERROR(SkipBlanks());
    return bare;
  }

  absl::StatusOr<LooseJson> Member(int depth) {
    const int line = line_;
    if (!rest_.starts_with('"')) {
      const bool decimal_comma = !rest_.empty() && absl::ascii_isdigit(rest_[0]);
      return Expected(decimal_comma ? "a key (decimals take a point: 1.8)" : "a key in double quotes");
    }
    VIX_ASSIGN_OR_RETURN(std::string key, String());
    VIX_RETURN_IF_ERROR(Take(':', "':'"));
    VIX_ASSIGN_OR_RETURN(LooseJson member, Value(depth));
    member.key = std::move(key);
    member.line = line;
    return member;
  }

  absl::StatusOr<LooseJson> Value(int depth) {
    LooseJson value = {.type = kScalar, .quoted = rest_.starts_with('"'), .line = line_};
    if (value.quoted) {
      VIX_ASSIGN_OR_RETURN(value.text, String());
      return value;
    }
    if (!rest_.starts_with('{') && !rest_.starts_with('[')) return Bare();
    if (depth > kDeepest) return Fault(absl::StrCat("the nesting is more than ", kDeepest, " deep."));
    value.type = rest_[0] == '{' ? kObject : kArray;
    const std::string close = value.type == kObject ? "}" : "]";
    VIX_RETURN_IF_ERROR(Take(rest_[0], "a bracket"));
    while (!rest_.starts_with(close)) {
      VIX_ASSIGN_OR_RETURN(value.items.emplace_back(), value.type == kObject ? Member(depth + 1) : Value(depth + 1));
      if (!rest_.starts_with(close)) VIX_RETURN_IF_ERROR(Take(',', "',' or '" + close + "'"));
    }
    VIX_RETURN_IF_ERROR(Take(close[0], close));
    return value;
  }

  std::string_view rest_;
  int line_ = 1;
};

}  // namespace

std::string NameOf(const LooseJson& member) { return absl::StrReplaceAll(member.key, {{"-", "_"}}); }

std::string QuotedWord(const std::string& text) {
  constexpr size_t kLongestWord = 100;
  return "\"" + text.substr(0, kLongestWord) + "\"";
}

absl::StatusOr<LooseJson> ParseLooseJson(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    const std::optional<std::string> text = Decode(bytes, "UTF-16");
    if (!text) return absl::InvalidArgumentError("line 1: the file is truncated or broken UTF-16. Save it as UTF-8.");
    return Parser(*text).Document();
  }
  if (bytes.substr(0, 2).find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError("line 1: the file is not UTF-8 text. Save it as UTF-8.");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return Parser(bytes).Document();
}

absl::StatusOr<LooseJson> ReadLooseJson(const std::filesystem::path& path, const std::string& what, int most_mib) {
  const absl::StatusOr<std::string> bytes = ReadSmallFile(path, what, int64_t{most_mib} << 20);
  if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
  absl::StatusOr<LooseJson> json = ParseLooseJson(*bytes);
  if (!json.ok()) return absl::InvalidArgumentError(absl::StrCat(path.native(), ", ", json.status().message()));
  return json;
}

}  // namespace vix
