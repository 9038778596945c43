// Outlines about an axis, as one number for each of a fan of directions.
#pragma once

#include <array>
#include <cmath>

#include "kernel/base/portable_math.h"

namespace vix::fit::ring {

inline constexpr int kSpokes = 72;  // Spoke 0 is +x, and a quarter of the way round is +y, where the stone goes.
inline constexpr int kQuarter = kSpokes / 4;
inline constexpr double kSpokeAngle = 2 * kPi / kSpokes;

inline int Wrap(int spoke) { return ((spoke % kSpokes) + kSpokes) % kSpokes; }

inline Vec2 Spoke(int spoke) {
  static const std::array<Vec2, kSpokes> kDirections = [] {
    std::array<Vec2, kSpokes> directions;
    for (int i = 0; i < kSpokes; ++i) directions[i] = {Cos(i * kSpokeAngle), Sin(i * kSpokeAngle)};
    return directions;
  }();
  return kDirections[Wrap(spoke)];
}

inline Vec2 Flat(const Vec3& p) { return {p.x, p.y}; }
inline double Bearing(const Vec3& p) { return Atan2(p.y, p.x); }

// The same angle, within half a turn of zero.
inline double Centred(double angle) { return std::remainder(angle, 2 * kPi); }

using Polar = std::array<double, kSpokes>;

inline Polar Uniform(double value) {
  Polar polar;
  polar.fill(value);
  return polar;
}

inline double ValueAt(const Polar& polar, double angle) {
  const double place = angle / kSpokeAngle, below = std::floor(place);
  const int spoke = static_cast<int>(below);
  return std::lerp(polar[Wrap(spoke)], polar[Wrap(spoke + 1)], place - below);
}

// The value that this share of the finite ones lie below. Infinite if there are none.
double Quantile(const Polar& polar, double share);

// Replaces each run of infinite values by a ramp between its ends.
void Bridge(Polar& polar);

// How far from the origin the spoke meets the segment. Infinite if it misses.
double Meet(int spoke, Vec2 a, Vec2 b);

}  // namespace vix::fit::ring
