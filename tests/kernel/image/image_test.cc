#include <gtest/gtest.h>

#include <numeric>

#include "kernel/base/random.h"
#include "kernel/image/padding.h"
#include "kernel/image/sampling.h"
#include "kernel/scene/srgb.h"

namespace vix {
namespace {

const Raster kBlackThenWhite{2, 1, {{0, 0, 0, 0}, {255, 255, 255, 255}}};

TEST(Sampling, RoundsToTheNearestSrgbByte) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const auto value = static_cast<float>(Square(random.Uniform()));
    ASSERT_NEAR(Quantised({value}, TransferCurve::kSrgb)[0], 255 * SrgbFromLinear(value), 0.5001);
  }
  for (int byte = 0; byte < 256; ++byte) {
    Rgba pixel;
    pixel.fill(byte);
    for (const TransferCurve curve : {TransferCurve::kSrgb, TransferCurve::kLinear}) {
      ASSERT_EQ(Quantised(Dequantised(pixel, curve), curve), pixel);
    }
  }
}

TEST(Sampling, BlendsInLinearLight) {
  const LinearRgba middle = TextureLookup(kBlackThenWhite, TransferCurve::kSrgb).At({0.5, 0.5});
  EXPECT_EQ(Quantised(middle, TransferCurve::kSrgb), (Rgba{188, 188, 188, 128}));
}

TEST(Sampling, WrapsAsTheSamplerSays) {
  const auto red = [](WrapMode mode, double u) {
    return TextureLookup(kBlackThenWhite, TransferCurve::kLinear, {.wrap_u = mode}).At({u, 0.5})[0];
  };
  EXPECT_EQ(red(WrapMode::kRepeat, 1.25), 0);
  EXPECT_EQ(red(WrapMode::kRepeat, -0.25), 1);
  EXPECT_EQ(red(WrapMode::kMirror, 1.25), 1);
  EXPECT_EQ(red(WrapMode::kMirror, 1.75), 0);
  EXPECT_EQ(red(WrapMode::kClamp, 7.25), 1);
  EXPECT_EQ(red(WrapMode::kRepeat, kInfinity), 0);
}

TEST(Sampling, ScalesThenTurnsThenMoves) {
  const Vec2 moved = UvMatrix(UvTransform{{0, 1}, kPi / 2, {0.5, 0.25}}).Point({1, 1});
  EXPECT_NEAR(moved.x, 0.25, 1e-12);
  EXPECT_NEAR(moved.y, 0.5, 1e-12);
}

TEST(IslandPadding, TakesTheNearestCoveredTexel) {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    CoverageMask covered = CoverageMask::Filled(1 + random.Below(30), 1 + random.Below(30));
    const double share = Square(random.Uniform());
    for (uint8_t& mark : covered.pixels) mark = static_cast<uint8_t>(random.Uniform() < share);
    covered.At(random.Below(covered.width), random.Below(covered.height)) = 1;
    RasterOf<int> own = RasterOf<int>::Filled(covered.width, covered.height);
    std::iota(own.pixels.begin(), own.pixels.end(), 0);
    IslandPadding(covered).Fill(own);

    const auto gap = [width = covered.width](int a, int b) {
      const int across = a % width - b % width, down = a / width - b / width;
      return across * across + down * down;
    };
    for (int texel = 0; texel < own.pixels.size(); ++texel) {
      ASSERT_TRUE(covered.pixels[own.pixels[texel]]);
      for (int other = 0; other < own.pixels.size(); ++other) {
        ASSERT_TRUE(!covered.pixels[other] || gap(texel, own.pixels[texel]) <= gap(texel, other));
      }
    }
  }
}

}  // namespace
}  // namespace vix
