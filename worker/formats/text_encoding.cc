#include "worker/formats/text_encoding.h"

#include <array>

#include "worker/formats/binary.h"
#include "worker/formats/text_cursor.h"

namespace vix {
namespace {

void AppendUtf8(char32_t code, std::string& text) {
  constexpr std::array kLeads = {0x00, 0xC0, 0xE0, 0xF0};
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads[more] | code >> 6 * more);
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

bool IsSurrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

std::string FromUtf16(std::string_view bytes, std::endian order) {
  const size_t count = bytes.size() / 2;
  const auto unit = [&](size_t i) -> char32_t { return i < count ? Load<uint16_t>(&bytes[2 * i], order) : 0; };
  std::string text;
  text.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    char32_t code = unit(i);
    if ((code & 0xFC00) == 0xD800 && (unit(i + 1) & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(++i) & 0x3FF));
    }
    AppendUtf8(IsSurrogate(code) ? U'\uFFFD' : code, text);
  }
  return text;
}

}  // namespace

DecodedText::DecodedText(std::string_view bytes) : view_(WithoutByteOrderMark(bytes)) {
  const bool little = bytes.starts_with("\xFF\xFE");
  if (!little && !bytes.starts_with("\xFE\xFF")) return;
  decoded_ = FromUtf16(bytes.substr(2), little ? std::endian::little : std::endian::big);
  view_ = decoded_;
}

bool IsUtf8(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    char32_t code = lead & 0x7F >> length;
    for (int i = 1; i < length; ++i) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      code = code << 6 | (text[at++] & 0x3F);
    }
    if (code < kLeastOfLength[length] || code > 0x10FFFF || IsSurrogate(code)) return false;
  }
  return true;
}

std::string NameInUtf8(std::string_view name) {
  if (IsUtf8(name)) return std::string(name);
  constexpr std::u32string_view kFrom0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kFrom0x80.size() == 32);
  std::string text;
  for (const char c : name) {
    const auto byte = static_cast<uint8_t>(c);
    AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : char32_t{byte}, text);
  }
  return text;
}

}  // namespace vix
