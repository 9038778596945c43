#include "worker/jobs/bake.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "worker/jobs/atlas_step.h"
#include "worker/jobs/bake_step.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/section.h"

namespace vix {

absl::StatusOr<JobResult> RunBake(const v1::BakeSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(Asset low, ReadSource(input, v1::PlacementSettings(), result));
  VIX_ASSIGN_OR_RETURN(const Scene high, ReadSettingModel(input, settings.from().name(), result));
  absl::StatusOr<BakeOutcome> outcome =
      BakeOnto(low.scene, high, settings.textures(), settings.maps(), kUsualFeatureAngle, progress);
  if (!outcome.ok()) return input.source.Blame(outcome.status());
  std::ranges::move(outcome->warnings, std::back_inserter(result.warnings));
  AddSection(result, "bake", outcome->report_json, outcome->summary);

  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.95));
  VIX_RETURN_IF_ERROR(AddModels(low.scene, input.formats, {}, result));
  return result;
}

}  // namespace vix
