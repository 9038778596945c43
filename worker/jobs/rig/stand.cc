#include "worker/jobs/rig/stand.h"

#include "kernel/base/status_macros.h"
#include "worker/jobs/move_model.h"
#include "worker/jobs/rig/vrm_humanoid.h"

namespace vix::rig {

absl::Status Stand(Scene& scene, Survey& survey, bool face_forward, std::optional<double> height,
                   std::vector<std::string>& warnings) {
  const Facing facing = survey.sidecar.facing;
  Similarity change;
  if (face_forward) {
    if (facing.by == Evidence::kUnknown) {
      return absl::FailedPreconditionError(
          "It has no legs or arms to tell its front by, which --face-forward needs. Give its facing with --roles.");
    }
    VIX_ASSIGN_OR_RETURN(change, ChangeFor({.up = facing.up, .forward = facing.forward}, Box()));
    if (survey.corrections.facing) survey.corrections.facing = {.by = Evidence::kUser};
    if (change != Similarity() && IsVrm0(scene)) {
      warnings.emplace_back("VRM 0.x faces -z by convention, so an avatar program will show this model from behind.");
    }
  }
  if (height) {
    const std::optional<double> present = survey.sidecar.proportions.height;
    if (!present) return absl::InvalidArgumentError("It shows no body to take a height from, which --height needs.");
    VIX_ASSIGN_OR_RETURN(const Similarity scaling,
                         ChangeFor({.height = height}, {.low = {}, .high = {0, *present, 0}}));
    change.scale = scaling.scale;
  }
  if (change == Similarity()) return absl::OkStatus();
  MoveModel(scene, change);
  Resurvey(scene, survey);
  return absl::OkStatus();
}

}  // namespace vix::rig
