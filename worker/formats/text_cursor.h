// Lines, words and numbers, as every text format is read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace vix {

std::string_view WithoutByteOrderMark(std::string_view text);

// Walks a text that it does not own. A line ends with LF, CR LF or CR. Spaces and control characters part words.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text, int64_t lines_before = 0) : unread_(text), line_number_(lines_before) {}

  // Moves to the next line that has a word. Returns false at the end of the text.
  bool NextLine();

  // The line's next word, or nothing at its end.
  std::string_view Word() {
    const char *next = line_.data(), *const end = next + line_.size();
    while (next != end && IsBlank(*next)) ++next;
    const char* const start = next;
    while (next != end && !IsBlank(*next)) ++next;
    line_ = {next, end};
    return {start, next};
  }

  // Takes the next word if it is a number that ParseNumber would give. This is the quick way through many numbers.
  bool TakeNumber(double& number);

  // Takes the blanks that come next, and says whether the line ends there.
  bool AtLineEnd() {
    while (!line_.empty() && IsBlank(line_.front())) line_.remove_prefix(1);
    return line_.empty();
  }

  // What is left of the line, without blanks at either end.
  std::string_view Rest() const;

  // The text after this line.
  std::string_view Unread() const { return unread_; }

  int64_t LineNumber() const { return line_number_; }

  // A fault in this line. If the text stops in the middle of the line, that is taken for the cause.
  absl::Status Fault(const std::string& cause) const;

  // The fault of finding `word` where `expected` should be.
  absl::Status Unexpected(std::string_view word, const std::string& expected) const;

 private:
  static bool IsBlank(char c) { return static_cast<unsigned char>(c) <= ' '; }

  std::string_view line_;
  std::string_view unread_;
  int64_t line_number_;
  bool line_is_whole_ = true;
};

// A number that is InRange. The decimal mark may be a comma, as exporters write it in many locales.
std::optional<double> ParseNumber(std::string_view word);

// Whether the word is how some C library prints a number that is not finite: "nan", "-inf", "-1.#IND00".
bool SpellsNonFinite(std::string_view word);

std::optional<int64_t> ParseInteger(std::string_view word);

// A name that takes up the rest of a line, without a comment after it. A comment's '#' stands alone, as names such as
// "Material #25" are common.
std::string_view WithoutComment(std::string_view rest);

// Whether `word` is `keyword` in any case.
bool IsKeyword(std::string_view word, std::string_view keyword);

}  // namespace vix
