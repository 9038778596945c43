#include "worker/jobs/import.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "kernel/field/signed_distance.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/vertices.h"
#include "worker/jobs/atlas_step.h"
#include "worker/jobs/import_report.h"
#include "worker/jobs/retopo.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

v1::RetopoSettings RetopoSettingsOf(const v1::ImportSettings& settings) {
  v1::RetopoSettings retopo;
  *retopo.mutable_remesh() = settings.remesh();
  *retopo.mutable_placement() = settings.placement();
  retopo.set_unwrap(settings.has_unwrap() ? settings.unwrap() : v1::UNWRAP_MODE_WHEN_MISSING);
  *retopo.mutable_textures() = settings.textures();
  *retopo.mutable_atlas() = settings.atlas();
  *retopo.mutable_maps() = settings.maps();
  retopo.set_thumbnail(settings.thumbnail());
  return retopo;
}

absl::StatusOr<Asset> Prepare(const v1::ImportSettings& settings, const JobInput& input, Progress& progress,
                              JobResult& result) {
  if (settings.retopo()) {
    VIX_ASSIGN_OR_RETURN(Asset asset, MakeRetopology(RetopoSettingsOf(settings), input, progress, result));
    AddSection(result, "retopo", std::exchange(result.report_json, ""));
    AddSection(result, "atlas");
    return asset;
  }
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(Asset asset, ReadSource(input, settings.placement(), result));
  AddSection(result, "retopo");
  VIX_RETURN_IF_ERROR(input.source.Blame(
      UnwrapStep(asset.scene, settings.unwrap(), {settings.textures(), settings.atlas()}, progress, result)));
  if (settings.thumbnail()) {
    VIX_RETURN_IF_ERROR(progress.Begin("thumbnail", 0.3));
    VIX_RETURN_IF_ERROR(AddThumbnail(Flatten(asset.scene).soup, result));
  }
  return asset;
}

void WarnOfStepsThatObjLacks(const v1::ImportSettings& settings, JobResult& result) {
  std::vector<std::string> lacks;
  if (settings.lods() > 0) lacks.emplace_back("levels of detail (--lods)");
  if (settings.meshlets()) lacks.emplace_back("meshlets (--meshlets)");
  if (settings.distance_field()) lacks.emplace_back("a distance field (--distance-field)");
  if (settings.compress()) lacks.emplace_back("compression (--compress)");
  if (lacks.empty()) return;
  result.warnings.push_back("Only a glTF output gets these, as .obj can't hold them: " + absl::StrJoin(lacks, ", ") +
                            ".");
}

// Each step is built from the triangles that the one before leaves.
absl::StatusOr<ImportSteps> MakeGameReady(const v1::ImportSettings& settings, Scene& scene, Progress& progress) {
  ImportSteps steps;
  VIX_RETURN_IF_ERROR(progress.Begin("triangulate", 0.35));
  for (Mesh& mesh : scene.meshes) UnfoldCorners(mesh);
  if (settings.lods() > 0) {
    VIX_ASSIGN_OR_RETURN(steps.lods, AddLods(scene, {settings.lods(), settings.lod_ratio()}, progress));
  }
  if (settings.meshlets()) {
    VIX_ASSIGN_OR_RETURN(steps.meshlets, AddMeshlets(scene, progress));
  }
  if (settings.distance_field()) {
    VIX_RETURN_IF_ERROR(progress.Begin("distance field", 0.7));
    VIX_ASSIGN_OR_RETURN(scene.distance_field,
                         SignedDistance(Flatten(scene).soup, settings.distance_field_resolution(), progress));
  }
  if (!settings.keep_order()) {
    VIX_RETURN_IF_ERROR(progress.Begin("order", 0.8));
    steps.vertex_cache = OrderForVertexCache(scene);
  }
  return steps;
}

}  // namespace

absl::StatusOr<JobResult> RunImport(const v1::ImportSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_ASSIGN_OR_RETURN(Asset asset, Prepare(settings, input, progress, result));
  const WriteOptions options{
      .mirrored = asset.mirrored, .compress = settings.compress(), .paired = ArePaired(input.formats)};

  // OBJ is written first, while the polygons are whole.
  std::vector<std::string> gltf_formats = input.formats;
  if (std::erase(gltf_formats, "obj") > 0) {
    VIX_RETURN_IF_ERROR(progress.Begin("write", 0.3));
    VIX_RETURN_IF_ERROR(AddModels(asset.scene, {"obj"}, options, result));
    WarnOfStepsThatObjLacks(settings, result);
  }
  absl::StatusOr<ImportSteps> steps = ImportSteps();
  if (!gltf_formats.empty()) {
    if (std::optional<std::string> note = PolygonsNote(asset.scene, options))
      result.warnings.push_back(*std::move(note));
    steps = MakeGameReady(settings, asset.scene, progress);
    if (!steps.ok()) return input.source.Blame(steps.status());
    VIX_RETURN_IF_ERROR(progress.Begin("write", 0.9));
    VIX_RETURN_IF_ERROR(AddModels(asset.scene, gltf_formats, options, result));
  }
  ReportImport(asset, *steps, result);
  return result;
}

}  // namespace vix
