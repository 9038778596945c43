// Exact mirror symmetry: half of a surface is remeshed, and its quads are reflected.
#pragma once

#include <vector>

#include "kernel/condition/condition.h"
#include "kernel/mesh/mesh.h"

namespace vix {

// The points p with normal . p + offset = 0. The normal is not zero.
struct Plane {
  Vec3 normal;
  double offset = 0;
};

struct SymmetryReport {
  bool exact = false;    // Whether mirrored coordinates differ only in a sign bit. Otherwise they are rounded.
  double asymmetry = 0;  // From the source's mirror image to the source: the mean distance over the diagonal.
};

// A rigid frame in which a plane is where one coordinate is 0. For x = 0, y = 0 and z = 0 it changes no bit.
class MirrorFrame {
 public:
  explicit MirrorFrame(const Plane& plane);

  int axis() const { return axis_; }
  bool exact() const { return exact_; }
  Vec3 DirectionToLocal(const Vec3& direction) const;
  Vec3 ToLocal(const Vec3& point) const { return DirectionToLocal(point - origin_); }
  Vec3 ToWorld(const Vec3& point) const;
  Vec3 Reflect(const Vec3& point) const;

  // Turns the frame over, so that the other half is the positive one.
  void TurnOver();

 private:
  int axis_ = 0;
  bool exact_ = false;
  Vec3 origin_;
  std::array<Vec3, 3> rows_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

// The part of a surface on the frame's positive side, in the frame's coordinates, with its new border exactly on the
// plane. The cut is made about `gap` from the plane, where it meets no vertex and so leaves a manifold.
ConditionedSurface PositiveHalf(const ConditionedSurface& surface, const MirrorFrame& frame, double gap);

// The quads and then their mirror images, in the same order. Vertices on the plane are shared.
QuadMesh WithMirrorImage(const QuadMesh& half, int axis);

}  // namespace vix
