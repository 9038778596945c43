#include "worker/formats/text_cursor.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "worker/formats/faults.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

template <typename T>
std::optional<T> ParseWhole(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

bool TextCursor::NextLine() {
  while (!unread_.empty()) {
    line_ = {unread_.begin(), std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; })};
    unread_.remove_prefix(line_.size());
    line_is_whole_ = !unread_.empty();
    if (line_is_whole_) unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : 1);
    ++line_number_;
    if (!std::ranges::all_of(line_, IsBlank)) return true;
  }
  line_ = {};
  return false;
}

std::string_view TextCursor::Rest() const {
  std::string_view rest = line_;
  while (!rest.empty() && IsBlank(rest.front())) rest.remove_prefix(1);
  while (!rest.empty() && IsBlank(rest.back())) rest.remove_suffix(1);
  return rest;
}

absl::Status TextCursor::Fault(const std::string& cause) const {
  const std::string place = "line " + std::to_string(line_number_);
  const bool cut = !line_is_whole_ && Rest().empty();
  return cut ? Truncated("it ends in " + place + ", where " + cause) : FaultAt(place, cause);
}

absl::Status TextCursor::Unexpected(std::string_view word, const std::string& expected) const {
  return Fault(word.empty() ? expected + " is missing" : Quoted(word) + " is not " + expected);
}

std::optional<double> ParseNumber(std::string_view word) {
  std::optional<double> number = ParseWhole<double>(word);
  if (const size_t comma = number ? std::string_view::npos : word.find(','); comma != std::string_view::npos) {
    number = ParseWhole<double>(std::string(word).replace(comma, 1, 1, '.'));
  }
  return number && InRange(*number) ? number : std::nullopt;
}

std::optional<int64_t> ParseInteger(std::string_view word) { return ParseWhole<int64_t>(word); }

bool IsKeyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, {}, absl::ascii_tolower, absl::ascii_tolower);
}

}  // namespace vix
