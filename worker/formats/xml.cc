#include "worker/formats/xml.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {

bool LooksLikeXml(std::string_view bytes) {
  const std::string_view text = WithoutByteOrderMark(bytes);
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text[first] == '<';
}

absl::Status ParseXml(std::string_view bytes, pugi::xml_document& document, std::string_view part) {
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (result) return absl::OkStatus();
  const size_t offset = std::min<size_t>(result.offset, bytes.size());
  std::string place = "line " + Grouped(1 + std::ranges::count(bytes.substr(0, offset), '\n'));
  if (!part.empty()) place += " of " + Quoted(part);
  // No tag follows a fault that is only the end of the text, and the last tag does not close the first.
  const std::string closing = std::string("</") + document.document_element().name();
  const bool at_end = bytes.find('<', offset + 1) == std::string_view::npos;
  if (at_end && bytes.rfind(closing + ">") == std::string_view::npos) return Truncated("its XML ends at " + place);
  if (result.status == pugi::status_end_element_mismatch) return FaultAt(place, "a closing tag matches no open one");
  return FaultAt(place, absl::AsciiStrToLower(result.description()));
}

std::string WithoutUriEscapes(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* const digits = uri.data() + i + 1;
    const bool escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

}  // namespace vix
