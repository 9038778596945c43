#include "worker/formats/obj/obj_statements.h"

#include <algorithm>
#include <charconv>

#include "kernel/base/status_macros.h"
#include "worker/formats/limits.h"
#include "worker/formats/obj/obj_stretch_parser.h"
#include "worker/formats/parse_pieces.h"
#include "worker/formats/text_cursor.h"

namespace vix {
namespace {

constexpr size_t kStretchSize = 1 << 20;

// Cuts the text at line ends, though not at one that a backslash continues.
std::vector<std::string_view> Stretches(std::string_view text) {
  std::vector<std::string_view> stretches;
  while (!text.empty()) {
    // Back to a word, so as to see the end of the line that it is in.
    size_t start = std::min(kStretchSize, text.size() - 1);
    while (start > 0 && static_cast<uint8_t>(text[start]) <= ' ') --start;
    TextCursor cursor(text.substr(start));
    while (cursor.NextLine() &&
           (cursor.Rest().ends_with('\\') || text.size() - cursor.Unread().size() < kStretchSize)) {
    }
    stretches.push_back(text.substr(0, text.size() - cursor.Unread().size()));
    text.remove_prefix(stretches.back().size());
  }
  return stretches;
}

std::vector<float> InlineColours(std::span<ObjRarities> rarities, std::span<const ObjTally> before) {
  std::vector<float> colours;
  for (size_t i = 0; i < rarities.size(); ++i) {
    if (rarities[i].colours.empty()) continue;
    colours.resize(4 * before.back().positions, -1);
    std::ranges::copy(std::exchange(rarities[i].colours, {}), colours.begin() + 4 * before[i].positions);
  }
  return colours;
}

// ZBrush writes a mask and a colour for each vertex into comments, as MMRRGGBB in hexadecimal.
std::vector<float> Polypaint(std::span<const ObjRarities> rarities, size_t vertex_count) {
  constexpr size_t kDigits = 8;
  std::vector<float> colours;
  for (const ObjRarities& each : rarities) {
    for (std::string_view block : each.polypaint) {
      for (; block.size() >= kDigits; block.remove_prefix(kDigits)) {
        uint32_t bits = 0;
        if (std::from_chars(block.data(), block.data() + kDigits, bits, 16).ptr != block.data() + kDigits) return {};
        for (const int shift : {16, 8, 0}) colours.push_back(static_cast<float>(bits >> shift & 0xFF) / 255);
        colours.push_back(-1);
      }
    }
  }
  if (colours.size() != 4 * vertex_count) return {};
  return colours;
}

std::vector<std::string> Warnings(std::span<const ObjRarities> rarities) {
  std::vector<std::string> warnings;
  const auto unknown = std::ranges::find_if(rarities, [](const ObjRarities& r) { return !r.first_unknown.empty(); });
  if (unknown != rarities.end()) {
    warnings.push_back("The model has statements that Vix does not read; the first is " + unknown->first_unknown + ".");
  }
  const auto uv = std::ranges::find_if(rarities, [](const ObjRarities& r) { return r.first_non_finite_uv > 0; });
  if (uv != rarities.end()) {
    warnings.push_back("Texture coordinates that are not finite were set to 0; the first is at line " +
                       std::to_string(uv->first_non_finite_uv) + ".");
  }
  return warnings;
}

}  // namespace

bool LooksLikeObj(std::string_view text) {
  constexpr int kStatementsTried = 64;
  TextCursor cursor(text);
  for (int tried = 0; tried < kStatementsTried && cursor.NextLine();) {
    using enum ObjKeyword;
    const ObjKeyword keyword = ObjKeywordOf(cursor.Word());
    if (cursor.Rest().find('\0') != std::string_view::npos) return false;
    const bool telling = keyword == kPosition || keyword == kUv || keyword == kNormal || keyword == kLibrary;
    if (telling && !cursor.Rest().empty()) return true;
    if (keyword != kComment) ++tried;
  }
  return false;
}

absl::StatusOr<ObjStatements> ParseObj(std::string_view text) {
  const std::vector<std::string_view> stretches = Stretches(text);
  std::vector<ObjTally> before(stretches.size() + 1);
  ParallelFor(stretches.size(), [&](int i) { before[i + 1] = CountStretch(stretches[i]); }, 1);
  for (size_t i = 1; i < before.size(); ++i) before[i] = before[i - 1] + before[i];
  const ObjTally& total = before.back();
  VIX_RETURN_IF_ERROR(CheckSize(std::max({total.positions, total.uvs, total.normals}), 0));

  ObjStatements file;
  file.positions.resize(total.positions);
  file.uvs.resize(total.uvs);
  file.normals.resize(total.normals);
  file.stretches.resize(stretches.size());
  std::vector<ObjRarities> rarities(stretches.size());
  VIX_RETURN_IF_ERROR(ParsePieces(stretches.size(), [&](int i) -> absl::Status {
    VIX_ASSIGN_OR_RETURN(file.stretches[i], ParseStretch(stretches[i], before[i], file, rarities[i]));
    return absl::OkStatus();
  }));

  file.colours = InlineColours(rarities, before);
  if (file.colours.empty()) file.colours = Polypaint(rarities, file.positions.size());
  file.warnings = Warnings(rarities);
  return file;
}

}  // namespace vix
