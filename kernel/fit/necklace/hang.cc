#include "kernel/fit/necklace/hang.h"

#include "absl/container/inlined_vector.h"
#include "kernel/base/portable_math.h"

namespace vix::fit::necklace {
namespace {

using Outline = absl::InlinedVector<Vec3, 8>;

// The part of a convex outline whose coordinate is between the two.
Outline Clipped(Outline outline, int axis, double low, double high) {
  for (const auto& [sign, limit] : {std::pair(1.0, low), std::pair(-1.0, high)}) {
    Outline kept;
    for (size_t i = 0; i < outline.size(); ++i) {
      const Vec3 &a = outline[i], &b = outline[(i + 1) % outline.size()];
      const double from = sign * (a[axis] - limit), to = sign * (b[axis] - limit);
      if (from >= 0) kept.push_back(a);
      if ((from >= 0) != (to >= 0)) kept.push_back(Lerp(a, b, from / (from - to)));
    }
    outline = std::move(kept);
  }
  return outline;
}

// How far forward, along its own z, the pendant must go for the body to be `gap` behind every slab.
double LiftFor(const Bust& bust, const PendantHull& hull, const Transform& placing, double gap) {
  Box own, in_world;
  for (const Box& slab : hull.slabs) {
    own.Add(slab.low - Vec3{gap, gap, gap});
    own.Add(slab.high + Vec3{gap, gap, gap + Distance(hull.top, hull.tip)});
  }
  for (int corner = 0; corner < 8; ++corner) {
    const auto pick = [&](int axis) { return (corner >> axis & 1) != 0 ? own.high[axis] : own.low[axis]; };
    in_world.Add(placing.Point({pick(0), pick(1), pick(2)}));
  }
  double lift = 0;
  bust.support.ForEachNear(in_world, [&](int face) {
    Outline outline;
    Box bounds;
    for (const int corner : {0, 1, 2}) {
      const Vec3 offset = bust.support.mesh().Corner(face, corner) - placing.origin;
      outline.push_back({Dot(offset, placing.x), Dot(offset, placing.y), Dot(offset, placing.z)});
      bounds.Add(outline.back());
    }
    if (bounds.high.z <= own.low.z + lift || bounds.high.x < own.low.x || bounds.low.x > own.high.x) return;
    outline = Clipped(outline, 2, own.low.z, own.high.z);
    for (const Box& slab : hull.slabs) {
      if (bounds.high.y < slab.low.y - gap || bounds.low.y > slab.high.y + gap) continue;
      const Outline level = Clipped(outline, 1, slab.low.y - gap, slab.high.y + gap);
      for (const Vec3& point : Clipped(level, 0, slab.low.x - gap, slab.high.x + gap)) {
        lift = std::max(lift, point.z + gap - slab.low.z);
      }
    }
  });
  return lift;
}

Hanging HangAt(const Bust& bust, const PendantHull& hull, const Vec3& pivot, double gap, double swing) {
  const Trunk& trunk = bust.trunk;
  const Vec3 up = Cos(swing) * trunk.up - Sin(swing) * trunk.forward;
  Transform placing{trunk.side, up, Cross(trunk.side, up), pivot};
  placing.origin += LiftFor(bust, hull, placing, gap) * placing.z;
  return {.placing = placing,
          .swing = swing,
          .top_distance = bust.support.Closest(placing.Point(hull.top)).distance,
          .tip_distance = bust.support.Closest(placing.Point(hull.tip)).distance};
}

}  // namespace

PendantHull HullOf(const TriangleMesh& pendant) {
  constexpr int kSlabs = 8;
  const Box bounds = pendant.Bounds();
  const double thickness = (bounds.high.y - bounds.low.y) / kSlabs;
  const auto slab_at = [&](double y) { return std::min(static_cast<int>((y - bounds.low.y) / thickness), kSlabs - 1); };
  PendantHull hull{.slabs = std::vector<Box>(kSlabs),
                   .top = {0, bounds.high.y, bounds.low.z},
                   .tip = {0, bounds.low.y, bounds.low.z}};
  for (int face = 0; face < pendant.faces.size(); ++face) {
    const Outline outline{pendant.Corner(face, 0), pendant.Corner(face, 1), pendant.Corner(face, 2)};
    const auto [low, high] = std::minmax({outline[0].y, outline[1].y, outline[2].y});
    for (int slab = slab_at(low); slab <= slab_at(high); ++slab) {
      const double floor = bounds.low.y + slab * thickness;
      for (const Vec3& point : Clipped(outline, 1, floor, floor + thickness)) hull.slabs[slab].Add(point);
    }
  }
  std::erase_if(hull.slabs, [](const Box& slab) { return slab.Empty(); });
  return hull;
}

Hanging Hang(const Bust& bust, const PendantHull& hull, const Vec3& pivot, double gap) {
  constexpr int kHalvings = 12;
  double low = Radians(-65), high = Radians(75);
  Hanging hanging;
  for (int halving = 0; halving < kHalvings; ++halving) {
    hanging = HangAt(bust, hull, pivot, gap, (low + high) / 2);
    (hanging.tip_distance < hanging.top_distance ? low : high) = hanging.swing;
  }
  return hanging;
}

}  // namespace vix::fit::necklace
