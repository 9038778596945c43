#include "kernel/uv/pack/climb.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"

namespace vix::packer {
namespace {

constexpr int kLeaders = 30;  // Half of the changes are to so many moves from the start, evenly.
// Shrinking the square makes rows and gaps larger in the result, so at this share the stencils are cut again.
constexpr double kRecutAt = 0.95;
constexpr int kShrinkSteps = 200;  // In the square's side.
// A few figures have only a few recipes: the trials stop at this many for each pair of figures.
constexpr int64_t kTrialsPerPair = 60;

// The early, large figures decide the most.
int PickMove(int count, Random& random) {
  if (random.Below(2) == 0) return random.Below(std::min(count, kLeaders));
  return std::clamp(static_cast<int>(Pow(count + 1, random.Uniform())) - 1, 0, count - 1);
}

void Change(Recipe& recipe, Turning turning, Random& random) {
  const int count = static_cast<int>(recipe.moves.size()), i = PickMove(count, random);
  const double kind = random.Uniform();
  if (kind < 0.1) {
    recipe.lean = Square(random.Uniform());
    recipe.crown = random.Uniform();
    recipe.slant = random.Below(2) == 0 ? 0 : random.Uniform(0, 2);
  } else if (kind < 0.55 && turning != Turning::kFixed) {
    recipe.moves[i].whim = random.Below(4) == 0 ? 0 : static_cast<uint32_t>(random.Next());
  } else {
    std::swap(recipe.moves[i], recipe.moves[std::min(count - 1, i + 1 + random.Below(3 + i / 2))]);
  }
}

}  // namespace

Arrangement Climb(const Puzzle& puzzle, const Grain& grain, Arrangement start, Recipe recipe, uint64_t seed,
                  int64_t most_steps) {
  Random random(seed);
  std::optional<Nester> nester(std::in_place, puzzle, grain, start.scale);
  int rows = grain.rows;
  Nest held = nester->Fill(std::move(recipe), rows, kInfinity);
  const auto count = static_cast<int64_t>(puzzle.figures.size());
  for (int64_t trial = 0; trial < kTrialsPerPair * count * count && nester->steps() < most_steps; ++trial) {
    if (held.left_out == 0) {
      start = std::move(held.arrangement);
      if (rows < kRecutAt * grain.rows) {
        most_steps -= nester->steps();
        nester.emplace(puzzle, grain, start.scale);
        rows = grain.rows;
      }
      rows -= std::max(1, grain.rows / kShrinkSteps);
      held = nester->Fill(held.recipe, rows, kInfinity);
      continue;
    }
    Recipe changed = held.recipe;
    do {
      Change(changed, puzzle.turning, random);
    } while (random.Below(3) == 0);
    Nest nest = nester->Fill(std::move(changed), rows, held.left_out, &held);
    if (nest.left_out <= held.left_out) held = std::move(nest);
  }
  return held.left_out == 0 ? held.arrangement : start;
}

}  // namespace vix::packer
