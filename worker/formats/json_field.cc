#include "worker/formats/json_field.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "kernel/mesh/mesh.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Where the string that opens at `open` closes, or the end of the text.
size_t EndOfString(std::string_view text, size_t open) {
  for (size_t close = text.find('"', open + 1); close != std::string_view::npos; close = text.find('"', close + 1)) {
    const size_t backslashes = close - 1 - text.find_last_not_of('\\', close - 1);
    if (backslashes % 2 == 0) return close;
  }
  return text.size();
}

int64_t Depth(std::string_view text) {
  int64_t depth = 0, deepest = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') at = EndOfString(text, at);
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if (c == ']' || c == '}') --depth;
  }
  return deepest;
}

}  // namespace

absl::StatusOr<nlohmann::json> ParseJson(std::string_view text) {
  VIX_RETURN_IF_ERROR(CheckNesting(Depth(text)));
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    if (std::string_view(error.what()).find("ill-formed UTF-8") != std::string_view::npos) {
      if (const std::string mended = ValidUtf8(text); mended != text) return ParseJson(mended);
    }
    const std::string_view read = text.substr(0, error.byte - 1);
    const std::string line = "line " + std::to_string(1 + std::ranges::count(read, '\n'));
    if (read.size() == text.size()) return Truncated("its JSON stops short at " + line);
    // The library's words come after its own account of the place, and before a quotation of any length.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(": ") + 2);
    return FaultAt(line + " of its JSON", std::string(cause.substr(0, cause.find("; last read"))));
  } catch (const nlohmann::json::out_of_range&) {
    return FaultAt("its JSON", "a number is too large");
  }
}

// Some exporters write null for a field that they mean to leave out.
JsonField::JsonField(const nlohmann::json* value, std::string path)
    : value_(value != nullptr && !value->is_null() ? value : nullptr), path_(std::move(path)) {}

JsonField JsonField::operator[](std::string_view key) const {
  std::string path = (path_.empty() ? "" : path_ + ".").append(key);
  if (!*this) return {nullptr, std::move(path)};
  Require(value_->is_object(), "an object");
  const auto found = value_->find(key);
  return {found == value_->end() ? nullptr : &*found, std::move(path)};
}

JsonField JsonField::operator[](int index) const {
  return {index < Size() ? &(*value_)[index] : nullptr, path_ + "[" + std::to_string(index) + "]"};
}

int JsonField::Size() const {
  if (!*this) return 0;
  Require(value_->is_array(), "an array");
  return static_cast<int>(value_->size());
}

std::vector<JsonField> JsonField::Items() const {
  std::vector<JsonField> items;
  items.reserve(Size());
  for (int i = 0; i < Size(); ++i) items.push_back((*this)[i]);
  return items;
}

std::vector<std::string> JsonField::Keys() const {
  if (!*this) return {};
  Require(value_->is_object(), "an object");
  std::vector<std::string> keys;
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

bool JsonField::IsObject() const { return *this && value_->is_object(); }
bool JsonField::IsArray() const { return *this && value_->is_array(); }
bool JsonField::IsText() const { return *this && value_->is_string(); }

bool JsonField::Flag() const {
  if (!*this) return false;
  Require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string_view JsonField::Text() const {
  if (!*this) return {};
  Require(value_->is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

double JsonField::Number() const {
  Require(*this && value_->is_number() && InRange(value_->get<double>()), "a finite number");
  return value_->get<double>();
}

int64_t JsonField::Count() const {
  const double number = Number();
  Require(number >= 0 && number < 0x1p48 && std::floor(number) == number, "a whole number from 0 to 2^48");
  return static_cast<int64_t>(number);
}

int JsonField::IndexInto(const JsonField& array) const {
  const int64_t index = Count();
  if (index >= array.Size()) Fail("there is no " + array.path_ + "[" + std::to_string(index) + "]");
  return static_cast<int>(index);
}

int JsonField::OptionalIndexInto(const JsonField& array) const { return *this ? IndexInto(array) : kNone; }

void JsonField::Fail(const std::string& cause) const { throw JsonFault(FaultAt(path_, cause)); }

void JsonField::Require(bool met, const std::string& type) const {
  if (!met) Fail(*this ? "it should be " + type : "it is missing");
}

void JsonField::RefuseOtherKeys(const std::vector<std::string>& allowed) const {
  for (const std::string& key : Keys()) {
    if (std::ranges::count(allowed, key) > 0) continue;
    throw JsonFault(FaultAt(path_.empty() ? "its top level" : path_,
                            "the key " + Quoted(key) + " is not one of " + absl::StrJoin(allowed, ", ")));
  }
}

int JsonField::OneOf(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, Text());
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  const auto add = [](std::string* out, std::string_view choice) { *out += choice; };
  Fail("it should be one of " + absl::StrJoin(choices, ", ", add) + (*this ? ", not " + Quoted(Text()) : ""));
}

absl::Status ReadUserJson(std::string_view bytes, int version, absl::FunctionRef<void(const JsonField&)> read) {
  constexpr size_t kLargest = size_t{16} << 20;
  if (bytes.size() > kLargest) return absl::ResourceExhaustedError("is larger than the limit of 16 MiB.");
  const DecodedText text(bytes);
  if (text.View().find_first_not_of(" \t\r\n") == std::string_view::npos) return Refusal("is empty.");
  VIX_ASSIGN_OR_RETURN(const nlohmann::json document, ParseJson(text.View()));
  if (!document.is_object()) return Refusal("should hold one JSON object.");
  try {
    const JsonField root(document);
    const int64_t given = root["version"].Count(1);
    if (given == 0) root["version"].Fail("versions start at 1");
    if (given > version) {
      return absl::UnimplementedError(
          absl::StrCat("is of version ", given, ", and this Vix reads up to version ", version, ". Upgrade Vix."));
    }
    read(root);
    return absl::OkStatus();
  } catch (const JsonFault& fault) {
    return fault.status;
  }
}

}  // namespace vix
