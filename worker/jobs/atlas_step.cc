#include "worker/jobs/atlas_step.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/untextured.h"
#include "kernel/uv/atlas_picture.h"
#include "worker/formats/gltf/stale_textures.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/wording.h"
#include "worker/jobs/atlas_report.h"
#include "worker/jobs/move_textures.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

AtlasOptions OptionsOf(const LayoutSettings& settings, const Scene& scene) {
  const v1::AtlasSettings& atlas = settings.atlas;
  const AtlasStage until = settings.until == v1::UNWRAP_STAGE_CHARTS ? AtlasStage::kCharts
                           : settings.until == v1::UNWRAP_STAGE_FLAT ? AtlasStage::kFlat
                                                                     : AtlasStage::kPacked;
  const bool packs = until == AtlasStage::kPacked;
  return {.packing = {.resolution = settings.textures.resolution(),
                      .margin = atlas.margin(),
                      .turning = atlas.turns() == v1::TURNS_QUARTER ? Turning::kQuarter
                                 : atlas.turns() == v1::TURNS_NONE  ? Turning::kFixed
                                                                    : Turning::kAny,
                      .density = packs && atlas.has_density() ? std::optional(atlas.density()) : std::nullopt,
                      .udim = atlas.udim()},
          .per_material = atlas.per_material(),
          .keep_former = packs && !scene.textures.empty(),
          .until = until};
}

absl::Status AddPicture(const Atlas& atlas, JobResult& result) {
  VIX_ASSIGN_OR_RETURN(std::string png, EncodePng(DrawAtlas(atlas)));
  result.artefacts.push_back({.name = "atlas.png", .bytes = std::move(png)});
  return absl::OkStatus();
}

int64_t CountMeshlets(const Scene& scene) {
  return std::ranges::count_if(scene.meshes, [](const Mesh& mesh) { return mesh.meshlets.has_value(); });
}

// The old textures would not fit, and new ones for a layout that no one will keep are not worth their time.
void LeaveUnfinished(Scene& scene, const LayoutSettings& settings, JobResult& result) {
  std::string warning =
      settings.until == v1::UNWRAP_STAGE_CHARTS
          ? "This is not a finished atlas: --until charts only projects each chart on a plane, and sets them in rows."
          : "This is not a finished atlas: --until flat only sets the islands in rows.";
  if (settings.atlas.has_density()) warning += " --density had no effect.";
  if (!scene.textures.empty()) {
    for (Material& material : scene.materials) material = Untextured(std::move(material));
    DropStaleTextures(scene);
    warning += " The textures are left out.";
  }
  result.warnings.push_back(std::move(warning));
}

// Runs `lay_out`, and does all that follows from a new layout.
absl::Status Relayout(Scene& scene, const LayoutSettings& settings,
                      absl::FunctionRef<absl::StatusOr<Atlas>(const AtlasOptions&)> lay_out, Progress& progress,
                      JobResult& result) {
  const AtlasOptions options = OptionsOf(settings, scene);
  const int64_t meshlets = CountMeshlets(scene);
  VIX_ASSIGN_OR_RETURN(const Atlas atlas, lay_out(options));
  if (atlas.islands.empty()) {
    AddSection(result, "atlas");
    if (settings.atlas.has_density() || settings.atlas.per_material()) {
      result.warnings.emplace_back(
          "Nothing was unwrapped, so the atlas's settings had no effect. --unwrap always would.");
    }
    if (settings.atlas.atlas_picture()) VIX_RETURN_IF_ERROR(AddPicture(SurveyAtlas(scene), result));
    return absl::OkStatus();
  }
  if (options.until != AtlasStage::kPacked) LeaveUnfinished(scene, settings, result);
  ReportAtlas(scene, atlas, options, result);
  if (settings.atlas.atlas_picture()) VIX_RETURN_IF_ERROR(AddPicture(atlas, result));
  if (CountMeshlets(scene) < meshlets) {
    result.warnings.emplace_back("The source's meshlets are left out, as they were made for the old coordinates.");
  }
  if (options.keep_former) VIX_RETURN_IF_ERROR(MoveTextures(scene, atlas, settings.textures, progress, result));
  return absl::OkStatus();
}

void WarnOfFacesWithoutCoordinates(const Scene& scene, JobResult& result) {
  std::set<int> meshes;
  for (const int node : Instances(scene)) meshes.insert(scene.nodes[node].mesh);
  int faces = 0;
  for (const int mesh : meshes) {
    for (const Primitive& each : scene.meshes[mesh].primitives) {
      if (!HasValues(scene.meshes[mesh], each, kTextureCoordinates)) faces += each.faces.Count();
    }
  }
  if (faces == 0) return;
  result.warnings.push_back(
      absl::StrFormat("%s no texture coordinates, and so no place in the atlas. `unwrap` makes them.",
                      Counted(faces, "face has", "faces have")));
}

}  // namespace

absl::Status UnwrapStep(Scene& scene, v1::UnwrapMode mode, const LayoutSettings& settings, Progress& progress,
                        JobResult& result) {
  const auto unwrap = [&](const AtlasOptions& options) -> absl::StatusOr<Atlas> {
    if (mode != v1::UNWRAP_MODE_ALWAYS && mode != v1::UNWRAP_MODE_WHEN_MISSING) return Atlas();
    const Unwrapping which = mode == v1::UNWRAP_MODE_ALWAYS ? Unwrapping::kAll : Unwrapping::kWhereMissing;
    return UnwrapScene(scene, which, settings.feature_angle, options, progress);
  };
  return Relayout(scene, settings, unwrap, progress, result);
}

absl::Status PackStep(Scene& scene, bool keep_stacked, const LayoutSettings& settings, Progress& progress,
                      JobResult& result) {
  const auto pack = [&](const AtlasOptions& options) { return PackScene(scene, keep_stacked, options, progress); };
  VIX_RETURN_IF_ERROR(Relayout(scene, settings, pack, progress, result));
  WarnOfFacesWithoutCoordinates(scene, result);
  return absl::OkStatus();
}

}  // namespace vix
