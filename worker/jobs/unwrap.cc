#include "worker/jobs/unwrap.h"

#include "kernel/base/status_macros.h"
#include "worker/jobs/atlas_step.h"
#include "worker/jobs/model_io.h"

namespace vix {
namespace {

absl::StatusOr<JobResult> Run(const JobInput& input, Progress& progress,
                              absl::FunctionRef<absl::Status(Scene&, JobResult&)> step) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(Asset asset, ReadSource(input, {}, result));
  if (Instances(asset.scene).empty()) return input.source.Blame(absl::InvalidArgumentError("It has no faces."));
  VIX_RETURN_IF_ERROR(input.source.Blame(step(asset.scene, result)));
  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.95));
  VIX_RETURN_IF_ERROR(AddModels(asset.scene, input.formats, {}, result));
  return result;
}

}  // namespace

absl::StatusOr<JobResult> RunUnwrap(const v1::UnwrapSettings& settings, const JobInput& input, Progress& progress) {
  return Run(input, progress, [&](Scene& scene, JobResult& result) {
    const LayoutSettings layout{.textures = settings.textures(), .atlas = settings.atlas(), .until = settings.until()};
    return UnwrapStep(scene, v1::UNWRAP_MODE_ALWAYS, layout, progress, result);
  });
}

absl::StatusOr<JobResult> RunPack(const v1::PackSettings& settings, const JobInput& input, Progress& progress) {
  return Run(input, progress, [&](Scene& scene, JobResult& result) {
    return PackStep(scene, settings.keep_stacked(), {settings.textures(), settings.atlas()}, progress, result);
  });
}

}  // namespace vix
