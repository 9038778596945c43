// The triangles round one point, in no order: they need not form a disc.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernel/lod/surface.h"

namespace vix::lod {

// A point with more triangles waits until its neighbours have merged, so that no step is quadratic in a valence.
inline constexpr int kLargestFan = 64;

// A triangle, seen from the fan's centre. Its other corners come in its own order.
struct Blade {
  int triangle;
  int corner;
  int wedge;
  std::array<int, 2> rim_points, rim_wedges;

  bool Has(int point) const { return rim_points[0] == point || rim_points[1] == point; }
  int WedgeAt(int point) const { return rim_wedges[rim_points[0] == point ? 0 : 1]; }
};

// A point may move only along an edge of the highest kind that it has.
enum class EdgeKind : uint8_t {
  kSmooth,
  kSeam,    // Its sides differ in more than their normals, or there are more than two.
  kFold,    // Its two sides lie back to back.
  kBorder,  // More of its sides run one way than the other, as when it has only one.
};

// An edge from the fan's centre.
struct Spoke {
  int point;
  int sides;
  int balance;                             // The sides that run outward, less those that run inward.
  int near_wedge, far_wedge, third_point;  // On its first side.
  EdgeKind kind;
};

class Fan {
 public:
  // `corners` gives the points of each triangle, or kNone for one that is gone. `at_point` has at most kLargestFan
  // items, each 3 * triangle + corner.
  Fan(const Surface& surface, std::span<const Triangle> corners, std::span<const int> at_point) {
    for (const int item : at_point) {
      const int triangle = item / 3, corner = item % 3, next = (corner + 1) % 3, last = (corner + 2) % 3;
      const Triangle &points = corners[triangle], &wedges = surface.triangles[triangle];
      if (points[0] == kNone) continue;
      blades_[blade_count_++] = {
          triangle, corner, wedges[corner], {points[next], points[last]}, {wedges[next], wedges[last]}};
      one_wedge_ = one_wedge_ && wedges[corner] == blades_[0].wedge;
      AddSide(surface, points[next], wedges[corner], wedges[next], points[last], 1);
      AddSide(surface, points[last], wedges[corner], wedges[last], points[next], -1);
    }
    for (const Spoke& spoke : spokes()) kind_ = std::max(kind_, spoke.kind);
  }

  std::span<const Blade> blades() const { return std::span(blades_).first(blade_count_); }
  std::span<const Spoke> spokes() const { return std::span(spokes_).first(spoke_count_); }
  bool HasOneWedge() const { return one_wedge_; }
  EdgeKind kind() const { return kind_; }

  const Spoke* SpokeTo(int point) const {
    for (const Spoke& spoke : spokes()) {
      if (spoke.point == point) return &spoke;
    }
    return nullptr;
  }

  // The triangle that `blade`, of another fan, would lie back to back with if its centre moved to this one's.
  const Blade* Opposite(const Blade& blade) const {
    for (const Blade& own : blades()) {
      if (own.rim_points[0] == blade.rim_points[1] && own.rim_points[1] == blade.rim_points[0]) return &own;
    }
    return nullptr;
  }

 private:
  void AddSide(const Surface& surface, int point, int near_wedge, int far_wedge, int third_point, int way) {
    const auto same_paint = [&](int a, int b) { return a == b || surface.wedges[a].paint == surface.wedges[b].paint; };
    for (Spoke& spoke : std::span(spokes_).first(spoke_count_)) {
      if (spoke.point != point) continue;
      const bool smooth =
          ++spoke.sides == 2 && same_paint(spoke.near_wedge, near_wedge) && same_paint(spoke.far_wedge, far_wedge);
      spoke.kind = smooth ? EdgeKind::kSmooth : EdgeKind::kSeam;
      if (spoke.sides == 2 && spoke.third_point == third_point) spoke.kind = EdgeKind::kFold;
      spoke.balance += way;
      if (spoke.balance != 0) spoke.kind = EdgeKind::kBorder;
      return;
    }
    spokes_[spoke_count_++] = {point, 1, way, near_wedge, far_wedge, third_point, EdgeKind::kBorder};
  }

  std::array<Blade, kLargestFan> blades_;
  std::array<Spoke, 2 * kLargestFan> spokes_;
  int blade_count_ = 0, spoke_count_ = 0;
  bool one_wedge_ = true;
  EdgeKind kind_ = EdgeKind::kSmooth;
};

}  // namespace vix::lod
