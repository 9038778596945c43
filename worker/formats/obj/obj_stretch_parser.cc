#include "worker/formats/obj/obj_stretch_parser.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Takes what comes before the next '/', and the '/' too.
std::string_view TakeField(std::string_view& word) {
  const std::string_view field(word.begin(), std::ranges::find(word, '/'));
  word.remove_prefix(std::min(field.size() + 1, word.size()));
  return field;
}

// Takes a field and gives its number, or 0 if it has none.
int64_t TakeIndex(std::string_view& word) {
  constexpr size_t kSafeDigits = 18;
  const size_t most = std::min(word.size(), kSafeDigits);
  int64_t number = 0;
  size_t at = 0;
  for (; at < most && static_cast<unsigned>(word[at] - '0') < 10; ++at) number = 10 * number + (word[at] - '0');
  if (at < word.size() && word[at] != '/') return ParseInteger(TakeField(word)).value_or(0);
  word.remove_prefix(std::min(at + 1, word.size()));
  return number;
}

// An index counts from 1, or back from the latest if it is negative. Gives kNone if it names nothing.
int Resolve(int64_t written, int64_t seen, size_t total) {
  const int64_t index = written < 0 ? seen + written : written - 1;
  return index >= 0 && index < total ? static_cast<int>(index) : kNone;
}

ObjCornerIndices Compact(const std::vector<int>& indices, std::span<const int> vertices) {
  if (std::ranges::all_of(indices, [](int index) { return index == kNone; })) return {};
  if (std::ranges::equal(indices, vertices)) return {.as_vertices = true};
  return {.indices = indices};
}

class StretchParser {
 public:
  StretchParser(std::string_view text, const ObjTally& before, ObjStatements& file, ObjRarities& rarities)
      : cursor_(text, before.lines),
        first_position_(before.positions),
        seen_(before),
        file_(file),
        rarities_(rarities) {}

  absl::StatusOr<ObjStretch> Parse() && {
    while (cursor_.NextLine()) VIX_RETURN_IF_ERROR(ParseStatement(cursor_.Word()));
    stretch_.uvs = Compact(uvs_, stretch_.faces.Corners());
    stretch_.normals = Compact(normals_, stretch_.faces.Corners());
    return std::move(stretch_);
  }

 private:
  enum class NonFinite : uint8_t { kRefuse, kAllow };

  absl::Status ParseStatement(std::string_view word) {
    switch (const ObjKeyword keyword = ObjKeywordOf(word)) {
      case ObjKeyword::kFace:
        return ParseFace();
      case ObjKeyword::kPosition:
        return ParsePosition();
      case ObjKeyword::kUv:
        return ParseUv();
      case ObjKeyword::kNormal:
        return ParseNormal();
      case ObjKeyword::kLine:
        return ParseLine();
      case ObjKeyword::kPoint:
        return ParseVertices("point", stretch_.points);
      case ObjKeyword::kComment:
        if (word == "#MRGB") rarities_.polypaint.push_back(cursor_.Rest());
        return absl::OkStatus();
      case ObjKeyword::kUnknown:
        VIX_RETURN_IF_ERROR(NoteUnknown(word));
        [[fallthrough]];
      case ObjKeyword::kIgnored:
        while (cursor_.Rest().ends_with('\\')) cursor_.NextLine();
        return absl::OkStatus();
      default:
        while (cursor_.Rest() == "\\") cursor_.NextLine();
        stretch_.labels.push_back({keyword, WithoutComment(cursor_.Rest()), stretch_.End()});
        return absl::OkStatus();
    }
  }

  // A word may be some exporter's extension. Anything else is more likely a damaged vertex or face.
  absl::Status NoteUnknown(std::string_view keyword) {
    const bool word = std::ranges::all_of(keyword, [](char c) { return absl::ascii_isalpha(c) || c == '_'; });
    if (!word && keyword != "curv2") return cursor_.Unexpected(keyword, "an OBJ statement");
    if (rarities_.first_unknown.empty()) {
      rarities_.first_unknown = Quoted(keyword) + " at line " + std::to_string(cursor_.LineNumber());
    }
    return absl::OkStatus();
  }

  // The statement's next argument: a comment ends them, and a backslash carries them on to the next line.
  std::string_view Argument() {
    std::string_view word = cursor_.Word();
    while (word.ends_with('\\') && cursor_.AtLineEnd()) {
      cursor_.NextLine();
      word = word.size() > 1 ? word.substr(0, word.size() - 1) : cursor_.Word();
    }
    return word.starts_with('#') ? std::string_view() : word;
  }

  // Fills numbers_ and count_.
  absl::Status ParseNumbers(int least, NonFinite non_finite) {
    for (count_ = 0;; count_ = std::min(count_ + 1, kMostNumbers)) {
      if (cursor_.TakeNumber(numbers_[count_])) continue;
      const std::string_view word = Argument();
      if (word.empty() && count_ >= least) return absl::OkStatus();
      const std::optional<double> number = ParseNumber(word);
      if (!number && (non_finite == NonFinite::kRefuse || !SpellsNonFinite(word))) {
        return cursor_.Unexpected(word, "a finite number");
      }
      numbers_[count_] = number.value_or(kInfinity);
    }
  }

  absl::Status ParsePosition() {
    VIX_RETURN_IF_ERROR(ParseNumbers(3, NonFinite::kRefuse));
    const int64_t vertex = seen_.positions++;
    file_.positions[vertex] = {numbers_[0], numbers_[1], numbers_[2]};
    if (count_ < 6) return absl::OkStatus();
    rarities_.colours.resize(4 * (vertex - first_position_), -1);
    for (int i = 3; i < 7; ++i) {
      rarities_.colours.push_back(i < count_ ? static_cast<float>(std::max(numbers_[i], 0.0)) : -1);
    }
    return absl::OkStatus();
  }

  absl::Status ParseUv() {
    VIX_RETURN_IF_ERROR(ParseNumbers(1, NonFinite::kAllow));
    Vec2 uv{numbers_[0], count_ > 1 ? numbers_[1] : 0};
    if (!InRange(uv.x) || !InRange(uv.y)) {
      uv = {};
      if (rarities_.first_non_finite_uv == 0) rarities_.first_non_finite_uv = cursor_.LineNumber();
    }
    file_.uvs[seen_.uvs++] = {static_cast<float>(uv.x), static_cast<float>(1 - uv.y)};
    return absl::OkStatus();
  }

  absl::Status ParseNormal() {
    VIX_RETURN_IF_ERROR(ParseNumbers(3, NonFinite::kAllow));
    file_.normals[seen_.normals++] = UnitOrZero({numbers_[0], numbers_[1], numbers_[2]});
    return absl::OkStatus();
  }

  absl::Status BadIndex(const std::string& element, std::string_view fields, const std::string& what,
                        size_t total) const {
    const std::string_view word = TakeField(fields);
    if (!ParseInteger(word)) return cursor_.Unexpected(word, "the number of a " + what);
    return FaultAt("line " + std::to_string(cursor_.LineNumber()), "the " + element + " names " + what + " " +
                                                                       std::string(word) + ", and they run from 1 to " +
                                                                       std::to_string(total));
  }

  // Takes a corner's next field. Exporters leave the numbers in when told to leave out what they name, so in a file
  // with none of those any number passes.
  static bool TakeOptional(std::string_view& word, int64_t seen, size_t total, std::vector<int>& indices) {
    std::string_view before = word;
    const int index = Resolve(TakeIndex(word), seen, total);
    if (total == 0) return true;
    indices.push_back(index);
    if (index != kNone) return true;
    word = before;
    const std::string_view field = TakeField(before);
    if (!field.empty() && field != "0") return false;
    word = before;
    return true;
  }

  absl::Status ParseFace() {
    corners_.clear();
    for (std::string_view word = Argument(); !word.empty(); word = Argument()) {
      const std::string_view whole = word;
      if (corners_.emplace_back(Resolve(TakeIndex(word), seen_.positions, file_.positions.size())) == kNone) {
        return BadIndex("face", whole, "vertex", file_.positions.size());
      }
      if (!TakeOptional(word, seen_.uvs, file_.uvs.size(), uvs_)) {
        return BadIndex("face", word, "texture coordinate", file_.uvs.size());
      }
      if (!TakeOptional(word, seen_.normals, file_.normals.size(), normals_)) {
        return BadIndex("face", word, "normal", file_.normals.size());
      }
    }
    if (corners_.size() < 3) return cursor_.Fault("a face has fewer than 3 corners");
    if (corners_.size() > kMaxTriangles + 2) return CheckSize(0, std::ssize(corners_) - 2);
    stretch_.faces.Add(corners_);
    return absl::OkStatus();
  }

  absl::Status ParseVertices(const std::string& element, std::vector<int>& vertices) {
    for (std::string_view word = Argument(); !word.empty(); word = Argument()) {
      const std::string_view whole = word;
      if (vertices.emplace_back(Resolve(TakeIndex(word), seen_.positions, file_.positions.size())) == kNone) {
        return BadIndex(element, whole, "vertex", file_.positions.size());
      }
    }
    return CheckSize(std::ssize(vertices), 0);
  }

  absl::Status ParseLine() {
    corners_.clear();
    VIX_RETURN_IF_ERROR(ParseVertices("line", corners_));
    if (corners_.size() < 2) return cursor_.Fault("a line has fewer than 2 vertices");
    for (size_t i = 1; i < corners_.size(); ++i) {
      stretch_.lines.insert(stretch_.lines.end(), {corners_[i - 1], corners_[i]});
    }
    return absl::OkStatus();
  }

  static constexpr int kMostNumbers = 7;  // A position and a colour with alpha.

  TextCursor cursor_;
  int64_t first_position_;
  ObjTally seen_;
  ObjStatements& file_;
  ObjRarities& rarities_;
  ObjStretch stretch_;
  std::array<double, kMostNumbers + 1> numbers_{};  // The last takes any that are left over.
  int count_ = 0;
  std::vector<int> corners_, uvs_, normals_;
};

}  // namespace

ObjTally CountStretch(std::string_view text) {
  ObjTally tally;
  TextCursor cursor(text);
  while (cursor.NextLine()) {
    const ObjKeyword keyword = ObjKeywordOf(cursor.Word());
    tally.positions += keyword == ObjKeyword::kPosition ? 1 : 0;
    tally.uvs += keyword == ObjKeyword::kUv ? 1 : 0;
    tally.normals += keyword == ObjKeyword::kNormal ? 1 : 0;
  }
  tally.lines = cursor.LineNumber();
  return tally;
}

absl::StatusOr<ObjStretch> ParseStretch(std::string_view text, const ObjTally& before, ObjStatements& file,
                                        ObjRarities& rarities) {
  return StretchParser(text, before, file, rarities).Parse();
}

}  // namespace vix
