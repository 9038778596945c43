#include "platform/names.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "platform/text.h"

namespace vix {
namespace {

std::optional<std::string> FoldUtf8(const std::string& name) {
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                                 static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  if (size < 0) return std::nullopt;
  return std::string(folded, folded + size);
}

}  // namespace

std::string Folded(const std::string& name) {
  if (std::optional<std::string> folded = FoldUtf8(name)) return *std::move(folded);
  return FoldUtf8(Decode(name, "ISO-8859-1").value_or(name)).value_or(name);
}

std::string UrlEscaped(const std::string& text) {
  std::string url;
  for (const unsigned char c : text) {
    const bool plain =
        absl::ascii_isalnum(c) || std::string_view("/-._~").find(static_cast<char>(c)) != std::string_view::npos;
    plain ? absl::StrAppendFormat(&url, "%c", c) : absl::StrAppendFormat(&url, "%%%02X", c);
  }
  return url;
}

std::string WithoutEscapes(const std::string& uri) {
  std::string plain;
  for (size_t i = 0; i < uri.size(); ++i) {
    const bool escape = uri[i] == '%' && i + 2 < uri.size() && absl::ascii_isxdigit(uri[i + 1]) &&
                        absl::ascii_isxdigit(uri[i + 2]) && uri.compare(i, 3, "%00") != 0;
    plain += escape ? absl::HexStringToBytes(uri.substr(i + 1, 2))[0] : uri[i];
    if (escape) i += 2;
  }
  return plain;
}

}  // namespace vix
