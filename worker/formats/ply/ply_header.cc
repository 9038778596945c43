#include "worker/formats/ply/ply_header.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/reference_name.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

absl::StatusOr<Scalar> TypeNamed(std::string_view word, const TextCursor& cursor) {
  // In the order of Scalar.
  constexpr std::array kOldNames = {"char", "uchar", "short", "ushort", "int", "uint", "float", "double"};
  constexpr std::array kNewNames = {"int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"};
  for (int i = 0; i < kOldNames.size(); ++i) {
    if (IsKeyword(word, kOldNames[i]) || IsKeyword(word, kNewNames[i])) return static_cast<Scalar>(i);
  }
  return cursor.Unexpected(word, "a PLY type");
}

absl::StatusOr<std::optional<std::endian>> ReadFormat(TextCursor& cursor) {
  const std::string_view word = cursor.Word();
  if (IsKeyword(word, "ascii")) return std::nullopt;
  if (IsKeyword(word, "binary_little_endian")) return std::endian::little;
  if (IsKeyword(word, "binary_big_endian")) return std::endian::big;
  return cursor.Unexpected(word, "a PLY format");
}

absl::StatusOr<PlyElement> ReadElement(TextCursor& cursor) {
  const std::string_view name = cursor.Word(), word = cursor.Word();
  const int64_t count = ParseInteger(word).value_or(-1);
  if (count < 0) return cursor.Unexpected(word, "a count");
  return PlyElement{.name = absl::AsciiStrToLower(NameInUtf8(name)), .count = count};
}

absl::StatusOr<PlyProperty> ReadProperty(TextCursor& cursor) {
  PlyProperty property;
  std::string_view word = cursor.Word();
  if (IsKeyword(word, "list")) {
    VIX_ASSIGN_OR_RETURN(property.length_type, TypeNamed(cursor.Word(), cursor));
    word = cursor.Word();
  }
  VIX_ASSIGN_OR_RETURN(property.type, TypeNamed(word, cursor));
  property.name = NameInUtf8(WithoutComment(cursor.Rest()));
  return property;
}

absl::Status CheckRoom(const PlyHeader& header) {
  int64_t room = std::ssize(header.body) + (header.byte_order ? 0 : 1);  // The last line needs no end.
  for (const PlyElement& element : header.elements) {
    int64_t least_size = 0;
    for (const PlyProperty& property : element.properties) {
      least_size += header.byte_order ? SizeOf(property.length_type.value_or(property.type))
                    : property.length_type && element.name == "vertex" ? 0
                                                                       : 2;
    }
    if (element.count > room / std::max<int64_t>(least_size, 1)) {
      return Truncated("its header promises " + Grouped(element.count) + " " + Quoted(element.name) +
                       " records, and only " + Counted(std::ssize(header.body), "byte follows", "bytes follow"));
    }
    room -= element.count * least_size;
  }
  return absl::OkStatus();
}

int Find(const std::vector<PlyProperty>& properties, bool list, PlyElement::Names names) {
  const auto found = std::ranges::find_if(properties, [&](const PlyProperty& property) {
    return property.length_type.has_value() == list &&
           std::ranges::any_of(names, [&](std::string_view name) { return IsKeyword(property.name, name); });
  });
  return found == properties.end() ? kNone : static_cast<int>(found - properties.begin());
}

}  // namespace

int PlyElement::FindScalar(Names names) const { return Find(properties, false, names); }
int PlyElement::FindList(Names names) const { return Find(properties, true, names); }

std::vector<int> PlyElement::FindComponents(size_t least, std::initializer_list<Names> components) const {
  std::vector<int> found;
  for (const Names names : components) {
    const int property = FindScalar(names);
    if (property == kNone) break;
    found.push_back(property);
  }
  if (found.size() < least) found.clear();
  return found;
}

std::vector<int> PlyElement::FindColour() const {
  return FindComponents(3, {{"red", "r", "diffuse_red"},
                            {"green", "g", "diffuse_green"},
                            {"blue", "b", "diffuse_blue"},
                            {"alpha", "a", "diffuse_alpha"}});
}

const PlyElement* PlyHeader::Find(std::string_view name) const {
  const auto found = std::ranges::find(elements, name, &PlyElement::name);
  return found == elements.end() ? nullptr : &*found;
}

absl::StatusOr<PlyHeader> ReadPlyHeader(std::string_view bytes) {
  PlyHeader header;
  TextCursor cursor(WithoutByteOrderMark(bytes));
  while (cursor.NextLine()) {
    // Any other line is a remark: exporters leave out "comment" more often than they misspell a keyword.
    const std::string_view keyword = cursor.Word();
    if (IsKeyword(keyword, "format")) {
      VIX_ASSIGN_OR_RETURN(header.byte_order, ReadFormat(cursor));
    } else if (IsKeyword(keyword, "element")) {
      VIX_ASSIGN_OR_RETURN(header.elements.emplace_back(), ReadElement(cursor));
    } else if (IsKeyword(keyword, "property")) {
      if (header.elements.empty()) return cursor.Fault("a property comes before any element");
      VIX_ASSIGN_OR_RETURN(header.elements.back().properties.emplace_back(), ReadProperty(cursor));
    } else if (IsKeyword(keyword, "comment") && IsKeyword(cursor.Word(), "TextureFile") && !cursor.AtLineEnd()) {
      header.textures.push_back(ReferenceName(cursor.Rest()));
    } else if (IsKeyword(keyword, "end_header")) {
      header.lines = cursor.LineNumber();
      header.body = cursor.Unread();
      VIX_RETURN_IF_ERROR(CheckRoom(header));
      return header;
    }
  }
  return Truncated("it ends before 'end_header'");
}

}  // namespace vix
