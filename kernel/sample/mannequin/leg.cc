#include <algorithm>

#include "kernel/sample/mannequin/figure.h"

namespace vix::mannequin {
namespace {

using enum rig::Role;

struct LegRow {
  double x;
  Section section;
  double bone;  // Along kLegBones.
};

constexpr std::array kLegBones = {kHips, kLeftUpperLeg, kLeftLowerLeg, kLeftFoot, kLeftToes};
constexpr std::array<LegRow, 16> kLeg = {{
    {9.4, {83, 8, 81.5, -8.8, 8.3, 2.4}, 0.97},
    {9.9, {74, 8.5, 74, -8.3, 7.9, 0.8}, 1},
    {10.4, {65, 7.6, 65, -6.8, 6.9}, 1},
    {10.9, {56, 5.9, 56.5, -5, 5.5}, 1.04},
    {11.1, {51, 5.4, 51, -4.9, 5.1, 0, 0.05}, 1.5},  // The knee.
    {11.4, {46, 4.2, 45.5, -6.1, 5.05}, 1.96},
    {12, {38, 3.2, 38, -8.2, 5.6}, 2},
    {12.3, {30, 2.4, 30, -7.6, 4.9}, 2},
    {12.6, {20, 1.5, 20, -5.7, 3.4}, 2},
    {12.9, {12, 1.5, 11, -5.2, 2.8}, 2.15},
    {13, {9, 2.7, 4.5, -6.6, 3.3, 0, 0.1}, 2.75},  // Round the heel.
    {13.1, {7.8, 4.2, 0, -5.4, 3.4, 0, 0.5}, 3},
    {13.4, {6.5, 6.7, -0.2, 2, 3.9, 0, 0.5}, 3},
    {14, {4.2, 11.5, -0.3, 11, 4.7, 0, 0.5}, 3.3},
    {14.2, {2.8, 15.5, -0.3, 15.5, 4.7, 0, 0.6}, 3.95},
    {13.7, {2, 19, 0.2, 19, 3.2, 0, 0.6}, 4},
}};
constexpr double kAnkleHeight = 8.5, kKneeHeight = 51, kCrotchHeight = 82;

// Takes a point of the man's leg, whose middle is at `x`, to another build's.
Vec3 Reshape(const Physique& physique, double x, const Vec3& offset) {
  // The top of the thigh goes with the trunk, and its foot with the foot. The sections between are spread evenly.
  const double ankle = kAnkleHeight * physique.feet;
  const double crotch = kHipHeight * physique.legs + (kCrotchHeight - kHipHeight) * physique.trunk;
  const double up = (offset.y - kAnkleHeight) / (kCrotchHeight - kAnkleHeight);
  double y = up < 0 ? offset.y * physique.feet : std::lerp(ankle, crotch, up);
  if (up > 1) y = crotch + (offset.y - kCrotchHeight) * physique.trunk;
  const double high = std::clamp((offset.y - 55) / 27, 0.0, 1.0), low = std::clamp((24 - offset.y) / 15, 0.0, 1.0);
  // A short leg has no room to narrow as much at the knee, or to swell as much at the calf.
  const auto around = [&](double height, double reach) {
    return std::max(0.0, 1 - physique.legs) * Square(std::max(0.0, 1 - Square((offset.y - height) / reach)));
  };
  const double evening = 1 + 0.25 * around(kKneeHeight, 24) - 0.3 * around(35, 18);
  const double girth =
      evening * std::lerp(std::lerp(physique.leg_girth, physique.hips, 0.6 * high), physique.feet, low);
  const double stance = std::lerp(std::min(physique.hips, physique.leg_girth + 0.05), physique.hips, high);
  return {x * stance + girth * offset.x, y, girth * offset.z};
}

}  // namespace

void LoftLeg(const Physique& physique, const Ring& socket, Figure& figure) {
  figure.Joint(kLeftLowerLeg) = Reshape(physique, 11.1, {0, kKneeHeight, 0.8});
  figure.Joint(kLeftFoot) = Reshape(physique, 13, {0, kAnkleHeight, -1.8});
  figure.Joint(kLeftToes) = Reshape(physique, 14, {0, 1.8, 12.5});
  Cage& cage = figure.cage;
  Ring last;
  for (const auto& [x, section, bone] : kLeg) {
    const int above = std::min(static_cast<int>(bone), 3);
    const Weights weights = Mix(Only(kLegBones[above]), Only(kLegBones[above + 1]), bone - above);
    Ring ring;
    for (int i = 0; i < socket.size(); ++i)
      ring.push_back(cage.Add(Reshape(physique, x, section.At(90 - 30 * i)), weights));
    last.empty() ? cage.Graft(socket, ring) : cage.Join(last, ring);
    last = ring;
  }
  cage.Cap(last, 0);
}

}  // namespace vix::mannequin
