#include "worker/formats/assimp/fbx/fbx_records.h"

#include <zlib.h>

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/binary.h"
#include "worker/formats/faults.h"
#include "worker/formats/limits.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

constexpr std::string_view kMagic = "Kaydara FBX Binary";
constexpr size_t kVersionAt = 23, kFirstRecordAt = 27;
constexpr std::string_view kBlanks = " \t\r\n";

// Bytes in a number of that type, or in one of an array's. 0 for any other type.
size_t SizeOfNumber(char type) {
  constexpr std::string_view kTypes = "CBcbYIFifLDld", kSizes = "1111244448888";
  const size_t found = kTypes.find(type);
  return found == std::string_view::npos ? 0 : kSizes[found] - '0';
}

bool IsArray(char type) { return type >= 'a' && SizeOfNumber(type) > 0; }

double LoadNumber(char type, const char* bytes) {
  if (type == 'F' || type == 'f') return Load<float>(bytes);
  if (type == 'D' || type == 'd') return Load<double>(bytes);
  const size_t size = SizeOfNumber(type);
  if (size == 8) return static_cast<double>(Load<int64_t>(bytes));
  return size == 4 ? Load<int32_t>(bytes) : size == 2 ? Load<int16_t>(bytes) : Load<uint8_t>(bytes);
}

std::vector<double> TextNumbers(std::string_view text) {
  std::vector<double> numbers;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n,", at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(" \t\r\n,", at) - at);
    numbers.push_back(ParseNumber(word).value_or(0));
    at += word.size();
  }
  return numbers;
}

absl::Status CheckVersion(int64_t version) {
  constexpr int64_t kOldest = 7100;
  if (version >= kOldest) return absl::OkStatus();
  return absl::UnimplementedError(absl::StrCat(
      "is FBX ", version / 1000, ".", version / 100 % 10,
      ", and the oldest that Vix reads is 7.1 (2011). Export it again, or update it with Autodesk's FBX Converter."));
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

  absl::StatusOr<FbxRecord> Parse() {
    constexpr uint32_t kFirstWideVersion = 7500;
    if (bytes_.size() < kFirstRecordAt) return Truncated("it ends in its header");
    if (bytes_[kVersionAt - 1] != '\0')
      return FaultAt("its header", "its zero bytes are gone, as after a copy as text");
    const auto version = Load<uint32_t>(&bytes_[kVersionAt]);
    VIX_RETURN_IF_ERROR(CheckVersion(version));
    word_ = version >= kFirstWideVersion ? 8 : 4;
    FbxRecord root;
    VIX_RETURN_IF_ERROR(ParseChildren(root, bytes_.size(), 0));
    return root;
  }

 private:
  uint64_t Word(size_t index) const {
    const char* const word = &bytes_[at_ + index * word_];
    return word_ == 8 ? Load<uint64_t>(word) : Load<uint32_t>(word);
  }

  absl::Status Fault(const std::string& cause) const { return FaultAt("byte " + Grouped(at_), cause); }

  // The file's own list ends with an empty record, and so tells a whole file from one cut between two records.
  absl::Status ParseChildren(FbxRecord& parent, size_t end, int depth) {
    VIX_RETURN_IF_ERROR(CheckNesting(depth));
    const size_t header = 3 * word_ + 1;
    while (at_ < end || depth == 0) {
      if (end - at_ < header) {
        return depth == 0 ? Truncated("it ends before its last record") : Fault("a record is cut off by its parent");
      }
      const uint64_t record_end = Word(0), values = Word(1);
      if (record_end == 0) break;
      FbxRecord& record = parent.children.emplace_back();
      record.name = bytes_.substr(at_ + header, Load<uint8_t>(&bytes_[at_ + header - 1]));
      if (depth == 0 && record_end > end) {
        return Truncated(absl::StrCat("its record ", Quoted(record.name), " runs to byte ", Grouped(record_end),
                                      ", and it has ", Grouped(end)));
      }
      if (record_end > end || record_end < at_ + header + record.name.size()) {
        return Fault("the record " + Quoted(record.name) + " has an impossible length");
      }
      at_ += header + record.name.size();
      for (uint64_t i = 0; i < values; ++i) {
        const std::optional<FbxValue> value = ParseValue(bytes_.substr(at_, record_end - at_));
        if (!value) return Fault("the record " + Quoted(record.name) + " has a damaged value");
        record.values.push_back(*value);
        at_ = value->bytes.data() + value->bytes.size() - bytes_.data();
      }
      VIX_RETURN_IF_ERROR(ParseChildren(record, record_end, depth + 1));
    }
    at_ = end;
    return absl::OkStatus();
  }

  static std::optional<FbxValue> ParseValue(std::string_view rest) {
    constexpr size_t kBestDeflation = 1032;
    if (rest.empty()) return std::nullopt;
    FbxValue value{.type = rest[0]};
    const size_t header = IsArray(value.type) ? 13 : value.type == 'S' || value.type == 'R' ? 5 : 1;
    if (rest.size() < header) return std::nullopt;
    const size_t size = header == 1 ? SizeOfNumber(value.type) : Load<uint32_t>(&rest[header - 4]);
    if (rest.size() - header < size || header + size == 1) return std::nullopt;
    value.bytes = rest.substr(header, size);
    if (IsArray(value.type)) {
      value.count = Load<uint32_t>(&rest[1]);
      value.deflated = Load<uint32_t>(&rest[5]) != 0;
      if (value.count * SizeOfNumber(value.type) > size * (value.deflated ? kBestDeflation : 1)) return std::nullopt;
    }
    return value;
  }

  std::string_view bytes_;
  size_t at_ = kFirstRecordAt, word_ = 4;
};

class TextParser {
 public:
  explicit TextParser(std::string_view text) : text_(text) {}

  absl::StatusOr<FbxRecord> Parse() {
    FbxRecord root;
    VIX_RETURN_IF_ERROR(ParseChildren(root, 0));
    if (const int64_t version = root["FBXHeaderExtension"]["FBXVersion"].Value().Integer(); version > 0) {
      VIX_RETURN_IF_ERROR(CheckVersion(version));
    }
    if (root["Connections"].name.empty()) return Truncated("it ends before its connections");
    return root;
  }

 private:
  std::string Line() const { return "line " + Grouped(1 + std::ranges::count(text_.substr(0, at_), '\n')); }

  // Returns false at the end of the text.
  bool SkipBlanks() {
    while ((at_ = text_.find_first_not_of(kBlanks, at_)) < text_.size() && text_[at_] == ';') {
      at_ = text_.find_first_of("\r\n", at_);
    }
    return at_ < text_.size() && text_[at_] != '\0';
  }

  std::string_view TakeUntil(std::string_view stops) {
    const std::string_view taken = text_.substr(at_, text_.find_first_of(stops, at_) - at_);
    at_ += taken.size();
    return taken;
  }

  bool Take(char c) {
    const bool next = at_ < text_.size() && text_[at_] == c;
    at_ += next ? 1 : 0;
    return next;
  }

  // The numbers of "*3 { a: 1,2,3 }", from after the brace.
  void ParseArray(FbxRecord& record) {
    const std::string_view body = text_.substr(at_, text_.find('}', at_) - at_);
    at_ += body.size();
    record.values = {{.type = FbxValue::kTextArray, .bytes = body.substr(body.find(':') + 1)}};
  }

  absl::Status ParseChildren(FbxRecord& parent, int depth) {
    VIX_RETURN_IF_ERROR(CheckNesting(depth));
    while (SkipBlanks()) {
      if (Take('}')) return depth > 0 ? absl::OkStatus() : FaultAt(Line(), "a brace closes nothing");
      if (Take(',')) continue;
      FbxRecord* const last = parent.children.empty() ? nullptr : &parent.children.back();
      const bool opens = Take('{'), quoted = !opens && Take('"');
      const std::string_view word = opens ? "" : TakeUntil(quoted ? "\"" : " \t\r\n,:;{}\"");
      if (!opens && !quoted && Take(':')) {
        parent.children.push_back({.name = word});
      } else if (last == nullptr) {
        if (at_ == text_.size()) break;
        return FaultAt(Line(), "a record's name should come first");
      } else if (opens) {
        if (last->Value().type == FbxValue::kWord && last->Value().bytes.starts_with('*')) ParseArray(*last);
        VIX_RETURN_IF_ERROR(ParseChildren(*last, depth + 1));
      } else {
        last->values.push_back({.type = quoted ? 'S' : FbxValue::kWord, .bytes = word});
        if (quoted) Take('"');
      }
    }
    return depth == 0 ? absl::OkStatus() : Truncated("it ends at " + Line() + ", inside " + Quoted(parent.name));
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

double FbxValue::Number() const {
  if (type == kWord) return ParseNumber(bytes).value_or(0);
  const double number = SizeOfNumber(type) > 0 && !IsArray(type) ? LoadNumber(type, bytes.data()) : 0;
  return InRange(number) ? number : 0;
}

int64_t FbxValue::Integer() const {
  constexpr double kLargest = 1e18;
  if (type == 'L') return Load<int64_t>(bytes.data());
  const std::optional<int64_t> exact = type == kWord ? ParseInteger(bytes) : std::nullopt;
  return exact ? *exact : static_cast<int64_t>(std::clamp(Number(), -kLargest, kLargest));
}

std::vector<double> FbxValue::Numbers() const {
  if (type == kTextArray) return TextNumbers(bytes);
  if (!IsArray(type)) return {};
  const size_t size = SizeOfNumber(type);
  std::string inflated(deflated ? count * size : 0, '\0');
  uLongf length = inflated.size();
  if (deflated && uncompress(reinterpret_cast<Bytef*>(inflated.data()), &length,
                             reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    return {};
  }
  const char* const first = deflated ? inflated.data() : bytes.data();
  std::vector<double> numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = LoadNumber(type, first + i * size);
  std::ranges::replace_if(numbers, [](double number) { return !InRange(number); }, 0);
  return numbers;
}

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
  static const FbxRecord kAbsent;
  const auto found = std::ranges::find(children, child, &FbxRecord::name);
  return found == children.end() ? kAbsent : *found;
}

const FbxValue& FbxRecord::Value(size_t index) const {
  static const FbxValue kAbsent;
  return index < values.size() ? values[index] : kAbsent;
}

bool LooksLikeFbx(std::string_view bytes) {
  constexpr size_t kLongestPreamble = 4096;
  const std::string_view start = WithoutByteOrderMark(bytes).substr(0, kLongestPreamble);
  return start.starts_with(kMagic) || start.starts_with("; FBX") ||
         start.find("FBXHeaderExtension:") != std::string_view::npos;
}

absl::StatusOr<FbxRecord> ParseFbx(std::string_view bytes) {
  return bytes.starts_with(kMagic) ? BinaryParser(bytes).Parse() : TextParser(WithoutByteOrderMark(bytes)).Parse();
}

}  // namespace vix
