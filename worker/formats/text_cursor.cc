#include "worker/formats/text_cursor.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "worker/formats/binary.h"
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

// Tries eight bytes at a time for one that is at most CR, by the borrow that subtracting from it makes.
const char* FindLineEnd(const char* at, const char* end) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  while (end - at >= 8) {
    const auto bytes = Load<uint64_t>(at);
    const uint64_t low = (bytes - kEachByte * ('\r' + 1)) & ~bytes & kEachByte * 0x80;
    if (low == 0) {
      at += 8;
      continue;
    }
    at += std::countr_zero(low) / 8;
    if (*at == '\n' || *at == '\r') return at;
    ++at;
  }
  return std::find_if(at, end, [](char c) { return c == '\n' || c == '\r'; });
}

const char* TakeDigits(const char* at, const char* end, uint64_t& value) {
  for (; at != end && static_cast<unsigned>(*at - '0') < 10; ++at) value = 10 * value + (*at - '0');
  return at;
}

}  // namespace

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

bool TextCursor::NextLine() {
  while (!unread_.empty()) {
    line_ = {unread_.data(), FindLineEnd(unread_.data(), unread_.data() + unread_.size())};
    unread_.remove_prefix(line_.size());
    line_is_whole_ = !unread_.empty();
    if (line_is_whole_) unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : 1);
    ++line_number_;
    if (!AtLineEnd()) return true;
  }
  line_ = {};
  return false;
}

bool TextCursor::TakeNumber(double& number) {
  if (AtLineEnd()) return false;
  // A double holds 15 digits and their power of ten exactly, so one division rounds as a full parser would (Clinger
  // 1990, "How to read floating point numbers accurately").
  static constexpr std::array kPowers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = line_.front() == '-';
  const char *const start = line_.data() + (negative ? 1 : 0), *const end = line_.data() + line_.size();
  uint64_t digits = 0;
  const char* const point = TakeDigits(start, end, digits);
  const bool has_point = point != end && *point == '.';
  const char* const stop = has_point ? TakeDigits(point + 1, end, digits) : point;
  const ptrdiff_t decimals = has_point ? stop - point - 1 : 0, count = point - start + decimals;
  if (count > 0 && count < kPowers.size() && (stop == end || IsBlank(*stop))) {
    number = static_cast<double>(static_cast<int64_t>(digits)) / kPowers[decimals] * (negative ? -1 : 1);
    line_ = {stop, end};
    return true;
  }
  const std::string_view before = line_;
  const std::optional<double> parsed = ParseNumber(Word());
  number = parsed.value_or(number);
  if (!parsed) line_ = before;
  return parsed.has_value();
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

bool SpellsNonFinite(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return IsKeyword(word.substr(0, word.find('(')), "nan") || IsKeyword(word, "inf") || IsKeyword(word, "infinity") ||
         word.starts_with("1.#");
}

std::optional<int64_t> ParseInteger(std::string_view word) { return ParseWhole<int64_t>(word); }

std::string_view WithoutComment(std::string_view rest) {
  const auto blank = [&](size_t at) { return at >= rest.size() || absl::ascii_isblank(rest[at]); };
  size_t end = rest.find('#');
  while (end != std::string_view::npos && !(blank(end - 1) && blank(end + 1))) end = rest.find('#', end + 1);
  rest = rest.substr(0, end);
  return rest.substr(0, rest.find_last_not_of(" \t") + 1);
}

bool IsKeyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, {}, absl::ascii_tolower, absl::ascii_tolower);
}

}  // namespace vix
