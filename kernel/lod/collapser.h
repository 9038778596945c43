// What it costs to merge a point into a neighbour, whether it may be done, and doing it.
#pragma once

#include <array>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "kernel/base/buckets.h"
#include "kernel/lod/fan.h"
#include "kernel/lod/field_quadrics.h"
#include "kernel/lod/surface.h"

namespace vix::lod {

// Twice the area over the sum of the squared sides: 0.29 at most.
inline double Plumpness(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double sides = SquaredLength(b - a) + SquaredLength(c - b) + SquaredLength(a - c);
  return sides > 0 ? Length(Cross(b - a, c - a)) / sides : 0;
}

inline constexpr double kNoArea = 1e-6;  // Below this Plumpness, a normal is mostly rounding error.

struct Collapse {
  int into = kNone;
  double cost = kInfinity;  // A squared length.
};

class Collapser {
 public:
  // Drops the triangles that have a point twice. The surface must outlive this.
  explicit Collapser(Surface& surface);

  int triangle_count() const { return triangle_count_; }

  // Removes collapsed triangles from the surface. Until the next call, a point may take part in one collapse at most.
  void Compact();

  bool IsHeld(int point) const;

  // The point's cheapest collapse. Unless `checked`, by the quadrics alone: it may cost more, or not be allowed.
  // Safe on many threads at once.
  Collapse Cheapest(int point, bool checked) const;

  // Does the collapse if it is allowed and costs no more than `limit`. Then flags the points whose fans changed.
  bool Try(int point, int into, double limit, std::vector<uint8_t>& changed);

  // Removes every triangle at these points, unless no other is left. They are all the points of a connected piece.
  void RemovePiece(std::span<const int> points);

 private:
  // What a wedge of the point that goes becomes. One that becomes itself is carried to the other point.
  struct Move {
    int from, to;
  };
  using Moves = absl::InlinedVector<Move, 8>;

  bool IsHub(int point) const { return at_point_[point].size() > kLargestFan; }
  Fan FanOf(int point) const { return {surface_, corners_, at_point_[point]}; }
  bool MayMove(int point, const Fan& fan, const Spoke& along) const;

  void SumQuadrics();
  void AddFences(int point);

  bool FindMoves(const Fan& fan, const Spoke& along, Moves& moves) const;
  int BestWedgeOfPaint(int wedge, int into, int paint) const;
  double QuadricCost(int point, int into, const Moves& moves) const;

  double CheckedCost(int point, const Fan& fan, int into, const Fan& other, const Moves& moves, double cost) const;
  double TurnCost(int point, const Blade& blade, int into) const;
  Vec3 RingNormal(int point) const;
  bool FoldsTexture(const Blade& blade, const Moves& moves) const;
  double SquaredDrop(int point, const Fan& fan, int into, double enough) const;
  double TopologyCost(int point, const Fan& fan, int into, const Fan& other) const;

  void Apply(int point, const Fan& fan, int into, const Fan& other, const Moves& moves);

  Surface& surface_;
  std::vector<Vec3> points_;       // About their centre, or a far-off mesh would lose its quadrics in rounding.
  std::vector<Triangle> corners_;  // The points of each triangle.
  std::vector<std::array<float, 3>> facing_;  // Each triangle's first normal, or zero if it had none.
  Buckets at_point_;
  FieldQuadrics shape_, slide_, tone_;  // The first has the planes of the faces as well as the motion.
  int triangle_count_ = 0;
};

}  // namespace vix::lod
