#include "worker/jobs/retopo.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "kernel/remesh/decimate.h"
#include "kernel/transfer/inherit.h"
#include "worker/formats/gltf/stale_textures.h"
#include "worker/formats/wording.h"
#include "worker/jobs/atlas_step.h"
#include "worker/jobs/bake_step.h"
#include "worker/jobs/distance_model.h"
#include "worker/jobs/retopo_problem.h"
#include "worker/jobs/retopo_report.h"
#include "worker/jobs/retopo_stages.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

void Warn(const std::vector<std::string>& warnings, JobResult& result) {
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
}

// A generated model's atlas has thousands of islands, and keeping each costs quads.
absl::Status WithAdvice(const absl::Status& failure, const RetopoSource& source) {
  if (source.seams.empty() || !(absl::IsOutOfRange(failure) || absl::IsFailedPrecondition(failure))) return failure;
  return {failure.code(), absl::StrCat(failure.message(), " Leaving out --keep-uv-seams may also help.")};
}

template <int N>
void WarnOfLostMaterials(const FaceMesh<N>& mesh, const Legend& legend, JobResult& result) {
  std::set<int> lost(legend.material_of_region.begin(), legend.material_of_region.end());
  lost.erase(kNone);
  for (int face = 0; face < mesh.faces.size(); ++face) lost.erase(legend.material_of_region[mesh.Region(face)]);
  for (const int material : lost) {
    result.warnings.push_back(absl::StrCat("No face of the result has the material ",
                                           Quoted(legend.materials[material].name),
                                           ": its faces were too small, hidden, or lay flat on others."));
  }
}

// The steps from a source that has been read to the finished scene.
class Pipeline {
 public:
  Pipeline(const v1::RetopoSettings& settings, const Asset& source, Progress& progress, JobResult& result)
      : settings_(settings), source_(source), progress_(progress), result_(result) {}

  absl::StatusOr<Asset> Run(RetopoOptions options) {
    VIX_ASSIGN_OR_RETURN(Asset low, Remesh(std::move(options)));
    if (settings_.remesh().distance_model()) {
      VIX_RETURN_IF_ERROR(progress_.Begin("distance", 0.58));
      VIX_RETURN_IF_ERROR(AddDistanceModel(source_.scene, low.scene, result_));
    }
    const LayoutSettings layout{settings_.textures(), settings_.atlas(), settings_.remesh().feature_angle()};
    VIX_RETURN_IF_ERROR(progress_.Begin("chart", 0.6));
    VIX_RETURN_IF_ERROR(UnwrapStep(low.scene, settings_.unwrap(), layout, progress_, result_));
    VIX_RETURN_IF_ERROR(Bake(low.scene));
    return low;
  }

 private:
  // The problem holds a copy of the source's triangles, which goes before the baker makes its own.
  absl::StatusOr<Asset> Remesh(RetopoOptions options) {
    VIX_ASSIGN_OR_RETURN(const RetopoProblem problem, PoseProblem(settings_.remesh(), std::move(options), source_));
    Warn(problem.warnings, result_);
    keeps_coordinates_ = problem.has_coordinates && settings_.unwrap() != v1::UNWRAP_MODE_ALWAYS;
    return settings_.remesh().has_triangles() ? MakeTriangles(problem) : MakeQuads(problem);
  }

  absl::StatusOr<Asset> MakeQuads(const RetopoProblem& problem) {
    const absl::StatusOr<Retopology> made = Retopologize(problem.source, problem.options, progress_);
    if (!made.ok()) return WithAdvice(made.status(), problem.source);
    result_.report_json = RetopoReport(problem, *made);
    result_.summary = RetopoSummary(problem, *made);
    Warn(made->warnings, result_);
    if (settings_.remesh().dump_stages()) {
      std::ranges::move(StageFiles(made->stages, Unflatten(made->mesh, problem.legend)),
                        std::back_inserter(result_.artefacts));
    }
    VIX_ASSIGN_OR_RETURN(Asset low, Dress(made->mesh, problem.legend));
    low.mirrored = made->symmetry && made->symmetry->exact;
    return low;
  }

  absl::StatusOr<Asset> MakeTriangles(const RetopoProblem& problem) {
    VIX_ASSIGN_OR_RETURN(const Decimation made, Decimate(problem.source, settings_.remesh().triangles(),
                                                         problem.options.feature_angle, progress_));
    result_.report_json = DecimationReport(problem, made);
    result_.summary = DecimationSummary(problem, made);
    Warn(made.warnings, result_);
    return Dress(made.mesh, problem.legend);
  }

  // From bare faces to a scene with the source's names, materials and rig.
  template <int N>
  absl::StatusOr<Asset> Dress(const FaceMesh<N>& mesh, const Legend& legend) {
    WarnOfLostMaterials(mesh, legend, result_);
    if (settings_.thumbnail()) {
      VIX_RETURN_IF_ERROR(progress_.Begin("thumbnail", 0.55));
      VIX_RETURN_IF_ERROR(AddThumbnail(mesh, result_));
    }
    VIX_ASSIGN_OR_RETURN(Inheritance inherited,
                         Inherit(source_.scene, mesh, legend, {.coordinates = keeps_coordinates_}, progress_));
    if (!keeps_coordinates_) DropStaleTextures(inherited.scene);
    ReportInheritance(inherited.report, result_);
    Warn(inherited.warnings, result_);
    return Asset{.scene = std::move(inherited.scene), .placement = source_.placement};
  }

  absl::Status Bake(Scene& low) {
    v1::MapSettings maps = settings_.maps();
    if (settings_.unwrap() == v1::UNWRAP_MODE_NEVER) {
      if ((maps.bake() != "auto" && maps.bake() != "none") || maps.has_metallic()) {
        result_.warnings.emplace_back("--unwrap never bakes nothing, so --bake and --metallic had no effect.");
      }
      AddSection(result_, "bake");
      return absl::OkStatus();
    }
    // The source's own textures still fit.
    if (keeps_coordinates_ && maps.bake() == "auto") maps.set_bake("none");
    VIX_RETURN_IF_ERROR(progress_.Begin("bake", 0.75));
    VIX_ASSIGN_OR_RETURN(const BakeOutcome baked, BakeOnto(low, source_.scene, settings_.textures(), maps,
                                                           settings_.remesh().feature_angle(), progress_));
    AddSection(result_, "bake", baked.report_json, baked.summary);
    Warn(baked.warnings, result_);
    return absl::OkStatus();
  }

  const v1::RetopoSettings& settings_;
  const Asset& source_;
  Progress& progress_;
  JobResult& result_;
  bool keeps_coordinates_ = false;
};

}  // namespace

absl::StatusOr<Asset> MakeRetopology(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress,
                                     JobResult& result) {
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(RetopoOptions options, ReadRetopoOptions(settings.remesh(), input));
  VIX_ASSIGN_OR_RETURN(const Asset source, ReadSource(input, settings.placement(), result));
  absl::StatusOr<Asset> low = Pipeline(settings, source, progress, result).Run(std::move(options));
  if (!low.ok()) return input.source.Blame(low.status());
  return low;
}

absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_ASSIGN_OR_RETURN(const Asset asset, MakeRetopology(settings, input, progress, result));
  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.98));
  VIX_RETURN_IF_ERROR(AddModels(asset.scene, input.formats, {.mirrored = asset.mirrored}, result));
  return result;
}

}  // namespace vix
