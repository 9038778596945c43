#include "worker/formats/obj/obj_statements.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/mesh/mesh.h"
#include "worker/formats/faults.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

constexpr size_t kStretchSize = 1 << 20;

// Cuts the text at line ends, though not at one that a backslash continues.
std::vector<std::string_view> Stretches(std::string_view text) {
  std::vector<std::string_view> stretches;
  while (!text.empty()) {
    size_t end = text.find('\n', kStretchSize);
    const auto continued = [&] {
      const std::string_view before = text.substr(0, end);
      const size_t last = before.find_last_not_of(" \t\r\n");
      return last != std::string_view::npos && before[last] == '\\';
    };
    while (end != std::string_view::npos && continued()) end = text.find('\n', text.find_first_not_of(" \t\r\n", end));
    stretches.push_back(text.substr(0, end == std::string_view::npos ? end : end + 1));
    text.remove_prefix(stretches.back().size());
  }
  return stretches;
}

// How much a stretch holds, or how much comes before it. With these known, stretches can be parsed in any order.
struct Tally {
  int64_t lines = 0, positions = 0, uvs = 0;
  bool coloured = false;

  Tally operator+(const Tally& other) const {
    return {lines + other.lines, positions + other.positions, uvs + other.uvs, coloured || other.coloured};
  }
};

Tally Count(std::string_view stretch) {
  Tally tally;
  TextCursor cursor(stretch);
  while (cursor.NextLine()) {
    const std::string_view keyword = cursor.Word();
    if (keyword == "vt") ++tally.uvs;
    if (keyword != "v") continue;
    ++tally.positions;
    // Six numbers need five gaps. Guessing too often costs only an array that is dropped again.
    const auto is_gap = [](char c) { return c == ' ' || c == '\t' || c == '\\'; };
    tally.coloured =
        tally.coloured || std::ranges::count_if(cursor.Rest(), is_gap) >= 5 || cursor.Rest().ends_with('\\');
  }
  tally.lines = cursor.LineNumber();
  return tally;
}

// What a stretch holds that the scene does not.
struct Omissions {
  int64_t lines_and_points = 0;
  std::string first_unknown;
};

// Writes a stretch's vertices straight to their places in the arrays of the whole file.
class StretchParser {
 public:
  StretchParser(std::string_view stretch, const Tally& before, ObjLines lines, ObjStatements& file, ObjFaces& faces,
                Omissions& omissions)
      : cursor_(stretch, before.lines),
        seen_(before),
        lines_(lines),
        file_(file),
        faces_(faces),
        omissions_(omissions) {}

  absl::Status Parse() {
    while (cursor_.NextLine()) VIX_RETURN_IF_ERROR(ParseStatement(cursor_.Word()));
    return absl::OkStatus();
  }

 private:
  absl::Status ParseStatement(std::string_view keyword) {
    constexpr std::array kIgnored = {"vn", "s", "vp", "mg", "usemap", "maplib", "lod"};
    if (keyword == "f") return ParseFace();
    if (keyword == "v") return ParsePosition();
    if (keyword == "vt") return ParseUv();
    if (keyword == "l" && lines_ == ObjLines::kRead) return ParseLine();
    if (keyword == "o") return Label(ObjLabel::Kind::kObject);
    if (keyword == "g") return Label(ObjLabel::Kind::kGroup);
    if (keyword == "usemtl") return Label(ObjLabel::Kind::kMaterial);
    if (keyword == "mtllib") return Label(ObjLabel::Kind::kLibrary);
    if (keyword.starts_with('#')) return absl::OkStatus();

    if (keyword == "l" || keyword == "p") {
      ++omissions_.lines_and_points;
    } else if (std::ranges::find(kIgnored, keyword) == kIgnored.end()) {
      // A word may be some exporter's extension. Anything else is more likely a damaged vertex or face.
      const bool word = std::ranges::all_of(keyword, [](char c) { return absl::ascii_isalpha(c) || c == '_'; });
      if (!word && keyword != "curv2") return cursor_.Unexpected(keyword, "an OBJ statement");
      if (omissions_.first_unknown.empty()) {
        omissions_.first_unknown = Quoted(keyword) + " at line " + std::to_string(cursor_.LineNumber());
      }
    }
    while (cursor_.Rest().ends_with('\\')) cursor_.NextLine();
    return absl::OkStatus();
  }

  // The statement's next argument: a comment ends them, and a backslash carries them on to the next line.
  std::string_view Argument() {
    std::string_view word = cursor_.Word();
    while (word.ends_with('\\') && cursor_.Rest().empty()) {
      cursor_.NextLine();
      word = word.size() > 1 ? word.substr(0, word.size() - 1) : cursor_.Word();
    }
    return word.starts_with('#') ? std::string_view() : word;
  }

  // Fills numbers_, and gives the count.
  absl::StatusOr<int> ParseNumbers(int least) {
    for (int count = 0;; ++count) {
      const std::string_view word = Argument();
      if (word.empty() && count >= least) return count;
      const std::optional<double> number = ParseNumber(word);
      if (!number) return cursor_.Unexpected(word, "a finite number");
      if (count < numbers_.size()) numbers_[count] = *number;
    }
  }

  absl::Status ParsePosition() {
    VIX_ASSIGN_OR_RETURN(const int count, ParseNumbers(3));
    const int64_t vertex = seen_.positions++;
    file_.positions[vertex] = {numbers_[0], numbers_[1], numbers_[2]};
    if (count < 6 || file_.colours.empty()) return absl::OkStatus();
    for (int channel = 0; channel < 3; ++channel) {
      file_.colours[3 * vertex + channel] = static_cast<float>(std::max(numbers_[3 + channel], 0.0));
    }
    return absl::OkStatus();
  }

  absl::Status ParseUv() {
    VIX_ASSIGN_OR_RETURN(const int count, ParseNumbers(1));
    file_.uvs[seen_.uvs++] = {numbers_[0], count > 1 ? numbers_[1] : 0};
    return absl::OkStatus();
  }

  // An index counts from 1, or back from the latest if it is negative. Gives kNone if it names nothing.
  static int Resolve(std::string_view word, int64_t seen, size_t total) {
    const int64_t written = ParseInteger(word).value_or(0), index = written < 0 ? seen + written : written - 1;
    return index >= 0 && index < total ? static_cast<int>(index) : kNone;
  }

  absl::Status BadIndex(const std::string& element, std::string_view word, const std::string& what,
                        size_t total) const {
    if (!ParseInteger(word)) return cursor_.Unexpected(word, "the number of a " + what);
    return FaultAt("line " + std::to_string(cursor_.LineNumber()), "the " + element + " names " + what + " " +
                                                                       std::string(word) + ", and they run from 1 to " +
                                                                       std::to_string(total));
  }

  absl::Status ParseFace() {
    corners_.clear();
    for (std::string_view word = Argument(); !word.empty(); word = Argument()) {
      const auto before_slash = [](std::string_view text) {
        return std::string_view(text.begin(), std::ranges::find(text, '/'));
      };
      const std::string_view position = before_slash(word);
      if (corners_.emplace_back(Resolve(position, seen_.positions, file_.positions.size())) == kNone) {
        return BadIndex("face", position, "vertex", file_.positions.size());
      }
      if (file_.uvs.empty()) continue;
      const std::string_view uv = before_slash(word.substr(std::min(position.size() + 1, word.size())));
      const bool absent = uv.empty() || uv == "0";
      if (faces_.uv_of_corner.emplace_back(Resolve(uv, seen_.uvs, file_.uvs.size())) == kNone && !absent) {
        return BadIndex("face", uv, "texture coordinate", file_.uvs.size());
      }
    }
    if (corners_.size() < 3) return cursor_.Fault("a face has fewer than 3 corners");
    faces_.polygons.Add(corners_);
    return absl::OkStatus();
  }

  absl::Status ParseLine() {
    corners_.clear();
    for (std::string_view word = Argument(); !word.empty(); word = Argument()) {
      const std::string_view position = word.substr(0, word.find('/'));
      if (corners_.emplace_back(Resolve(position, seen_.positions, file_.positions.size())) == kNone) {
        return BadIndex("line", position, "vertex", file_.positions.size());
      }
    }
    if (corners_.size() < 2) return cursor_.Fault("a line has fewer than 2 vertices");
    for (size_t i = 1; i < corners_.size(); ++i) faces_.segments.push_back({corners_[i - 1], corners_[i]});
    return absl::OkStatus();
  }

  absl::Status Label(ObjLabel::Kind kind) {
    faces_.labels.push_back({kind, cursor_.Rest(), faces_.polygons.Count()});
    return absl::OkStatus();
  }

  TextCursor cursor_;
  Tally seen_;
  ObjLines lines_;
  ObjStatements& file_;
  ObjFaces& faces_;
  Omissions& omissions_;
  std::array<double, 6> numbers_{};
  std::vector<int> corners_;
};

std::vector<std::string> Warnings(const std::vector<Omissions>& omissions) {
  Omissions all;
  for (const Omissions& each : omissions) {
    all.lines_and_points += each.lines_and_points;
    if (all.first_unknown.empty()) all.first_unknown = each.first_unknown;
  }
  std::vector<std::string> warnings;
  if (all.lines_and_points > 0) warnings.emplace_back(kLinesLeftOut);
  if (!all.first_unknown.empty()) {
    warnings.push_back("The model has statements that Vix does not read; the first is " + all.first_unknown + ".");
  }
  return warnings;
}

}  // namespace

bool LooksLikeObj(std::string_view text) {
  constexpr int kStatementsTried = 64;
  TextCursor cursor(text);
  for (int tried = 0; tried < kStatementsTried && cursor.NextLine();) {
    const std::string_view keyword = cursor.Word();
    if (cursor.Rest().find('\0') != std::string_view::npos) return false;
    const bool telling = keyword == "v" || keyword == "vt" || keyword == "vn" || keyword == "mtllib";
    if (telling && !cursor.Rest().empty()) return true;
    if (!keyword.starts_with('#')) ++tried;
  }
  return false;
}

absl::StatusOr<ObjStatements> ParseObj(std::string_view text, ObjLines lines) {
  const std::vector<std::string_view> stretches = Stretches(WithoutByteOrderMark(text));
  std::vector<Tally> before(stretches.size() + 1);
  ParallelFor(stretches.size(), [&](int i) { before[i + 1] = Count(stretches[i]); }, 1);
  for (size_t i = 1; i < before.size(); ++i) before[i] = before[i - 1] + before[i];
  const Tally& total = before.back();
  VIX_RETURN_IF_ERROR(CheckSize(std::max(total.positions, total.uvs), 0));

  ObjStatements file{.positions = std::vector<Vec3>(total.positions),
                     .colours = std::vector<float>(total.coloured ? 3 * total.positions : 0, -1),
                     .uvs = std::vector<Vec2>(total.uvs),
                     .stretches = std::vector<ObjFaces>(stretches.size())};
  std::vector<absl::Status> outcomes(stretches.size());
  std::vector<Omissions> omissions(stretches.size());
  ParallelFor(
      stretches.size(),
      [&](int i) {
        outcomes[i] = StretchParser(stretches[i], before[i], lines, file, file.stretches[i], omissions[i]).Parse();
      },
      1);
  for (const absl::Status& outcome : outcomes) VIX_RETURN_IF_ERROR(outcome);

  if (std::ranges::all_of(file.colours, [](float value) { return value < 0; })) file.colours = {};
  file.warnings = Warnings(omissions);
  return file;
}

}  // namespace vix
