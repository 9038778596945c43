#include "worker/formats/wording.h"

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"

namespace vix {

std::string Grouped(int64_t number) {
  std::string text = std::to_string(number);
  const int sign = number < 0 ? 1 : 0;
  for (auto comma = std::ssize(text) - 3; comma > sign; comma -= 3) text.insert(comma, ",");
  return text;
}

std::string Counted(int64_t number, std::string_view one, std::string_view many) {
  return Grouped(number).append(" ").append(number == 1 ? one : many);
}

std::string Quoted(std::string_view word) {
  constexpr size_t kLongest = 40;
  return "'" + absl::CHexEscape(std::string(word.substr(0, kLongest))) + (word.size() > kLongest ? "...'" : "'");
}

std::string ValidUtf8(std::string_view text) {
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace vix
