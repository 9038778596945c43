#include "platform/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"

namespace vix {
namespace {

std::string Quoted(std::string_view bytes) {
  return nlohmann::json(bytes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void Append(int code_point, std::string& text) {
  std::array<utf8proc_uint8_t, 4> bytes = {};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code_point, bytes.data()));
}

// Not by iconv, which loads its tables from files that only the C library's own host has.
std::optional<std::string> FromUtf16(std::string_view bytes) {
  constexpr int kHighHalf = 0xD800, kLowHalf = 0xDC00, kHalfBits = 10, kHalfMask = (1 << kHalfBits) - 1;
  const int high_byte = bytes.starts_with("\xFE\xFF") ? 0 : 1;
  if (bytes.size() % 2 != 0 || (high_byte == 1 && !bytes.starts_with("\xFF\xFE"))) return std::nullopt;
  std::string text;
  int pending = 0;  // The first half of a pair.
  for (size_t at = 2; at < bytes.size(); at += 2) {
    const int unit = static_cast<uint8_t>(bytes[at + high_byte]) << 8 | static_cast<uint8_t>(bytes[at + 1 - high_byte]);
    if (((unit & ~kHalfMask) == kLowHalf) != (pending != 0)) return std::nullopt;
    if ((unit & ~kHalfMask) == kHighHalf) {
      pending = unit;
      continue;
    }
    Append(pending == 0 ? unit : 0x10000 + ((pending & kHalfMask) << kHalfBits) + (unit & kHalfMask), text);
    pending = 0;
  }
  return pending == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

std::string ToUtf8(std::string_view bytes) { return nlohmann::json::parse(Quoted(bytes)).get<std::string>(); }

std::optional<std::string> Decode(std::string_view bytes, const char* encoding) {
  if (std::string_view(encoding) == "UTF-16") return FromUtf16(bytes);
  if (std::string_view(encoding) != "ISO-8859-1") return std::nullopt;
  std::string text;
  for (const unsigned char byte : bytes) Append(byte, text);
  return text;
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
