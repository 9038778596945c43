// Lines and closest points on a large mesh, through Embree.
//
// Embree's own triangle tests round differently on each instruction set. So it gets only padded boxes, and names the
// faces that may matter. Each is then tested in doubles, and a tie goes to the lowest face.
#pragma once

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

// Queries may run on many threads at once.
class FaceFinder {
 public:
  // The mesh must outlive the finder. `embree_options` is for tests, such as "isa=sse2".
  static absl::StatusOr<FaceFinder> Build(const TriangleMesh& mesh, const std::string& embree_options = "");

  std::optional<FaceHit> Crossing(const Line& line, int face) const;

  // Replaces `hits` with every crossing within `reach` of the origin, on either side, in order along the line.
  void Crossings(const Line& line, double reach, std::vector<FaceHit>& hits) const;

  // Whether a face lies ahead, within `reach`.
  bool Blocked(const Line& line, double reach) const;

  // The point closest to the line's origin, among the faces within `reach` that are accepted.
  std::optional<FaceHit> Closest(const Line& line, double reach, absl::FunctionRef<bool(int face)> accept) const;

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

  std::unique_ptr<Framed> framed_;
  std::shared_ptr<RTCDeviceTy> device_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace vix::bake
