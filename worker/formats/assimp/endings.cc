#include "worker/formats/assimp/endings.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/str_cat.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Moves on, if this line has no more words, to the next that is no comment.
bool SkipToData(TextCursor& cursor) {
  while (cursor.AtLineEnd() || cursor.Rest().starts_with('#') || cursor.Rest().starts_with("//")) {
    if (!cursor.NextLine()) return false;
  }
  return true;
}

std::string_view NextWord(TextCursor& cursor) { return SkipToData(cursor) ? cursor.Word() : ""; }

// Each vertex and each face has a line. assimp allocates whatever the header claims.
absl::Status CheckOff(TextCursor cursor, bool states_dimension) {
  if (states_dimension) NextWord(cursor);
  const int64_t vertices = ParseInteger(NextWord(cursor)).value_or(0);
  const int64_t faces = ParseInteger(NextWord(cursor)).value_or(0);
  int64_t lines = 0;
  while (cursor.NextLine() && SkipToData(cursor)) ++lines;
  if (lines >= std::max<int64_t>(vertices, 0) && lines - std::max<int64_t>(vertices, 0) >= faces)
    return absl::OkStatus();
  return Truncated(absl::StrCat("its header promises ", Counted(vertices, "vertex", "vertices"), " and ",
                                Counted(faces, "face", "faces"), ", and it ends at line ", cursor.LineNumber()));
}

// The first of the `closers` is the one that the format asks for.
absl::Status CheckLastLine(TextCursor cursor, std::initializer_list<std::string_view> closers) {
  std::string_view last;
  while (cursor.NextLine() && SkipToData(cursor)) last = cursor.Word();
  if (std::ranges::any_of(closers, [&](std::string_view closer) { return IsKeyword(last, closer); })) {
    return absl::OkStatus();
  }
  return Truncated(absl::StrCat("it ends at line ", cursor.LineNumber(), " without ", Quoted(*closers.begin())));
}

}  // namespace

absl::Status CheckEnding(std::string_view text) {
  TextCursor cursor(WithoutByteOrderMark(text));
  std::string_view first = NextWord(cursor);
  if (first.ends_with("OFF")) return CheckOff(cursor, first.ends_with("nOFF"));
  if (first.starts_with("ISO-10303-21") && text.rfind("END-ISO-10303-21") == std::string_view::npos) {
    return Truncated("it ends without 'END-ISO-10303-21'");
  }
  if (first == "version" && NextWord(cursor) == "1" && NextWord(cursor) == "nodes")
    return CheckLastLine(cursor, {"end"});
  while (first == "999" && cursor.NextLine() && cursor.NextLine()) first = cursor.Word();  // DXF's comments.
  if (first == "0" && NextWord(cursor) == "SECTION") return CheckLastLine(cursor, {"EOF", "ENDSEC"});
  return absl::OkStatus();
}

}  // namespace vix
