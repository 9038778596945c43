// Lines and closest points on a large mesh, through Embree.
//
// Embree's own triangle tests round differently on each instruction set. So it gets only padded boxes, and names the
// faces that may matter. Each is then tested in doubles, and a tie goes to the lowest face.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/bake/placed_surface.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace vix::bake {

struct Line {
  Vec3 origin, direction;  // The direction has unit length.
};

struct FaceHit {
  int face = kNone;
  Weights weights{};
  double along = 0;   // How far in the line's direction; negative behind its origin.
  bool back = false;  // Whether the face's normal points against that direction.
};

// Möller and Trumbore 1997.
[[gnu::always_inline]] inline std::optional<FaceHit> Crossing(const TriangleMesh& mesh, const Line& line, int face) {
  constexpr double kOverlap = 1e-9;    // Keeps a line from slipping between two faces.
  constexpr double kLeastSine = 1e-7;  // Below this, rounding could put the crossing outside the face's box.
  const Vec3 &a = mesh.Corner(face, 0), ab = mesh.Corner(face, 1) - a, ac = mesh.Corner(face, 2) - a;
  const Vec3 p = Cross(line.direction, ac), offset = line.origin - a, q = Cross(offset, ab);
  // Most candidates fail, so the division waits.
  const double determinant = Dot(ab, p), sign = std::copysign(1.0, determinant), whole = sign * determinant;
  const double u = sign * Dot(offset, p), v = sign * Dot(line.direction, q);
  if (!(std::min({u, v, whole - u - v}) >= -kOverlap * whole)) return std::nullopt;
  if (Square(determinant) <= Square(kLeastSine) * SquaredLength(ab) * SquaredLength(ac)) return std::nullopt;
  const double inverse = 1 / whole;
  return FaceHit{face, {1 - (u + v) * inverse, u * inverse, v * inverse}, sign * Dot(ac, q) * inverse, sign > 0};
}

// Queries may run on many threads at once.
class FaceFinder {
 public:
  // The mesh must outlive the finder. `embree_options` is for tests, such as "isa=sse2".
  static absl::StatusOr<FaceFinder> Build(const TriangleMesh& mesh, const std::string& embree_options = "");

  // Replaces `hits` with every crossing within `reach` of the origin, on either side, in order along the line.
  void Crossings(const Line& line, double reach, std::vector<FaceHit>& hits) const;

  // Whether a face lies ahead, within `reach`.
  bool Blocked(const Line& line, double reach) const;

  // The point closest to the line's origin, among the faces within `reach` that are accepted.
  std::optional<FaceHit> Closest(const Line& line, double reach, absl::FunctionRef<bool(int face)> accept) const;

  // Calls `visit` with each face within `reach` of the point, and some more, in any order, until it returns true.
  void Around(const Vec3& point, double reach, absl::FunctionRef<bool(int face)> visit) const;

 private:
  // The mesh in Embree's frame, where it spans at most the unit cube.
  struct Framed {
    const TriangleMesh* mesh;
    Vec3 origin;
    double scale;

    Vec3 Local(const Vec3& p) const { return scale * (p - origin); }
  };

  // Calls `visit` with each face near the stretch of the line, until it returns true.
  void Walk(const Line& line, double from, double to, absl::FunctionRef<bool(int face)> visit) const;

  // The same for those within `reach` of the point. `visit` gives the reach from then on.
  void Search(const Vec3& point, double reach, absl::FunctionRef<double(int face)> visit) const;

  std::unique_ptr<Framed> framed_;
  std::shared_ptr<RTCDeviceTy> device_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace vix::bake
