#include "worker/formats/wording.h"

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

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
