#include "worker/jobs/view.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "kernel/lod/lighten.h"
#include "kernel/scene/vertices.h"
#include "worker/formats/wording.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/view_images.h"

namespace vix {
namespace {

// Whatever is left keeps its number, as a rig's sidecar refers to nodes, meshes and primitives by theirs.
void KeepWhatViewersDraw(Scene& scene) {
  scene.distance_field.reset();
  for (Mesh& mesh : scene.meshes) {
    mesh.meshlets.reset();
    UnfoldCorners(mesh);
  }
}

void ReportView(int64_t source_triangles, int64_t triangles, Lightening lightening, JobResult& result) {
  const bool reduced = lightening != Lightening::kUntouched;
  result.report_json = nlohmann::ordered_json{
      {"source_triangles", source_triangles},
      {"triangles", triangles},
      {"reduced", reduced}}.dump();
  result.summary = absl::StrCat(Counted(triangles, "triangle", "triangles"),
                                reduced ? ", reduced from " + Grouped(source_triangles) : ", as in the source", ".");
  if (lightening == Lightening::kThinned) {
    result.warnings.emplace_back(
        "The model has too many separate parts to simplify, so the copy has holes. A higher --triangles would close "
        "them.");
  }
}

}  // namespace

absl::StatusOr<JobResult> RunView(const v1::ViewSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(Asset asset, ReadSource(input, settings.placement(), result));
  Scene& scene = asset.scene;

  VIX_RETURN_IF_ERROR(progress.Begin("reduce", 0.3));
  const int64_t source_triangles = CountShownTriangles(scene);
  const Lightening lightening = Lighten(scene, settings.triangles());
  KeepWhatViewersDraw(scene);
  ReportView(source_triangles, CountShownTriangles(scene), lightening, result);

  VIX_RETURN_IF_ERROR(progress.Begin("textures", 0.6));
  LightenImages(scene, settings.resolution(), result.warnings);
  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.9));
  VIX_RETURN_IF_ERROR(AddModels(scene, input.formats, {}, result));
  return result;
}

}  // namespace vix
