#include "worker/formats/obj/mtl_statements.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "worker/formats/reference_name.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/text_encoding.h"

namespace vix {
namespace {

std::string Spelling(std::string_view keyword) {
  constexpr std::array kKnown = {"Ka",     "Kd",    "Ks",     "Ke",     "Ns",       "Ni",     "d",      "Tr",
                                 "Tf",     "Pr",    "Pm",     "illum",  "map_Ka",   "map_Kd", "map_Ks", "map_Ke",
                                 "map_Ns", "map_d", "map_Pr", "map_Pm", "map_Bump", "norm"};
  constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, const char*>>({{"bump", "map_Bump"},
                                                                                      {"map_Kn", "norm"},
                                                                                      {"map_norm", "norm"},
                                                                                      {"map_normal", "norm"},
                                                                                      {"map_opacity", "map_d"},
                                                                                      {"map_emissive", "map_Ke"}});
  for (const char* known : kKnown) {
    if (IsKeyword(keyword, known)) return known;
  }
  for (const auto& [synonym, known] : kSynonyms) {
    if (IsKeyword(keyword, synonym)) return known;
  }
  return std::string(keyword);
}

// Takes up to `most` numbers, but never the last word: a file may be named "1".
std::vector<double> TakeNumbers(TextCursor& cursor, int most) {
  std::vector<double> numbers;
  double number = 0;
  for (TextCursor ahead = cursor; numbers.size() < most && ahead.TakeNumber(number) && !ahead.AtLineEnd();
       cursor = ahead) {
    numbers.push_back(number);
  }
  return numbers;
}

Vec2 TakePair(TextCursor& cursor, double fallback) {
  std::vector<double> numbers = TakeNumbers(cursor, 3);
  numbers.resize(2, fallback);
  return {numbers[0], numbers[1]};
}

enum class Option : uint8_t { kNone, kHeld, kOther };

// kNone if the next word is no option, and so starts the file's name.
Option TakeOption(TextCursor& cursor, MtlMap& map) {
  constexpr std::array kOfOneWord = {"-blendu", "-blendv", "-cc", "-type", "-boost", "-texres", "-colorspace"};
  const std::string_view option = cursor.Word();
  if (option == "-s") {
    map.scale = TakePair(cursor, 1);
  } else if (option == "-o") {
    map.offset = TakePair(cursor, 0);
  } else if (option == "-bm") {
    for (const double strength : TakeNumbers(cursor, 1)) map.bump_strength = strength;
  } else if (option == "-clamp") {
    map.clamped = IsKeyword(cursor.Word(), "on");
  } else if (option == "-imfchan") {
    for (const char letter : cursor.Word().substr(0, 1)) map.channel = absl::ascii_tolower(letter);
  } else if (option == "-t" || option == "-mm") {
    TakeNumbers(cursor, option == "-t" ? 3 : 2);
    return Option::kOther;
  } else if (std::ranges::find(kOfOneWord, option) != kOfOneWord.end()) {
    cursor.Word();
    return Option::kOther;
  } else {
    return Option::kNone;
  }
  return Option::kHeld;
}

// Takes options for as long as there are any, and gives what is left.
std::string_view TakeOptions(std::string_view text, MtlMap& map) {
  const auto append = [](std::string_view words, std::string& to) { to.append(to.empty() ? "" : " ").append(words); };
  TextCursor cursor(text);
  cursor.NextLine();
  while (true) {
    const std::string_view before = cursor.Rest();
    const Option option = TakeOption(cursor, map);
    if (option == Option::kNone) return before;
    const std::string_view words = WithoutComment(before.substr(0, before.size() - cursor.Rest().size()));
    append(words, map.options);
    if (option == Option::kOther) append(words, map.other_options);
  }
}

MtlMap ParseMap(std::string_view text, std::string_view library) {
  MtlMap map;
  std::string_view file = TakeOptions(text, map);
  // Some exporters put options after the name.
  if (const size_t dash = file.find(" -", file.find('.')); dash != std::string_view::npos) {
    if (MtlMap with_more = map; TakeOptions(std::string(file.substr(dash)) + " name", with_more) == "name") {
      map = std::move(with_more);
      file = WithoutComment(file.substr(0, dash));
    }
  }
  map.file = ReferenceName(file, library);
  map.options = NameInUtf8(map.options);
  map.other_options = NameInUtf8(map.other_options);
  return map;
}

// The rest of the statement, over any lines that " \" continues. A folder's name may end in a backslash alone.
std::string Arguments(TextCursor& cursor) {
  std::string text;
  for (std::string_view rest = cursor.Rest(); rest == "\\" || rest.ends_with(" \\"); rest = cursor.Rest()) {
    text += rest.substr(0, rest.size() - 1);
    cursor.NextLine();
  }
  return std::string(WithoutComment(text += cursor.Rest()));
}

}  // namespace

bool IsMtlMap(std::string_view keyword) {
  constexpr std::array kOthers = {"bump", "norm", "disp", "decal", "refl"};
  return IsKeyword(keyword.substr(0, 4), "map_")
             ? !IsKeyword(keyword, "map_aat")
             : std::ranges::any_of(kOthers, [&](const char* other) { return IsKeyword(keyword, other); });
}

void ParseMtl(const std::string& name, std::string_view bytes, MtlMaterials& materials) {
  const DecodedText text(bytes);
  MtlMaterial* material = nullptr;
  for (TextCursor cursor(text.View()); cursor.NextLine();) {
    const std::string_view keyword = cursor.Word();
    if (!std::ranges::all_of(keyword, [](char c) { return absl::ascii_isalnum(c) || c == '_'; })) continue;
    const int64_t line = cursor.LineNumber();
    const std::string arguments = Arguments(cursor);
    if (IsKeyword(keyword, "newmtl")) {
      const auto [entry, added] = materials.try_emplace(NameInUtf8(arguments), MtlMaterial{.library = name});
      material = added ? &entry->second : nullptr;
    } else if (material != nullptr && !IsMtlMap(keyword)) {
      material->values[Spelling(keyword)] = {NameInUtf8(arguments), line};
    } else if (material != nullptr) {
      MtlMap map = ParseMap(arguments, name);
      // Blender writes "." for an image that was never saved.
      if (!map.file.empty() && map.file != "." && !map.file.ends_with('/'))
        material->maps[Spelling(keyword)] = std::move(map);
    }
  }
}

}  // namespace vix
