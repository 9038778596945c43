#include "worker/jobs/garment/garment_reader.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/garment/shapes/contradictions.h"
#include "kernel/scene/srgb.h"
#include "worker/formats/wording.h"

namespace vix::garment {
namespace {

using Palette = std::map<std::string, Vec3, std::less<>>;

constexpr int kMostPieces = 32;
constexpr std::array<std::string_view, 4> kStuffWords = {"fabric", "leather", "metal", "ceramic"};

// It becomes a file's name.
std::string PlainName(const JsonField& field) {
  const std::string_view name = field.Text();
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, plain))
    field.Fail("it should be 1 to 64 letters, digits, dashes and underscores");
  return std::string(name);
}

double NumberWithin(const JsonField& field, double least, double most) {
  if (field.Number() < least || field.Number() > most)
    field.Fail(absl::StrFormat("it should be %g to %g, not %g", least, most, field.Number()));
  return field.Number();
}

Vec3 ColourOf(const JsonField& field, const Palette& palette) {
  const std::string_view text = field.Text();
  if (const auto named = palette.find(text); named != palette.end()) return named->second;
  if (text.size() != 7 || text[0] != '#' || !std::ranges::all_of(text.substr(1), absl::ascii_isxdigit)) {
    const auto add = [](std::string* out, const auto& entry) { *out += entry.first; };
    field.Fail("it should be #rrggbb" + (palette.empty() ? "" : " or one of " + absl::StrJoin(palette, ", ", add)) +
               ", not " + Quoted(text));
  }
  Vec3 colour;
  for (const int channel : {0, 1, 2}) {
    int byte = 0;
    std::from_chars(&text[1 + 2 * channel], &text[1 + 2 * channel] + 2, byte, 16);
    colour[channel] = LinearFromSrgb(byte / 255.0);
  }
  return colour;
}

Palette PaletteOf(const JsonField& garment, std::span<const JsonField> overrides) {
  Palette palette;
  for (const std::string& name : garment["colours"].Keys()) palette[name] = ColourOf(garment["colours"][name], {});
  std::vector<std::string> names = garment["colours"].Keys();
  for (const JsonField& override : overrides) {
    override["colours"].RefuseOtherKeys(names);
    for (const std::string& name : override["colours"].Keys()) palette[name] = ColourOf(override["colours"][name], {});
  }
  return palette;
}

Value ValueOf(const JsonField& field, const Parameter& parameter, const Palette& palette) {
  if (!field) return parameter.fallback;
  if (std::holds_alternative<double>(parameter.fallback)) return NumberWithin(field, parameter.least, parameter.most);
  if (std::holds_alternative<bool>(parameter.fallback)) return field.Flag();
  if (std::holds_alternative<Vec3>(parameter.fallback)) return ColourOf(field, palette);
  return std::string(parameter.choices[field.OneOf(parameter.choices)]);
}

// `sources` are the piece and then its overrides: the last that has a key decides it.
std::optional<Piece> PieceOf(std::span<const JsonField> sources, const Palette& palette) {
  const auto get = [&](std::string_view key) {
    const auto last =
        std::find_if(sources.rbegin(), sources.rend(), [&](const JsonField& source) { return bool{source[key]}; });
    return (last == sources.rend() ? sources.front() : *last)[key];
  };
  std::vector<std::string_view> shapes;
  for (const Shape& shape : AllShapes()) shapes.push_back(shape.name);
  Piece piece{.shape = &AllShapes()[sources.front()["shape"].OneOf(shapes)]};
  std::vector<std::string> keys = {"material", "colour", "thickness_mm", "roughness", "omit"};
  for (const Parameter& parameter : piece.shape->parameters) {
    keys.emplace_back(parameter.name);
    piece.values[keys.back()] = ValueOf(get(parameter.name), parameter, palette);
  }
  for (const JsonField& override : sources.subspan(1)) override.RefuseOtherKeys(keys);
  keys.insert(keys.begin(), {"name", "shape"});
  sources.front().RefuseOtherKeys(keys);

  const Stuff stuff = get("material") ? static_cast<Stuff>(get("material").OneOf(kStuffWords)) : piece.shape->stuff;
  const auto main = palette.find("main");
  piece.look = Look::Of(stuff, get("colour")           ? ColourOf(get("colour"), palette)
                               : main == palette.end() ? Look().colour
                                                       : main->second);
  if (get("thickness_mm")) piece.look.thickness = NumberWithin(get("thickness_mm"), 1, 40) / 1000;
  if (get("roughness")) piece.look.roughness = NumberWithin(get("roughness"), 0, 1);
  if (get("omit").Flag()) return std::nullopt;
  if (const std::optional<Contradiction> found = ContradictionIn(piece))
    get(get(found->parameter) ? found->parameter : found->other).Fail(found->fault);
  return piece;
}

std::vector<Piece> PiecesOf(const JsonField& garment, std::span<const JsonField> overrides) {
  const Palette palette = PaletteOf(garment, overrides);
  if (garment["pieces"].Size() < 1 || garment["pieces"].Size() > kMostPieces)
    garment["pieces"].Fail("it should list 1 to 32 pieces");
  std::vector<Piece> pieces;
  std::vector<std::string> names;
  for (const JsonField& entry : garment["pieces"].Items()) {
    std::vector<JsonField> sources = {entry};
    if (entry["name"]) {
      if (std::ranges::count(names, entry["name"].Text()) > 0) entry["name"].Fail("another piece has that name");
      names.push_back(PlainName(entry["name"]));
      for (const JsonField& override : overrides) sources.push_back(override["pieces"][names.back()]);
    }
    if (std::optional<Piece> piece = PieceOf(sources, palette)) pieces.push_back(*std::move(piece));
  }
  for (const JsonField& override : overrides) override["pieces"].RefuseOtherKeys(names);
  return pieces;
}

}  // namespace

Recipe ReadGarment(const JsonField& garment, std::span<const JsonField> overrides, Races& races) {
  garment.RefuseOtherKeys({"version", "name", "about", "slot", "layer", "colours", "pieces", "races"});
  garment["about"].Text();  // It is for people, and only its type is checked.
  Recipe recipe{.name = PlainName(garment["name"]), .slot = PlainName(garment["slot"])};
  if (garment["layer"].Count() > 1000) garment["layer"].Fail("it should be 0 to 1000");
  recipe.layer = static_cast<int>(garment["layer"].Count());
  // A fault in the overrides for any race is told now, and not when that race is first dressed.
  for (const std::string& race : garment["races"].Keys()) {
    garment["races"][race].RefuseOtherKeys({"colours", "pieces"});
    PiecesOf(garment, std::array{garment["races"][race]});
    races.named.insert(race);
  }
  std::vector<JsonField> all = {garment["races"][races.chosen]};
  all.insert(all.end(), overrides.begin(), overrides.end());
  recipe.pieces = PiecesOf(garment, all);
  return recipe;
}

}  // namespace vix::garment
