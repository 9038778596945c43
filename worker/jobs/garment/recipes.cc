#include "worker/jobs/garment/recipes.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "proto/catalogue.h"
#include "worker/formats/wording.h"
#include "worker/jobs/garment/garment_reader.h"

namespace vix::garment {
namespace {

constexpr int kVersion = 1;
constexpr int kMostGarments = 40;

// A garment of the catalogue by its name, with or without changes, or a whole recipe.
Recipe ReadEntry(const JsonField& entry, const JsonField& for_race, Races& races) {
  const bool whole = entry.IsObject() && !entry["garment"];
  const JsonField name = entry.IsText() ? entry : entry[whole ? "name" : "garment"];
  std::vector<JsonField> overrides = {for_race["garments"][name.Text()]};
  overrides.front().RefuseOtherKeys({"colours", "pieces"});
  if (whole) return ReadGarment(entry, overrides, races);
  if (entry.IsObject()) {
    entry.RefuseOtherKeys({"garment", "colours", "pieces"});
    overrides.insert(overrides.begin(), entry);
  }
  const std::optional<BuiltIn> built_in = FindBuiltIn("garment", name.Text());
  if (!built_in) name.Fail("there is no garment " + Quoted(name.Text()) + ". `vixclient catalogue` lists them");
  const nlohmann::json document = nlohmann::json::parse(built_in->json);
  return ReadGarment(JsonField(document), overrides, races);
}

std::vector<Recipe> GarmentsOf(const JsonField& outfit, const JsonField& for_race, Races& races) {
  for_race.RefuseOtherKeys({"without", "garments"});
  const JsonField entries = outfit["garments"];
  if (entries.Size() < 1 || entries.Size() > kMostGarments) entries.Fail("it should list 1 to 40 garments");
  std::vector<Recipe> recipes;
  std::vector<std::string> names;
  for (const JsonField& entry : entries.Items())
    names.push_back(recipes.emplace_back(ReadEntry(entry, for_race, races)).name);
  for_race["garments"].RefuseOtherKeys(names);
  const std::vector<std::string_view> choices(names.begin(), names.end());
  for (const JsonField& name : for_race["without"].Items()) recipes[name.OneOf(choices)].pieces.clear();
  return recipes;
}

std::vector<Recipe> ReadOutfit(const JsonField& outfit, Races& races) {
  if (outfit["pieces"]) outfit["pieces"].Fail("this is a garment's recipe, so give it with --garment");
  outfit.RefuseOtherKeys({"version", "name", "about", "garments", "races"});
  for (const std::string& race : outfit["races"].Keys()) {
    GarmentsOf(outfit, outfit["races"][race], races);
    races.named.insert(race);
  }
  return GarmentsOf(outfit, outfit["races"][races.chosen], races);
}

absl::Status Read(const char* setting, const v1::File& file, const JobInput& input,
                  absl::FunctionRef<void(const JsonField&)> read) {
  const std::optional<BuiltIn> built_in = FindBuiltIn(setting, file.built_in());
  const InputFile source = built_in ? InputFile{file.built_in(), built_in->json} : input.SettingFile(file.name());
  const absl::Status status = ReadUserJson(source.bytes, kVersion, read);
  return status.ok() ? status : source.Refuse(status);
}

// A garment that is given again, as a changed copy may be, takes the place of the first.
void Add(Recipe recipe, std::vector<Recipe>& recipes, std::vector<std::string>& warnings) {
  const auto same = std::ranges::find(recipes, recipe.name, &Recipe::name);
  if (same == recipes.end()) {
    recipes.push_back(std::move(recipe));
    return;
  }
  warnings.push_back("Two garments are called " + Quoted(recipe.name) + ", and the later one is used.");
  *same = std::move(recipe);
}

}  // namespace

absl::StatusOr<std::vector<Recipe>> ReadRecipes(const v1::GarmentSettings& settings, const JobInput& input,
                                                std::vector<std::string>& warnings) {
  if (settings.garment_size() > kMostGarments)
    return absl::ResourceExhaustedError("A job takes at most 40 of --garment.");
  Races races{.chosen = settings.race()};
  std::vector<Recipe> recipes;
  if (settings.has_outfit()) {
    VIX_RETURN_IF_ERROR(Read("outfit", settings.outfit(), input, [&](const JsonField& root) {
      for (Recipe& recipe : ReadOutfit(root, races)) Add(std::move(recipe), recipes, warnings);
    }));
  }
  for (const v1::File& file : settings.garment()) {
    VIX_RETURN_IF_ERROR(Read("garment", file, input, [&](const JsonField& root) {
      if (root["garments"]) root["garments"].Fail("this is an outfit's recipe, so give it with --outfit");
      Add(ReadGarment(root, {}, races), recipes, warnings);
    }));
  }
  if (settings.has_race() && !races.named.contains(races.chosen)) {
    warnings.push_back("These recipes have no overrides for the race " + Quoted(races.chosen) +
                       (races.named.empty() ? "." : ", only for " + absl::StrJoin(races.named, ", ") + "."));
  }
  std::erase_if(recipes, [](const Recipe& recipe) { return recipe.pieces.empty(); });
  if (recipes.empty())
    return absl::InvalidArgumentError("The recipes leave out every piece, so there is nothing to grow.");
  std::ranges::stable_sort(recipes, {}, &Recipe::layer);
  for (auto inner = recipes.begin(); inner != recipes.end(); ++inner) {
    const auto outer = std::find_if(inner + 1, recipes.end(), [&](const Recipe& other) {
      return other.layer == inner->layer && other.slot == inner->slot;
    });
    if (outer == recipes.end()) continue;
    warnings.push_back(Quoted(inner->name) + " and " + Quoted(outer->name) +
                       " share a slot and a layer, so the second goes over the first.");
  }
  return recipes;
}

}  // namespace vix::garment
