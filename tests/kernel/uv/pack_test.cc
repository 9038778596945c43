#include "kernel/uv/pack.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"

namespace vix {
namespace {

using ::testing::HasSubstr;
using Corners = std::array<Vec2, 3>;
using Islands = std::vector<Island>;

Island Rectangle(double width, double height, Vec2 at = {}) {
  const Vec2 b = at + Vec2{width, 0}, c = at + Vec2{width, height}, d = at + Vec2{0, height};
  return {{{at, b, c}, {at, c, d}}};
}

// A band between two radii, over `turn` of a circle. Its outer edge is ragged by the share `ragged`.
Island Band(double inner, double outer, double turn, double ragged, Random& random) {
  constexpr int kSegments = 14;
  Island band;
  Vec2 in{inner, 0}, out{outer, 0};
  for (int i = 1; i <= kSegments; ++i) {
    const Vec2 way{Cos(2 * kPi * turn * i / kSegments), Sin(2 * kPi * turn * i / kSegments)};
    const Vec2 next_out = std::lerp(outer, inner, ragged * random.Uniform()) * way;
    band.triangles.push_back({in, out, next_out});
    band.triangles.push_back({in, inner * way, next_out});  // Wound the other way; with no area when inner is 0.
    in = inner * way;
    out = next_out;
  }
  return band;
}

Island RandomIsland(Random& random) {
  const double size = Exp(random.Uniform(-2.5, 0));
  const auto point = [&] { return size * Vec2{random.Uniform(-1, 1), random.Uniform(-1, 1)}; };
  switch (random.Below(8)) {
    case 0:
      return Rectangle(2 * size, size * random.Uniform(0.01, 1), {100, -7});
    case 1:
      return Band(0.8 * size, size, 1, 0, random);
    case 2:
      return Band(0.6 * size, size, random.Uniform(0.3, 0.9), 0.5, random);
    case 3:  // Apart, or on one another.
      return {{{point(), point(), point()}, {point(), point(), point()}, {point(), point(), point()}}};
    case 4: {  // A needle or a point.
      const Vec2 a = point();
      return {{{a, a, random.Below(2) == 0 ? a : point()}}};
    }
    default:
      return Band(0, size, 1, 0.7, random);
  }
}

Islands RandomIslands(int count, uint64_t seed) {
  Random random(seed);
  Islands islands = {Band(0, 1, 1, 0.5, random)};
  while (islands.size() < count) islands.push_back(RandomIsland(random));
  return islands;
}

absl::StatusOr<Packing> TryPack(const Islands& islands, const PackOptions& options = {}) {
  Progress progress;
  return Pack(islands, options, progress);
}

// The checks below compare whole triangles, and know nothing of rims or rows.

double PointToSegment(Vec2 p, Vec2 a, Vec2 b) {
  if (Dot(p - a, b - a) <= 0 || Dot(p - b, a - b) <= 0) return std::min(Length(p - a), Length(p - b));
  return std::abs(Cross(b - a, p - a)) / Length(b - a);
}

bool Straddles(Vec2 a, Vec2 b, Vec2 c, Vec2 d) { return Cross(b - a, c - a) * Cross(b - a, d - a) < 0; }

bool Holds(const Corners& t, Vec2 p) {
  const auto [low, high] =
      std::minmax({Cross(t[1] - t[0], p - t[0]), Cross(t[2] - t[1], p - t[1]), Cross(t[0] - t[2], p - t[2])});
  return low > 0 || high < 0;
}

double Gap(const Corners& s, const Corners& t) {
  if (Holds(s, t[0]) || Holds(t, s[0])) return 0;
  double gap = kInfinity;
  for (int i = 0; i < 9; ++i) {
    const Vec2 a = s[i / 3], b = s[(i / 3 + 1) % 3], c = t[i % 3], d = t[(i + 1) % 3];
    if (Straddles(a, b, c, d) && Straddles(c, d, a, b)) return 0;
    gap = std::min({gap, PointToSegment(a, c, d), PointToSegment(c, a, b)});
  }
  return gap;
}

struct Placed {
  Corners corners;
  Box box;
  int island = 0;
};

// In texels, after rounding to floats.
std::vector<Placed> Place(const Islands& islands, const Packing& packing, int resolution) {
  std::vector<Placed> all;
  for (int i = 0; i < islands.size(); ++i) {
    for (const Corners& corners : islands[i].triangles) {
      Placed& placed = all.emplace_back(Placed{.corners = corners, .island = i});
      for (Vec2& p : placed.corners) {
        const Vec2 moved = packing.Move(i, p);
        for (int axis = 0; axis < 2; ++axis) {
          const volatile auto rounded = static_cast<float>(moved[axis]);  // GCC 12 drops a plain cast.
          p[axis] = resolution * static_cast<double>(rounded);
        }
        placed.box.Add({p.x, p.y, 0});
      }
    }
  }
  return all;
}

// Or `enough`, if that is less.
double LeastGap(std::vector<Placed> all, double enough) {
  std::ranges::sort(all, {}, [](const Placed& placed) { return placed.box.low.x; });
  for (auto a = all.begin(); a != all.end(); ++a) {
    for (auto b = a + 1; b != all.end() && b->box.low.x < a->box.high.x + enough; ++b) {
      if (a->island == b->island || b->box.low.y > a->box.high.y + enough || a->box.low.y > b->box.high.y + enough)
        continue;
      enough = std::min(enough, Gap(a->corners, b->corners));
    }
  }
  return enough;
}

bool KeepsShape(const Island& island, int index, const Packing& packing, int resolution) {
  const Vec2 origin = packing.Move(index, {}), x = packing.Move(index, {1, 0}) - origin;
  const Vec2 y = packing.Move(index, {0, 1}) - origin;
  const double scale = packing.density / resolution;
  return island.triangles.empty() ||
         (std::abs(Length(x) / scale - 1) < 1e-9 && Length(y - Vec2{-x.y, x.x}) < 1e-9 * scale);
}

// The first rule that the packing breaks, or nothing.
std::string Fault(const Islands& islands, const PackOptions& options, const Packing& packing) {
  if (packing.places.size() != islands.size()) return "count";
  if (options.density && packing.density != *options.density) return "density";
  for (int i = 0; i < islands.size(); ++i) {
    const IslandPlace& place = packing.places[i];
    if (!KeepsShape(islands[i], i, packing, options.resolution)) return "shape";
    if (options.turning != Turning::kAny && place.x_axis.x * place.x_axis.y != 0) return "turn";
    if (options.turning == Turning::kFixed && place.x_axis.x != 1) return "turn";
    if (place.tile >= packing.tiles || (place.tile > 0 && !options.udim)) return "tile";
  }
  const std::vector<Placed> all = Place(islands, packing, options.resolution);
  for (const Placed& placed : all) {
    const int tile = packing.places[placed.island].tile;
    for (const int axis : {0, 1}) {
      const double low = options.resolution * (axis == 0 ? tile % 10 : tile / 10), high = low + options.resolution;
      if (std::min(placed.box.low[axis] - low, high - placed.box.high[axis]) < options.margin / 2) return "border";
    }
  }
  const double gap = LeastGap(all, options.margin + 1);
  return gap < options.margin || gap == 0 ? "gap" : "";
}

Packing SoundPacking(const Islands& islands, const PackOptions& options = {}) {
  const absl::StatusOr<Packing> packing = TryPack(islands, options);
  EXPECT_TRUE(packing.ok()) << packing.status();
  if (!packing.ok()) return {};
  EXPECT_EQ(Fault(islands, options, *packing), "");
  return *packing;
}

std::string Refusal(const Islands& islands, const PackOptions& options) {
  const absl::Status status = TryPack(islands, options).status();
  EXPECT_TRUE(absl::IsAborted(status)) << status;
  return std::string(status.message());
}

double Offered(const std::string& message, const std::string& flag) {
  return std::stod(message.substr(message.find(flag + " ") + flag.size()));
}

TEST(Pack, AThoroughSearchSometimesCoversMoreAndNeverLess) {
  double gain = 0;
  for (const uint64_t seed : {6, 7, 8}) {
    const Islands islands = RandomIslands(60, seed);
    const double more = SoundPacking(islands, {.thorough = true}).coverage - SoundPacking(islands).coverage;
    EXPECT_GE(more, 0) << seed;
    gain += more;
  }
  EXPECT_GT(gain, 0);
}

TEST(Pack, TheChecksRejectBrokenPackings) {
  const Islands islands = {Rectangle(1, 1), Rectangle(0.1, 0.1)};
  const auto fault = [&](IslandPlace place, Turning turning = Turning::kAny) {
    const Packing packing{.places = {{.shift = {0.1, 0.1}}, place}, .density = 50, .scale = 0.5};
    return Fault(islands, {.resolution = 100, .turning = turning}, packing);
  };
  EXPECT_EQ(fault({.shift = {0.63, 0.63}}), "");
  EXPECT_EQ(fault({.shift = {0.628, 0.628}}), "gap");
  EXPECT_EQ(fault({.shift = {0.4, 0.2}}), "gap");
  EXPECT_EQ(fault({.shift = {0.931, 0.7}}), "border");
  EXPECT_EQ(fault({.x_axis = {1.01, 0}, .shift = {0.7, 0.7}}), "shape");
  EXPECT_EQ(fault({.x_axis = {0.6, 0.8}, .shift = {0.7, 0.7}}, Turning::kQuarter), "turn");
  EXPECT_EQ(fault({.shift = {0.7, 0.7}, .tile = 1}), "tile");
}

class RandomIslandsPack : public testing::TestWithParam<int> {};

TEST_P(RandomIslandsPack, KeepsEveryRule) {
  Random random(GetParam());
  PackOptions options{.resolution = 16 << random.Below(11),
                      .turning = static_cast<Turning>(std::max(0, random.Below(5) - 2))};
  options.margin = GetParam() % 4 == 0 ? 0 : options.resolution * Exp(random.Uniform(-8, -3));
  const Islands islands = RandomIslands(2 + random.Below(40), random.Next());
  const Packing packing = SoundPacking(islands, options);
  options.density = packing.density * random.Uniform(0.5, 2);
  options.udim = *options.density > packing.density;
  const absl::StatusOr<Packing> dense = TryPack(islands, options);
  if (dense.ok()) {
    EXPECT_EQ(Fault(islands, options, *dense), "");
  } else {
    EXPECT_THAT(std::string(dense.status().message()), HasSubstr("larger than a tile"));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomIslandsPack, testing::Range(0, 8));

TEST(Pack, WastesNoMargin) {
  const Islands islands = RandomIslands(12, 1);
  EXPECT_LT(LeastGap(Place(islands, SoundPacking(islands), 2048), 10), 4.5);
}

TEST(Pack, FillsTheTileWithLikeSquares) {
  for (const int across : {1, 2, 5}) {
    const Packing packing = SoundPacking(Islands(static_cast<size_t>(across) * across, Rectangle(1, 1)));
    EXPECT_NEAR(packing.density, 2048.0 / across - 4, 0.03);
    EXPECT_NEAR(packing.coverage, Square(1 - across * 4 / 2048.0), 1e-4);
  }
}

TEST(Pack, PutsIslandsInHoles) {
  Random random(1);
  const Islands islands = {Rectangle(1, 1), Band(0.8, 1, 1, 0, random)};
  EXPECT_GT(SoundPacking(islands).density, 1020);  // The ring alone spans the tile.
}

TEST(Pack, TurnsIslandsToFitEachOther) {
  const Island half{{{Vec2{0, 0}, {0.6, 0.8}, {-0.8, 0.6}}}};
  EXPECT_GT(SoundPacking({half, half}).coverage, 0.98);
  EXPECT_GT(SoundPacking({Rectangle(1, 0.01)}).density, 1.39 * 2048);  // On the diagonal.
}

TEST(Pack, CountsOverlapOnceInCoverage) {
  Island twice = Rectangle(1, 1);
  for (const Corners& corners : Rectangle(1, 0.5, {0, 0.25}).triangles) twice.triangles.push_back(corners);
  EXPECT_NEAR(SoundPacking({twice}, {.margin = 0}).coverage, 1, 0.01);
}

TEST(Pack, TakesIslandsWithNoSize) {
  EXPECT_TRUE(SoundPacking({}).places.empty());
  const Island point{{{Vec2{3, 3}, {3, 3}, {3, 3}}}};
  EXPECT_GT(SoundPacking({point, {}, point}).density, 0);
  EXPECT_GT(SoundPacking({point, {}, Rectangle(1, 0.5)}).density, 2000);
}

TEST(Pack, DoesAsWellInAnyUnit) {
  EXPECT_TRUE(TryPack({Rectangle(1e-200, 1e-200), Rectangle(1e-200, 1e-200)}).ok());
  for (const double unit : {1e-20, 1e20}) {
    const Islands islands = {Rectangle(unit, unit / 2), Rectangle(unit / 2, unit)};
    EXPECT_GT(TryPack(islands)->coverage, 0.98);
  }
}

TEST(Pack, PacksACrowdByItsOutlines) {
  Random random(5);
  Islands islands(5000);
  for (Island& island : islands) island = {{{Vec2{}, {random.Uniform(0.5, 1), 0}, {0, random.Uniform(0.5, 1)}}}};
  EXPECT_GT(SoundPacking(islands, {.margin = 1, .density = 39.5}).coverage, 0.51);  // Boxes would cover less than half.
}

TEST(Pack, PacksAHeapOfTriangles) {
  Random random(6);
  const auto point = [&] { return Vec2{random.Uniform(), random.Uniform(0, 0.5)}; };
  Island heap;
  for (int i = 0; i < 2000; ++i) heap.triangles.push_back({point(), point(), point()});
  EXPECT_NEAR(SoundPacking({heap, Rectangle(1, 0.5)}).coverage, 0.97, 0.03);
}

TEST(Pack, IsTheSameAtAnyThreadCount) {
  const Islands islands = RandomIslands(10, 2);
  Packing one, many;
  WithThreads(1, [&] { one = SoundPacking(islands); });
  WithThreads(4, [&] { many = SoundPacking(islands); });
  for (int i = 0; i < islands.size(); ++i) EXPECT_EQ(one.Move(i, {1, 2}), many.Move(i, {1, 2}));
}

TEST(Pack, OffersADensityThatItThenAccepts) {
  const Islands islands = RandomIslands(9, 3);
  const std::string message = Refusal(islands, {.density = 1000});
  EXPECT_THAT(message, HasSubstr("with --udim"));
  const double offered = Offered(message, "--density");
  for (const double density : {offered, 0.99 * offered, SoundPacking(islands).density})
    SoundPacking(islands, {.density = density});
}

TEST(Pack, SpillsToRowsOfTenTiles) {
  const Islands islands(45, Rectangle(1, 1));
  const Packing packing = SoundPacking(islands, {.density = 1000, .udim = true});
  EXPECT_EQ(packing.tiles, 12);
  EXPECT_NEAR(packing.coverage, 45 * Square(1000 / 2048.0) / 12, 1e-9);
  EXPECT_EQ(SoundPacking(islands, {.density = 100, .udim = true}).tiles, 1);
}

TEST(Pack, RefusesAnIslandLargerThanATile) {
  const Islands islands = {Rectangle(3, 2), Rectangle(1, 1)};
  for (const bool udim : {false, true}) {
    const std::string message = Refusal(islands, {.density = 1000, .udim = udim});
    EXPECT_THAT(message, HasSubstr("larger than a tile"));
    SoundPacking(islands, {.density = Offered(message, "--density"), .udim = udim});
  }
}

TEST(Pack, RefusesMoreThanAHundredTiles) {
  const PackOptions options{.density = 1500, .udim = true};
  EXPECT_EQ(SoundPacking(Islands(100, Rectangle(1, 1)), options).tiles, 100);
  EXPECT_THAT(Refusal(Islands(101, Rectangle(1, 1)), options), HasSubstr("more than 100 tiles"));
}

TEST(Pack, SaysWhatMarginOrResolutionLeavesRoom) {
  const Islands islands(20, Rectangle(1, 1));
  const std::string message = Refusal(islands, {.resolution = 16});
  EXPECT_THAT(message, HasSubstr("leave no room"));
  SoundPacking(islands, {.resolution = 16, .margin = Offered(message, "--margin")});
  SoundPacking(islands, {.resolution = static_cast<int>(Offered(message, "--resolution"))});
}

TEST(Pack, RefusesBadNumbers) {
  EXPECT_THAT(Refusal({Rectangle(1, 1), Rectangle(std::nan(""), 1)}, {}), HasSubstr("Island 1"));
  EXPECT_FALSE(TryPack({Rectangle(1, 1)}, {.margin = -1}).ok());
  EXPECT_FALSE(TryPack({Rectangle(1, 1)}, {.density = 0}).ok());
}

TEST(Pack, StopsWhenCancelled) {
  Progress progress;
  progress.Cancel();
  EXPECT_TRUE(absl::IsCancelled(Pack(RandomIslands(5, 1), {}, progress).status()));
}

}  // namespace
}  // namespace vix
