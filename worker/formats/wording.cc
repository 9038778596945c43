#include "worker/formats/wording.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "worker/formats/text_encoding.h"

namespace vix {
namespace {

// Of the character beyond ASCII that starts the text, or 0 if there is none or it may be invisible: those before
// U+00C0, from U+2000 to U+207F, U+3000, and from U+F000 to U+FEFF.
size_t LetterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::string_view letter = text.substr(0, lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2);
  const bool hidden = lead < 0xC3 || letter.starts_with("\xE2\x80") || letter.starts_with("\xE2\x81") ||
                      letter == "\xE3\x80\x80" || (lead == 0xEF && letter < "\xEF\xBC");
  return !hidden && IsUtf8(letter) ? letter.size() : 0;
}

}  // namespace

std::string Grouped(int64_t number) {
  std::string text = std::to_string(number);
  const int sign = number < 0 ? 1 : 0;
  for (auto comma = std::ssize(text) - 3; comma > sign; comma -= 3) text.insert(comma, 1, ',');
  return text;
}

std::string Counted(int64_t number, std::string_view one, std::string_view many) {
  return Grouped(number).append(" ").append(number == 1 ? one : many);
}

std::string Quoted(std::string_view word) {
  constexpr size_t kLongest = 40;
  std::string text = "'";
  for (size_t shown = 0; !word.empty() && shown < kLongest; ++shown) {
    const size_t letter = LetterLength(word), length = std::max<size_t>(letter, 1);
    const std::string bytes(word.substr(0, length));
    text += letter > 0 ? bytes : absl::CHexEscape(bytes);
    word.remove_prefix(length);
  }
  return text + (word.empty() ? "'" : "...'");
}

std::string ValidUtf8(std::string_view text) {
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

void WarnOf(const std::string& what, const std::set<std::string>& names, std::vector<std::string>& warnings) {
  constexpr int kMostNamed = 8;
  if (names.empty()) return;
  std::string warning = what;
  int named = 0;
  for (auto name = names.begin(); name != names.end() && named < kMostNamed; ++name) {
    absl::StrAppend(&warning, named++ == 0 ? ": '" : ", '", ValidUtf8(*name), "'");
  }
  if (names.size() > named) absl::StrAppend(&warning, " and ", Grouped(std::ssize(names) - named), " more");
  warnings.push_back(warning + ".");
}

}  // namespace vix
