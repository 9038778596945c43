#include "platform/sizes.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace vix {
namespace {

// Leaves room to add two.
constexpr double kMostBytes = 0x1p61;

std::optional<int64_t> ParseSize(const std::string& text) {
  const std::map<std::string, double> units = {
      {"", 1},     {"b", 1},      {"k", 0x1p10},   {"kib", 0x1p10}, {"kb", 1e3},   {"m", 0x1p20},   {"mib", 0x1p20},
      {"mb", 1e6}, {"g", 0x1p30}, {"gib", 0x1p30}, {"gb", 1e9},     {"t", 0x1p40}, {"tib", 0x1p40}, {"tb", 1e12}};
  const size_t split = std::min(text.find_first_not_of("0123456789. "), text.size());
  const auto unit = units.find(absl::AsciiStrToLower(text.substr(split)));
  double count = 0;
  if (unit == units.end() || !absl::SimpleAtod(text.substr(0, split), &count) || count * unit->second > kMostBytes)
    return std::nullopt;
  return static_cast<int64_t>(count * unit->second);
}

}  // namespace

std::string ExactSize(int64_t bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  constexpr int64_t kStep = 1024;
  size_t unit = 0;
  for (; bytes != 0 && bytes % kStep == 0 && unit + 1 < kUnits.size(); ++unit) bytes /= kStep;
  return absl::StrCat(bytes, " ", kUnits[unit]);
}

std::function<std::string(std::string&)> SizeInBytes(int64_t least) {
  return [least](std::string& text) {
    const std::optional<int64_t> bytes = ParseSize(text);
    if (!bytes || *bytes < least) return absl::StrCat("'", text, "' is not a size, such as 500MB or 50GiB.");
    text = absl::StrCat(*bytes);
    return std::string();
  };
}

}  // namespace vix
