#include "tests/chaos/plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace vix::chaos {
namespace {

constexpr char kRefusal[] = "#! refuse\n";
constexpr int kLargestGroup = 8;

std::string Comments(int64_t size, Dice& dice) {
  std::string text;
  while (text.size() < size) absl::StrAppend(&text, "# ", dice.Below(int64_t{1} << 62), "\n");
  return text;
}

// A few pass 1 MiB, from where blobs travel in several messages and are handed over in place.
std::shared_ptr<const harness::Model> MakeModel(Dice& dice) {
  harness::Model model;
  model.source = dice.Percent(3) ? kRefusal : absl::StrCat("#! sleep ", dice.Below(40), "\n");
  if (dice.Percent(15)) {
    model.source += "mtllib paint.mtl\n";
    model.dependencies["paint.mtl"] = "newmtl paint\n" + Comments(100, dice);
  }
  model.source += Comments(dice.Percent(2) ? dice.Between(1'100'000, 1'500'000) : dice.Between(50, 20'000), dice);
  return std::make_shared<const harness::Model>(std::move(model));
}

// The oracle: what tests/scripted_runner promises, worked out without it.
std::map<std::string, Digest> ArtefactsOf(const harness::Model& model, const std::string& format) {
  if (model.source.starts_with(kRefusal)) return {};
  std::string echo = model.source;
  for (const auto& [name, bytes] : model.dependencies) absl::StrAppend(&echo, name, "=", bytes, "\n");
  if (format == "glb") return {{"vix-result.glb", DigestOf(echo)}};
  return {{"vix-result.obj", DigestOf("mtllib vix-result.mtl\n" + echo)},
          {"vix-result.mtl", DigestOf("newmtl plain\n")}};
}

// An equal of a recent request may share its run, and one of any earlier request may hit the cache.
Recipe NextRecipe(const std::vector<Recipe>& earlier, Dice& dice) {
  const int64_t count = std::ssize(earlier);
  if (count > 0 && dice.Percent(12)) return earlier[count - 1 - dice.Below(std::min<int64_t>(count, kLargestGroup))];
  if (count > 0 && dice.Percent(12)) return earlier[dice.Below(count)];
  Recipe recipe = {.model = count > 0 && dice.Percent(30) ? earlier[dice.Below(count)].model : MakeModel(dice),
                   .quads = static_cast<int>(dice.Between(100, 200'000)),
                   .format = dice.Percent(50) ? "glb" : "obj"};
  recipe.inputs.push_back(DigestOf(recipe.model->source));
  for (const auto& [name, bytes] : recipe.model->dependencies) recipe.inputs.push_back(DigestOf(bytes));
  recipe.artefacts = ArtefactsOf(*recipe.model, recipe.format);
  return recipe;
}

}  // namespace

std::vector<Group> PlanJobs(int count, Dice& dice) {
  std::vector<Group> groups;
  std::vector<Recipe> recipes;
  while (recipes.size() < count) {
    Group& group = groups.emplace_back();
    if (dice.Percent(40)) group.batch_id = absl::StrCat("batch-", groups.size());
    for (int64_t left = dice.Between(1, kLargestGroup); left > 0 && recipes.size() < count; --left) {
      recipes.push_back(NextRecipe(recipes, dice));
      group.jobs.push_back({.name = absl::StrCat("job-", recipes.size()),
                            .recipe = recipes.back(),
                            .priority = static_cast<int>(dice.Between(-1, 1)),
                            .cancel = dice.Percent(8)});
    }
  }
  return groups;
}

}  // namespace vix::chaos
