#include "kernel/garment/shapes/armour/solid.h"

#include <algorithm>

namespace vix::garment::armour {
namespace {

Vec2 Footprint(const Bed& bed, double u, double v) { return {u * bed.half.x * (1 + bed.taper * v), v * bed.half.y}; }

// What lies under the bed, in its frame.
std::vector<Vec3> Ground(const Bed& bed, const Layers& under, Parts parts, double limit) {
  constexpr int kSteps = 8;
  std::vector<Vec3> ground;
  for (int i = -kSteps; i <= kSteps; ++i) {
    for (int j = -kSteps; j <= kSteps; ++j) {
      const Vec2 at = Footprint(bed, 1.0 * i / kSteps, 1.0 * j / kSteps);
      if (const std::optional<double> z = under.Reach(parts, bed.frame.Point({at.x, at.y, 0}), bed.frame.z, limit))
        ground.push_back({at.x, at.y, *z});
    }
  }
  return ground;
}

}  // namespace

std::vector<Vec3> Oblong(Vec2 centre, Vec2 half, double corner, double z) {
  std::vector<Vec3> points;
  for (const Vec2 sign : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{-1, -1}, Vec2{1, -1}}) {
    const Vec3 at{centre.x + sign.x * half.x, centre.y + sign.y * half.y, z};
    const Vec3 a = at - Vec3{0, sign.y * corner, 0}, b = at - Vec3{sign.x * corner, 0, 0};
    points.push_back(sign.x == sign.y ? a : b);
    if (corner > 0) points.push_back(sign.x == sign.y ? b : a);
  }
  return points;
}

Panel Mound(const Loops& loops, bool filled, Part part, const Look& look) {
  Panel panel{.look = look, .turned = false, .crease_degrees = 50};
  const int count = static_cast<int>(loops.front().size());
  for (const std::vector<Vec3>& loop : loops)
    panel.mesh.positions.insert(panel.mesh.positions.end(), loop.begin(), loop.end());
  // Walls are unfolded by their depth, so that they have some area in the plane.
  Box bounds;
  for (const Vec3& position : panel.mesh.positions) bounds.Add(position);
  const Vec3 middle = bounds.Centre();
  const auto uv = [&](int vertex) {
    const Vec3& at = panel.mesh.positions[vertex];
    const Vec3 flat = at + (middle.z - at.z) * Normalized(Vec3{at.x - middle.x, at.y - middle.y, 0});
    return Vec2{flat.x, -flat.y};
  };
  const int last = count * (static_cast<int>(loops.size()) - 1);
  for (int a = 0; a < last; ++a) {
    const int b = a / count * count + (a + 1) % count;
    panel.AddQuad({a, b, b + count, a + count}, {uv(a), uv(b), uv(b + count), uv(a + count)}, part);
  }
  for (int i = last + 1; filled && i + 1 < last + count; ++i)
    panel.AddTriangle({last, i, i + 1}, {uv(last), uv(i), uv(i + 1)}, part);
  return panel;
}

void AddUnderside(Panel& mound, int corners) {
  const auto uv = [&](int vertex) { return Vec2{mound.mesh.positions[vertex].x, mound.mesh.positions[vertex].y}; };
  for (int i = 1; i + 1 < corners; ++i)
    mound.AddTriangle({0, i + 1, i}, {uv(0), uv(i + 1), uv(i)}, mound.PartOfFace(0));
}

void Settle(Bed& bed, const Layers& under, Parts parts, double limit) {
  constexpr double kSteepest = 0.6;
  constexpr double kBetweenSamples = 0.02;  // Of its half width, for a peak that no ray met.
  std::vector<Vec3> ground = Ground(bed, under, parts, limit);
  if (ground.empty()) return;
  Vec3 mean;
  for (const Vec3& point : ground) mean += point / static_cast<double>(ground.size());
  Vec2 rise, run{1e-9, 1e-9};
  for (const Vec3& point : ground) {
    const Vec3 off = point - mean;
    rise += off.z * Vec2{off.x, off.y};
    run += Vec2{off.x * off.x, off.y * off.y};
  }
  Transform& frame = bed.frame;
  const Vec3 middle = frame.Point({0, 0, mean.z});
  frame.y = Normalized(frame.y + std::clamp(rise.y / run.y, -kSteepest, kSteepest) * frame.z);
  frame.z = Normalized(Cross(frame.x + std::clamp(rise.x / run.x, -kSteepest, kSteepest) * frame.z, frame.y));
  frame.x = Cross(frame.y, frame.z);
  frame.origin = middle - mean.z * frame.z;
  double highest = 0;
  for (const Vec3& point : Ground(bed, under, parts, limit)) highest = std::max(highest, point.z);
  frame.origin += (highest + kBetweenSamples * bed.half.x) * frame.z;
}

}  // namespace vix::garment::armour
