#include "worker/jobs/retopo.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "kernel/preview/render.h"
#include "worker/formats/image/encode_image.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/retopo_problem.h"
#include "worker/jobs/retopo_report.h"
#include "worker/jobs/retopo_stages.h"

namespace vix {
namespace {

constexpr int kThumbnailSize = 1024;

// A generated model's atlas has thousands of islands, and keeping each costs quads.
absl::Status WithAdvice(const absl::Status& failure, const RetopoSource& source) {
  if (source.seams.empty() || !(absl::IsOutOfRange(failure) || absl::IsFailedPrecondition(failure))) return failure;
  return {failure.code(), absl::StrCat(failure.message(), " Leaving out --keep-uv-seams may also help.")};
}

absl::StatusOr<std::string> Thumbnail(const QuadMesh& mesh) {
  return EncodePng(Render(mesh, Frame(mesh.positions, Viewpoint(), kThumbnailSize, kThumbnailSize)));
}

}  // namespace

absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(const RetopoProblem problem, ReadProblem(settings.remesh(), input));

  const absl::StatusOr<Retopology> retopology = Retopologize(problem.source, problem.options, progress);
  if (!retopology.ok()) return input.source.Blame(WithAdvice(retopology.status(), problem.source));
  JobResult result{.warnings = problem.warnings,
                   .report_json = RetopoReport(problem, *retopology),
                   .summary = RetopoSummary(problem, *retopology)};
  std::ranges::copy(retopology->warnings, std::back_inserter(result.warnings));

  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.96));
  const Scene scene = Unflatten(retopology->mesh, problem.legend);
  const bool mirrored = retopology->symmetry && retopology->symmetry->exact;
  VIX_RETURN_IF_ERROR(AddModels(scene, input, {.mirrored = mirrored}, result));
  if (settings.remesh().dump_stages())
    std::ranges::move(StageFiles(retopology->stages, scene), std::back_inserter(result.artefacts));
  if (settings.thumbnail()) {
    VIX_RETURN_IF_ERROR(progress.Begin("thumbnail", 0.98));
    VIX_ASSIGN_OR_RETURN(std::string png, Thumbnail(retopology->mesh));
    result.artefacts.push_back({.name = "thumbnail.png", .bytes = std::move(png)});
  }
  return result;
}

}  // namespace vix
