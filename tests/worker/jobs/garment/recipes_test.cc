#include "worker/jobs/garment/recipes.h"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "kernel/scene/srgb.h"
#include "proto/catalogue.h"
#include "tests/support/khronos_validator.h"
#include "tests/worker/jobs/running.h"

namespace vix::garment {
namespace {

using Json = nlohmann::json;
using absl::StatusCode;
using testing::Contains;
using testing::HasSubstr;

constexpr char kCuffs[] = R"({"name": "cuffs", "slot": "forearms", "layer": 3, "colours": {"main": "#ff0000"},
  "pieces": [{"name": "cuff", "shape": "band", "on": "arms", "from": 1.5}, {"name": "rim", "shape": "band"}],
  "races": {"orc": {"colours": {"main": "#00FF00"}, "pieces": {"cuff": {"from": 1.25}, "rim": {"omit": true}}}}})";

struct Reading {
  absl::StatusOr<std::vector<Recipe>> recipes;
  std::vector<std::string> warnings;
};

Reading Read(const Json& given, const std::string& file = "") {
  v1::GarmentSettings settings;
  EXPECT_THAT(SettingsFromJson(given, settings), IsOk());
  Reading reading;
  reading.recipes = ReadRecipes(settings, {.setting_files = {{"my.json", file}}}, reading.warnings);
  return reading;
}

TEST(Recipes, ARaceOverridesColoursAndPieces) {
  const Recipe plain = Read({{"garment", "my.json"}}, kCuffs).recipes.value().at(0);
  EXPECT_EQ(plain.pieces.size(), 2);
  EXPECT_EQ(plain.pieces[0].Number("from"), 1.5);
  EXPECT_NEAR(plain.pieces[0].look.colour.x, 1, 1e-9);

  const Recipe orc = Read({{"garment", "my.json"}, {"race", "orc"}}, kCuffs).recipes.value().at(0);
  ASSERT_EQ(orc.pieces.size(), 1);
  EXPECT_EQ(orc.pieces[0].Number("from"), 1.25);
  EXPECT_NEAR(orc.pieces[0].look.colour.y, 1, 1e-9);
  EXPECT_THAT(Read({{"garment", "my.json"}, {"race", "Orc"}}, kCuffs).warnings, Contains(HasSubstr("only for orc")));
}

TEST(Recipes, AnOutfitIsSortedByLayerAndMayChangeOrDropItsGarments) {
  const std::string outfit =
      absl::StrFormat(R"({"garments": [{"garment": "bracers", "colours": {"main": "#0000ff"}}, %s],
    "races": {"elf": {"without": ["cuffs"]}}})",
                      kCuffs);
  const std::vector<Recipe> both = Read({{"outfit", "my.json"}}, outfit).recipes.value();
  ASSERT_EQ(both.size(), 2);
  EXPECT_EQ(both[0].name, "cuffs");
  EXPECT_NEAR(both[1].pieces[0].look.colour.z, 1, 1e-9);
  EXPECT_EQ(Read({{"outfit", "my.json"}, {"race", "elf"}}, outfit).recipes->size(), 1);
}

TEST(Recipes, AFaultIsNamedByItsField) {
  for (const auto& [from, to, words] :
       {std::array{"\"cuffs\"", "\"../cuffs\"", "at name:"},
        {"\"from\": 1.5", "\"from\": 15", "pieces[0].from: it should be"},
        {"\"from\": 1.5", "\"form\": 1.5", "pieces[0]: the key 'form'"},
        {"\"from\": 1.5", "\"from\": 1.5, \"to\": 1.51", "should be at least 0.05 less"},
        {"\"arms\"", "\"wings\"", "pieces[0].on: it should be one of"},
        {"\"shape\": \"band\"}", "\"shape\": \"bnad\"}", "pieces[1].shape"},
        {"#ff0000", "red", "colours.main: it should be #rrggbb"},
        {"\"layer\": 3,", "", "layer"},
        {"1.25", "\"far\"", "races.orc.pieces.cuff.from"},
        {"\"rim\": {", "\"hem\": {", "races.orc.pieces: the key 'hem'"}}) {
    EXPECT_THAT(Read({{"garment", "my.json"}}, absl::StrReplaceAll(kCuffs, {{from, to}})).recipes,
                Fails(StatusCode::kInvalidArgument, words));
  }
  EXPECT_THAT(Read({{"outfit", "my.json"}}, kCuffs).recipes, Fails(StatusCode::kInvalidArgument, "--garment"));
  EXPECT_THAT(Read({{"outfit", "my.json"}}, R"({"garments": ["toga"]})").recipes,
              Fails(StatusCode::kInvalidArgument, "garments[0]"));
  v1::GarmentSettings settings;
  EXPECT_THAT(SettingsFromJson({{"garment", "toga"}}, settings), Fails(StatusCode::kInvalidArgument, "bracers"));
}

TEST(Catalogue, ReadsWithoutWarningsAndListsOutfitsFromTheInside) {
  for (const BuiltIn& entry : Catalogue()) {
    const Reading reading = Read({{std::string(entry.setting), entry.name}});
    ASSERT_THAT(reading.recipes, IsOk()) << entry.name;
    EXPECT_THAT(reading.warnings, testing::IsEmpty()) << entry.name;
    const Json recipe = Json::parse(entry.json);
    EXPECT_EQ(recipe.at("name"), entry.name);
    EXPECT_NE(recipe.at("about"), "");
    for (size_t i = 0; entry.setting == "outfit" && i < reading.recipes->size(); ++i) {
      const Json& listed = recipe["garments"][i];
      EXPECT_EQ(listed.is_string() ? listed : listed.at("garment"), (*reading.recipes)[i].name) << entry.name;
    }
  }
}

std::string RowFor(const Parameter& parameter) {
  std::string allowed = "a colour", fallback;
  if (const auto* number = std::get_if<double>(&parameter.fallback)) {
    allowed = absl::StrFormat("%g to %g", parameter.least, parameter.most);
    fallback = absl::StrFormat("%g", *number);
  } else if (const auto* flag = std::get_if<bool>(&parameter.fallback)) {
    allowed = "true, false";
    fallback = *flag ? "true" : "false";
  } else if (const auto* word = std::get_if<std::string>(&parameter.fallback)) {
    allowed = absl::StrJoin(parameter.choices, ", ", [](std::string* out, std::string_view choice) { *out += choice; });
    fallback = *word;
  } else {
    const Vec3 colour = std::get<Vec3>(parameter.fallback);
    fallback = "#";
    for (const int channel : {0, 1, 2})
      fallback += absl::StrFormat("%02x", std::lround(255 * SrgbFromLinear(colour[channel])));
  }
  return absl::StrFormat("| `%s` | %s | %s | %s |\n", std::string(parameter.name), fallback, allowed,
                         std::string(parameter.help));
}

// With VIX_WRITE_DOCS=1 it writes the page.
TEST(Shapes, AreAsTheirPageSays) {
  constexpr std::array kStuffs = {"fabric", "leather", "metal", "ceramic"};
  std::string page =
      "# Shapes\n\nWhat a [recipe's](recipes.md) pieces can be. This page is [generated](development.md#commands).\n";
  for (const Shape& shape : AllShapes()) {
    page += absl::StrFormat("\n## %s\n\n%s. Its material is %s by default.\n\n", std::string(shape.name),
                            std::string(shape.help), kStuffs[static_cast<int>(shape.stuff)]);
    page += "| Parameter | Default | Allowed | Meaning |\n| --- | --- | --- | --- |\n";
    for (const Parameter& parameter : shape.parameters) page += RowFor(parameter);
  }
  const std::filesystem::path path = SourceRoot() / "docs/shapes.md";
  if (secure_getenv("VIX_WRITE_DOCS") != nullptr) std::ofstream(path) << page;
  std::stringstream written;
  written << std::ifstream(path).rdbuf();
  EXPECT_EQ(written.str(), page);
}

}  // namespace
}  // namespace vix::garment
