#include "worker/formats/obj/obj_text.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "kernel/base/parallel.h"

namespace vix {

std::string OneLine(std::string text) {
  std::ranges::replace_if(text, [](char c) { return absl::ascii_iscntrl(c) || c == '\\'; }, '_');
  absl::StripAsciiWhitespace(&text);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '#' && (i + 1 == text.size() || text[i + 1] == ' ')) text[i] = '_';
  }
  return text;
}

std::string DistinctNames::Take(std::string name) {
  name = OneLine(std::move(name));
  if (name.empty()) name = fallback_;
  std::string distinct = name;
  while (!copies_.emplace(distinct, 1).second) distinct = name + "_" + std::to_string(++copies_[name]);
  return distinct;
}

void AppendEach(size_t count, std::string& text, absl::FunctionRef<void(size_t, std::string&)> append) {
  // A round's pieces are joined before the next starts, so the text is never held twice.
  constexpr size_t kPiece = 4096, kRound = 64 * kPiece;
  if (count <= kPiece) {
    for (size_t i = 0; i < count; ++i) append(i, text);
    return;
  }
  std::vector<std::string> pieces(kRound / kPiece);
  for (size_t first = 0; first < count; first += kRound) {
    ParallelChunks(static_cast<int>(std::min(kRound, count - first)), kPiece, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) append(first + i, pieces[begin / kPiece]);
    });
    for (std::string& piece : pieces) {
      text += piece;
      piece.clear();
    }
  }
}

}  // namespace vix
