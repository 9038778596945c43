#include "worker/jobs/retopo.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/jobs/retopo_problem.h"
#include "worker/jobs/retopo_report.h"
#include "worker/jobs/retopo_stages.h"

namespace vix {
namespace {

// A generated model's atlas has thousands of islands, and keeping each costs quads.
absl::Status WithAdvice(const absl::Status& failure, const RetopoSource& source) {
  if (source.seams.empty() || !(absl::IsOutOfRange(failure) || absl::IsFailedPrecondition(failure))) return failure;
  return {failure.code(), absl::StrCat(failure.message(), " Leaving out --keep-uv-seams may also help.")};
}

}  // namespace

absl::StatusOr<Asset> MakeRetopology(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress,
                                     JobResult& result) {
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(RetopoOptions options, ReadRetopoOptions(settings.remesh(), input));
  VIX_ASSIGN_OR_RETURN(Asset asset, ReadSource(input, settings.placement(), result));
  const absl::StatusOr<RetopoProblem> problem = PoseProblem(settings.remesh(), std::move(options), asset);
  if (!problem.ok()) return input.source.Blame(problem.status());
  asset.scene = {};  // The remesher needs the memory.

  const absl::StatusOr<Retopology> retopology = Retopologize(problem->source, problem->options, progress);
  if (!retopology.ok()) return input.source.Blame(WithAdvice(retopology.status(), problem->source));
  result.report_json = RetopoReport(*problem, *retopology);
  result.summary = RetopoSummary(*problem, *retopology);
  std::ranges::copy(problem->warnings, std::back_inserter(result.warnings));
  std::ranges::copy(retopology->warnings, std::back_inserter(result.warnings));

  asset.scene = Unflatten(retopology->mesh, problem->legend);
  asset.mirrored = retopology->symmetry && retopology->symmetry->exact;
  if (settings.remesh().dump_stages()) {
    std::ranges::move(StageFiles(retopology->stages, asset.scene), std::back_inserter(result.artefacts));
  }
  if (settings.thumbnail()) {
    VIX_RETURN_IF_ERROR(progress.Begin("thumbnail", 0.95));
    VIX_RETURN_IF_ERROR(AddThumbnail(retopology->mesh, result));
  }
  return asset;
}

absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_ASSIGN_OR_RETURN(const Asset asset, MakeRetopology(settings, input, progress, result));
  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.98));
  VIX_RETURN_IF_ERROR(AddModels(asset.scene, input.formats, {.mirrored = asset.mirrored}, result));
  return result;
}

}  // namespace vix
