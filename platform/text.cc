#include "platform/text.h"

#include <iconv.h>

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

std::optional<std::string> Decode(std::string_view bytes, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes);
  std::string text(4 * bytes.size(), '\0');
  char* from = input.data();
  char* to = text.data();
  size_t left = input.size();
  size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::string EscapeForJson(std::string_view bytes) {
  const std::string quoted = Quoted(bytes);
  return quoted.substr(1, quoted.size() - 2);
}

std::string WithoutControls(std::string text) {
  std::ranges::replace_if(text, [](char c) { return absl::ascii_iscntrl(c) && c != '\n'; }, '?');
  return text;
}

}  // namespace vix
