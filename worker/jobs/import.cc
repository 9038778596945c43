#include "worker/jobs/import.h"

#include "kernel/base/status_macros.h"
#include "worker/jobs/model_io.h"

namespace vix {

absl::StatusOr<JobResult> RunImport(const v1::ImportSettings& settings, const JobInput& input, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(LoadedModel model, ReadSource(input));
  JobResult result{.warnings = std::move(model.warnings), .report_json = "{}"};

  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.8));
  VIX_RETURN_IF_ERROR(AddModels(model.scene, input, {.compress = settings.compress()}, result));
  return result;
}

}  // namespace vix
