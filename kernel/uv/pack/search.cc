#include "kernel/uv/pack/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/uv/pack/climb.h"
#include "kernel/uv/pack/grain.h"
#include "kernel/uv/pack/nester.h"
#include "kernel/uv/pack/tighten.h"

namespace vix::packer {
namespace {

// A step is about one test of a run or a contact: some ten nanoseconds.
constexpr int64_t kNestSteps = 28'000'000;  // What bracketing leaves of them is for climbing.
constexpr int64_t kSiftSteps = 10'000'000;
constexpr int64_t kTightenSteps = 15'000'000;
constexpr int kIterations = 60;

constexpr double kPointSize = 1e-100;  // The square of a scale that would make this visible overflows.
constexpr int kBracketRounds = 3;
constexpr double kLeastGain = 1.002;  // In scale, that is worth another round.
constexpr int kLeastRefillRows = 512;
// At the end, rims are true to a fifth of a texel in 2,048, and skins are a fifth of that.
constexpr double kLastTolerance = 1e-4;
constexpr double kLastSkin = 2e-5;

// Searches that begin differently. They run in pairs, whatever the number of threads.
struct Temper {
  double slant;   // Rectangles pack best upright, and ragged figures at any turn.
  double lifted;  // The share of the tile that sifting lifts out at first.
};
constexpr std::array<Temper, 4> kTempers = {{{.slant = 0, .lifted = 0.12},
                                             {.slant = 2, .lifted = 0.06},
                                             {.slant = 0, .lifted = 0.09},
                                             {.slant = 2, .lifted = 0.18}}};

struct Trial {
  Nest nest;
  int64_t steps = 0;
};

Trial TryPlainly(const Puzzle& puzzle, const Grain& grain, double scale) {
  Nester nester(puzzle, grain, scale);
  Trial trial{.nest = nester.Fill(PlainRecipe(puzzle), grain.rows, 0)};
  trial.nest.choices = {};  // They point into the nester.
  trial.steps = nester.steps();
  return trial;
}

// Narrows down the largest scale at which the plain recipe fits, two trials at a time. Gives the steps of one trial.
absl::StatusOr<int64_t> Bracket(const Puzzle& puzzle, const Grain& grain, Arrangement& best, Progress& progress) {
  double high = ScaleCeiling(puzzle);
  int64_t steps = 0;
  for (int round = 0; round < kBracketRounds && high > kLeastGain * best.scale; ++round) {
    VIX_RETURN_IF_ERROR(progress.Begin("pack", 0));
    // Nesting seldom covers less than half of the tile.
    const double low = round == 0 ? std::max(best.scale, 0.7 * high) : best.scale;
    std::array<Trial, 2> trials;
    ParallelFor(2, [&](int i) { trials[i] = TryPlainly(puzzle, grain, std::lerp(low, high, (i + 1) / 3.0)); }, 1);
    steps = std::max({steps, trials[0].steps, trials[1].steps});
    const int fitted = trials[1].nest.left_out == 0 ? 1 : trials[0].nest.left_out == 0 ? 0 : -1;
    if (fitted < 1) high = trials[fitted + 1].nest.arrangement.scale;
    if (fitted >= 0) best = std::move(trials[fitted].nest.arrangement);
  }
  return steps;
}

Tightening CoarseTightening(const Grain& grain) {
  return {.first_skin = 1.0 / grain.rows,
          .last_skin = 0.1 / grain.rows,
          .iterations = kIterations,
          .most_steps = kTightenSteps};
}

// Leaves out the last figures, which together need up to `share` of the tile.
Arrangement WithoutSmallest(const Puzzle& puzzle, Arrangement arrangement, double share) {
  while (arrangement.poses.size() > 1) {
    share -= RoomNeeded(puzzle.figures[arrangement.poses.size() - 1], arrangement.scale, puzzle.gap);
    if (share < 0) break;
    arrangement.poses.pop_back();
  }
  return arrangement;
}

// Small figures wedged between large ones jam them. So lifts them out, grows the rest, and drops them into the holes.
// When they no longer fit, tries again with fewer and with less growth.
Arrangement Sift(const Puzzle& puzzle, const Grain& grain, Arrangement best, double share) {
  Grain fine = grain;
  fine.rows = std::max(grain.rows, kLeastRefillRows);
  double growth = 0.03;
  for (int64_t steps = 0; steps < kSiftSteps;) {
    Arrangement large = WithoutSmallest(puzzle, best, share);
    if (large.poses.size() == best.poses.size()) break;
    Tightening plan = CoarseTightening(grain);
    plan.enough = best.scale * (1 + growth);
    large = Tighten(puzzle, grain.rims, large, plan, steps);
    if (large.scale < kLeastGain * best.scale) break;
    Nester nester(puzzle, fine, large.scale);
    const std::optional<Arrangement> filled = nester.FillAround(large.poses);
    steps += nester.steps();
    if (filled) {
      best = Tighten(puzzle, grain.rims, *filled, CoarseTightening(grain), steps);
    } else {
      share *= 0.4;
      growth *= 0.7;
    }
  }
  return best;
}

Arrangement Improve(const Puzzle& puzzle, const Grain& grain, Arrangement best, int temper, int64_t trial_steps) {
  if (const int64_t left = kNestSteps - kBracketRounds * trial_steps; left > 2 * trial_steps) {
    Recipe recipe = PlainRecipe(puzzle);
    recipe.slant = kTempers[temper].slant;
    best = Climb(puzzle, grain, std::move(best), std::move(recipe), temper, left);
  }
  int64_t steps = 0;
  best = Tighten(puzzle, grain.rims, best, CoarseTightening(grain), steps);
  return Sift(puzzle, grain, std::move(best), kTempers[temper].lifted);
}

Arrangement Polish(const Puzzle& puzzle, const Grain& grain, const Arrangement& arrangement) {
  const std::vector<Rim> rims = SimplifyRims(puzzle, std::min(grain.tolerance / 2, kLastTolerance / arrangement.scale));
  const Tightening plan{
      .first_skin = 0.3 / grain.rows, .last_skin = kLastSkin, .iterations = kIterations, .most_steps = kTightenSteps};
  int64_t steps = 0;
  return Tighten(puzzle, rims, arrangement, plan, steps);
}

}  // namespace

double ScaleCeiling(const Puzzle& puzzle) {
  double area = 0, sides = 0, longest = 0;
  for (const Figure& figure : puzzle.figures) {
    area += figure.area;
    sides += puzzle.gap * (figure.size.x + figure.size.y);
    longest = std::max({longest, figure.size.x, figure.size.y});
  }
  if (longest < kPointSize) return 1;
  // Solves RoomNeeded, summed, for 1.
  const double spare = std::max(0.0, 1 - static_cast<double>(puzzle.figures.size()) * Square(puzzle.gap));
  const double by_room = 2 * spare / (sides + std::sqrt(Square(sides) + 4 * area * spare));
  return std::min(by_room, (puzzle.turning == Turning::kAny ? std::sqrt(2.0) : 1) / longest);
}

absl::StatusOr<Arrangement> Enlarge(const Puzzle& puzzle, Arrangement start, bool thorough, Progress& progress) {
  const auto is_point = [](const Figure& figure) { return figure.radius < kPointSize; };
  if (std::ranges::all_of(puzzle.figures, is_point)) return start;
  const Grain grain = SearchGrain(puzzle, ScaleCeiling(puzzle));
  VIX_ASSIGN_OR_RETURN(const int64_t trial_steps, Bracket(puzzle, grain, start, progress));
  VIX_RETURN_IF_ERROR(progress.Begin("pack", 0));
  const int pairs = thorough ? 2 : 1;
  std::vector<Arrangement> improved(2 * pairs), polished(pairs);
  ParallelFor(improved.size(), [&](int i) { improved[i] = Improve(puzzle, grain, start, i, trial_steps); }, 1);
  VIX_RETURN_IF_ERROR(progress.Begin("pack", 0));
  const auto polish = [&](int pair) {
    polished[pair] =
        Polish(puzzle, grain, std::ranges::max(improved[2 * pair], improved[2 * pair + 1], {}, &Arrangement::scale));
  };
  ParallelFor(pairs, polish, 1);
  return std::ranges::max(polished, {}, &Arrangement::scale);
}

}  // namespace vix::packer
