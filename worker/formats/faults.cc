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

}  // namespace vix
