#include "kernel/sample/mannequin/dress.h"

#include <algorithm>
#include <vector>

#include "kernel/base/portable_math.h"

namespace vix::mannequin {
namespace {

using enum rig::Role;

constexpr int kSteps = 16;  // From the front to the back.

Vec3 Around(double degrees) {
  const Vec2 round = RoundedSquare(degrees, 0);
  return {round.y, 0, round.x};
}

// Nothing hangs from the arms or the tail.
bool Supports(const Cage& skin, int vertex) {
  const Weights& weights = skin.weights[vertex];
  return std::ranges::max_element(weights) - weights.begin() < Bone(kLeftUpperArm);
}

std::vector<Vec3> Support(const Cage& skin) {
  std::vector<Vec3> points;
  for (const auto& quad : skin.quads) {
    if (!Supports(skin, quad[0])) continue;
    // The corners alone would let a strand slip between them.
    for (int i = 0; i < 4; ++i) {
      for (const double share : {0.0, 0.5})
        points.push_back(Lerp(skin.points[quad[i]], skin.points[quad[(i + 1) % 4]], share));
    }
  }
  return points;
}

// The convex outline, seen from above, of level cuts through the skin.
class Outline {
 public:
  Outline() {
    for (int i = 0; i <= kSteps; ++i) normals_[i] = Around(180.0 * i / kSteps);
  }

  void AddCut(const Cage& skin, double y) {
    for (const auto& quad : skin.quads) {
      for (int side = 0; side < 4; ++side) {
        const Vec3 &from = skin.points[quad[side]], &to = skin.points[quad[(side + 1) % 4]];
        if ((from.y < y) == (to.y < y) || !Supports(skin, quad[side])) continue;
        const Vec3 point = Lerp(from, to, (y - from.y) / (to.y - from.y));
        for (int i = 0; i <= kSteps; ++i) reaches_[i] = std::max(reaches_[i], Dot(point, normals_[i]));
      }
    }
  }

  double Radius(const Vec3& direction) const {
    double radius = kInfinity;
    for (int i = 0; i <= kSteps; ++i) {
      if (const double facing = Dot(direction, normals_[i]); facing > 0.1)
        radius = std::min(radius, reaches_[i] / facing);
    }
    return radius;
  }

 private:
  std::array<Vec3, kSteps + 1> normals_;
  std::array<double, kSteps + 1> reaches_{};
};

// An egg just outside the man's skull. `down` is in degrees from the crown.
Vec3 Scalp(const Physique& physique, const Figure& figure, double around, double down, double gap) {
  const Vec2 flat = RoundedSquare(around, 0.15), steep = RoundedSquare(down, 0.15);
  const Vec3 point{(7.7 + gap) * flat.y * steep.y, 170 + (9.2 + gap) * steep.x, (10 + gap) * flat.x * steep.y - 0.1};
  return OnHead(physique, figure, point);
}

void AddCap(const Physique& physique, const Figure& figure, Cage& hair) {
  constexpr int kRows = 7;
  constexpr std::array<double, kSteps + 1> kHairline = {52, 56, 61, 67,  74,  82,  88,  86, 78,
                                                        76, 80, 98, 114, 121, 124, 125, 125};
  Ring last;
  for (int row = kRows + 1; row > 0; --row) {
    Ring ring;
    for (int i = 0; i <= kSteps; ++i) {
      const double down = kHairline[i] * std::min(row, kRows) / kRows;
      const double gap = row > kRows ? 0.15 : 0.7;  // The edge turns in to the skin.
      ring.push_back(
          hair.Add(Scalp(physique, figure, 180.0 * i / kSteps, down + (row > kRows ? 3 : 0), gap), Only(kHead)));
    }
    if (!last.empty()) hair.JoinHalves(last, ring);
    last = ring;
  }
  const int crown = hair.Add(Scalp(physique, figure, 0, 0, 0.7), Only(kHead));
  for (int i = 0; i < kSteps; i += 2) hair.quads.push_back({last[i], last[i + 1], last[i + 2], crown});
}

// Its middle line: over the skull, then down and back until it clears the shoulders.
std::vector<Vec3> StrandPath(const Physique& physique, const Figure& figure, const std::vector<Vec3>& body,
                             double around, double length) {
  constexpr int kFalls = 9;
  std::vector<Vec3> path;
  for (const double down : {25, 45, 68, 90})
    path.push_back(Scalp(physique, figure, around, down, down < 30 ? 0.5 : 1.3));
  const Vec3 start = path.back();
  double clear = start.z;
  for (int i = 1; i <= kFalls; ++i) {
    const double share = static_cast<double>(i) / kFalls;
    Vec3 point{start.x * (1 + 0.25 * share), start.y - length * share, 0};
    for (const Vec3& skin : body) {
      // A cone above each point of the skin, so that the strand starts to bend well before it.
      const double above = std::max(0.0, point.y - skin.y - 2);
      if (std::abs(skin.x - point.x) < 2.5 && skin.y < point.y + 3)
        clear = std::min(clear, skin.z - 1.6 + 0.45 * above);
    }
    point.z = clear;
    path.push_back(point);
  }
  return path;
}

void AddStrand(const std::vector<Vec3>& path, const Vec3& outward, double half_width, Cage& hair) {
  const int count = static_cast<int>(path.size());
  Ring last;
  for (int i = 0; i < count; ++i) {
    const Vec3 along = Normalized(path[std::min(i + 1, count - 1)] - path[std::max(i - 1, 0)]);
    const Vec3 across = Cross({0, 1, 0}, outward), out = Normalized(Cross(along, across));
    const double width = half_width * std::min({1.0, 0.35 + 0.25 * i, 0.2 + 0.3 * (count - 1 - i)});
    Ring ring;
    for (int corner = 0; corner < 4; ++corner) {
      const Vec2 round = width * RoundedSquare(90 * corner, 0);
      ring.push_back(hair.Add(path[i] + round.x * across + 0.35 * round.y * out, Only(kHead)));
    }
    last.empty() ? hair.Cap({ring.rbegin(), ring.rend()}, 0) : hair.Join(last, ring);
    last = ring;
  }
  hair.Cap(last, 0);
}

constexpr int kSkirtRows = 14;
using Fall = std::array<double, kSkirtRows + 1>;  // Distances from the body's axis, from the waist to the hem.

// Cloth runs straight across a hollow.
void PullTaut(Fall& fall) {
  for (int top = 0; top < kSkirtRows; ++top) {
    for (int low = top + 2; low <= kSkirtRows; ++low)
      fall[top + 1] = std::max(fall[top + 1], std::lerp(fall[top], fall[low], 1.0 / (low - top)));
  }
}

std::array<Fall, kSteps + 1> Drape(const Cage& skin, double waist, double step) {
  constexpr double kGap = 0.9, kFlare = 5;
  std::array<Fall, kSteps + 1> falls{};
  Outline outline;
  for (int row = 0; row <= kSkirtRows; ++row) {
    outline.AddCut(skin, waist - step * row);
    for (int i = 0; i <= kSteps; ++i) falls[i][row] = outline.Radius(Around(180.0 * i / kSteps)) + kGap;
  }
  for (int i = 0; i <= kSteps; ++i) {
    falls[i].back() += kFlare * (i % 2 == 0 ? 0.85 : 1.15);  // In folds.
    PullTaut(falls[i]);
  }
  return falls;
}

}  // namespace

Cage Hair(const Physique& physique, const Figure& figure) {
  constexpr int kStrands = 6;  // On each side.
  Cage hair;
  AddCap(physique, figure, hair);
  const std::vector<Vec3> body = Support(figure.cage);
  for (int i = 0; i < kStrands; ++i) {
    const double around = 174.5 - 11 * i, length = (42 - 1.5 * i - 2 * (i % 2)) * physique.trunk;
    AddStrand(StrandPath(physique, figure, body, around, length), Around(around), 0.95 * physique.head, hair);
  }
  return hair;
}

Cage Skirt(const Figure& figure) {
  const double waist = std::lerp(figure.Joint(kSpine).y, figure.Joint(kChest).y, 0.4),
               hem = figure.Joint(kLeftLowerLeg).y;
  const double hip = figure.Joint(kLeftUpperLeg).y, step = (waist - hem) / kSkirtRows;
  const auto falls = Drape(figure.cage, waist, step);
  Cage skirt;
  Ring last;
  for (int row = 0; row <= kSkirtRows; ++row) {
    const double y = waist - step * row;
    Ring ring;
    for (int i = 0; i <= kSteps; ++i) {
      const Vec3 direction = Around(180.0 * i / kSteps);
      const Vec3 point = falls[i][row] * direction + Vec3{0, y, 0};
      const Weights thighs = Mix(Only(kRightUpperLeg), Only(kLeftUpperLeg), std::min(1.0, 0.5 + 1.3 * direction.x));
      ring.push_back(skirt.Add(point, Mix(Only(kHips), thighs, std::clamp((hip + step - y) / (3.5 * step), 0.0, 1.0))));
    }
    if (!last.empty()) skirt.JoinHalves(ring, last);
    last = ring;
  }
  return skirt;
}

}  // namespace vix::mannequin
