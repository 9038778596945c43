#include "worker/jobs/retopo.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "kernel/preview/render.h"
#include "kernel/remesh/retopo.h"
#include "kernel/scene/flatten.h"
#include "worker/formats/png_writer.h"
#include "worker/formats/read_model.h"
#include "worker/formats/write_model.h"
#include "worker/jobs/retopo_report.h"

namespace vix {
namespace {

constexpr int kThumbnailSize = 1024;

// The scene ends here, so that its memory is free before the remesher needs it.
absl::StatusOr<FlatScene> ReadSource(const JobInput& input, std::vector<std::string>& warnings) {
  VIX_ASSIGN_OR_RETURN(LoadedModel model, ReadModel({.name = input.source.name,
                                                     .extension = input.source_extension,
                                                     .bytes = input.source.bytes,
                                                     .referenced = input.dependencies}));
  std::ranges::move(model.warnings, std::back_inserter(warnings));
  return Flatten(model.scene);
}

// Users know a mesh by either name, and files often have neither.
std::vector<std::string> PartNames(const Legend& legend) {
  std::vector<std::string> names;
  for (const auto& [node, mesh] : legend.parts) {
    std::string name = node.empty() ? mesh : node;
    if (!node.empty() && !mesh.empty() && node != mesh) name += " (" + mesh + ")";
    names.push_back(name.empty() ? "mesh " + std::to_string(names.size() + 1) : name);
  }
  return names;
}

absl::Status WriteModels(const Scene& scene, const std::vector<std::string>& formats, JobResult& result) {
  for (const std::string& format : formats) {
    VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, format));
    result.artefacts.push_back({.name = std::string(kResultStem) + "." + format, .bytes = std::move(written.bytes)});
    std::ranges::move(written.notes, std::back_inserter(result.warnings));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Thumbnail(const QuadMesh& mesh) {
  return WritePng(Render(mesh, Frame(mesh.positions, Viewpoint(), kThumbnailSize, kThumbnailSize)));
}

}  // namespace

absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(FlatScene flat, ReadSource(input, result.warnings));

  const RetopoSource source{
      .soup = std::move(flat.soup), .part_of_region = flat.legend.part_of_region, .part_names = PartNames(flat.legend)};
  const RetopoOptions options{
      .quads = settings.quads(), .adaptivity = settings.adaptivity(), .feature_angle = settings.feature_angle()};
  absl::StatusOr<Retopology> retopology = Retopologize(source, options, progress);
  if (const absl::Status& failure = retopology.status(); !failure.ok()) {
    // A count that is too small for the shape is, to the user, one more way of finding no sound result.
    const absl::StatusCode code = absl::IsOutOfRange(failure) ? absl::StatusCode::kFailedPrecondition : failure.code();
    return absl::Status(code, input.source.name + ": " + std::string(failure.message()));
  }
  std::ranges::move(retopology->warnings, std::back_inserter(result.warnings));
  result.report_json = RetopoReport(source, *retopology);
  result.summary = RetopoSummary(source, *retopology);

  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.96));
  VIX_RETURN_IF_ERROR(WriteModels(Unflatten(retopology->mesh, flat.legend), input.formats, result));
  if (settings.thumbnail()) {
    VIX_RETURN_IF_ERROR(progress.Begin("thumbnail", 0.98));
    VIX_ASSIGN_OR_RETURN(std::string png, Thumbnail(retopology->mesh));
    result.artefacts.push_back({.name = "thumbnail.png", .bytes = std::move(png)});
  }
  return result;
}

}  // namespace vix
