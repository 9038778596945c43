// Giving a scene a new layout, in any job. Its textures move with it, and the result gets the section "atlas".
#pragma once

#include "kernel/scene/scene.h"
#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

inline constexpr double kUsualFeatureAngle = 35;  // For the jobs that have no such setting.

struct LayoutSettings {
  const v1::TextureSettings& textures;
  const v1::AtlasSettings& atlas;
  double feature_angle = kUsualFeatureAngle;
  v1::UnwrapStage until = v1::UNWRAP_STAGE_PACKED;  // Unspecified is the same.
};

// An unspecified mode is `never`.
absl::Status UnwrapStep(Scene& scene, v1::UnwrapMode mode, const LayoutSettings& settings, Progress& progress,
                        JobResult& result);

absl::Status PackStep(Scene& scene, bool keep_stacked, const LayoutSettings& settings, Progress& progress,
                      JobResult& result);

}  // namespace vix
