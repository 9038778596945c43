#include "platform/text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"

namespace vix {
namespace {

std::string Quoted(std::string_view bytes) {
  return nlohmann::json(bytes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string ToUtf8(std::string_view bytes) { return nlohmann::json::parse(Quoted(bytes)).get<std::string>(); }

std::string EscapeForJson(std::string_view bytes) {
  const std::string quoted = Quoted(bytes);
  return quoted.substr(1, quoted.size() - 2);
}

std::string WithoutControls(std::string text) {
  std::ranges::replace_if(text, [](char c) { return absl::ascii_iscntrl(c) && c != '\n'; }, '?');
  return text;
}

}  // namespace vix
