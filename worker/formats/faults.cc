#include "worker/formats/faults.h"

#include "worker/formats/wording.h"

namespace vix {

absl::Status Refusal(const std::string& predicate) { return absl::InvalidArgumentError(predicate); }

absl::Status FaultAt(const std::string& place, const std::string& cause) {
  return Refusal("has a fault at " + place + ": " + cause + ".");
}

absl::Status Truncated(const std::string& evidence) {
  return Refusal("is truncated: " + evidence + ". Copy or export it again.");
}

absl::Status NoFaces(int64_t points) {
  if (points == 0) return Refusal("has no faces. Export it again with its meshes selected.");
  return Refusal("has " + Counted(points, "point", "points") + " and no faces: it is a point cloud. Mesh it first.");
}

absl::Status CheckSize(int64_t vertices, int64_t triangles) {
  const auto too_many = [](int64_t count, const std::string& what, int64_t limit) {
    return absl::ResourceExhaustedError("has " + Grouped(count) + " " + what + ", and the limit is " + Grouped(limit) +
                                        ". Split it first.");
  };
  if (triangles > kMaxTriangles) return too_many(triangles, "triangles", kMaxTriangles);
  if (vertices > kMaxVertices) return too_many(vertices, "vertices", kMaxVertices);
  return absl::OkStatus();
}

}  // namespace vix
