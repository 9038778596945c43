#include "worker/jobs/garment.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "kernel/base/concurrently.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/garment/morphs.h"
#include "kernel/garment/own_hems.h"
#include "kernel/garment/tailor.h"
#include "worker/formats/wording.h"
#include "worker/jobs/garment/chains_step.h"
#include "worker/jobs/garment/garment_sheet.h"
#include "worker/jobs/garment/materials.h"
#include "worker/jobs/garment/outfit_scene.h"
#include "worker/jobs/garment/recipes.h"
#include "worker/jobs/garment/trial_step.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/rig/dressing.h"
#include "worker/jobs/rig/motion_steps.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

garment::TailorOptions OptionsOf(const v1::GarmentSettings& settings, const Scene& body, const garment::Form& form) {
  return {.triangles = settings.has_triangles() ? std::optional(settings.triangles()) : std::nullopt,
          .flat = settings.has_shading() ? settings.shading() == v1::SHADING_FLAT : garment::IsShadedFlat(body, form)};
}

void ReportGarments(std::span<const garment::FinishedGarment> meshes, JobResult& result) {
  nlohmann::ordered_json all = nlohmann::ordered_json::array();
  std::vector<std::string> names;
  int64_t triangles = 0;
  for (const garment::FinishedGarment& each : meshes) {
    all.push_back({{"name", each.mesh.name}, {"triangles", each.origins.size()}});
    names.push_back(each.mesh.name);
    triangles += std::ssize(each.origins);
  }
  AddSection(result, "garments", all.dump(), Grouped(triangles) + " triangles: " + absl::StrJoin(names, ", "));
}

// Adds each garment's own file, and returns the body that wears what shows of them all.
Scene AddGarments(const Scene& body, const garment::Form& form, std::span<const garment::FinishedGarment> meshes,
                  const garment::Finishing& finishing, const rig::SpringRig& springs, const garment::OutfitTrial& trial,
                  const Scene& maps, rig::Folder& folder) {
  Scene dressed = garment::UncoveredBody(body, form, trial);
  const std::span<const Transform> world = form.character().skeleton.world;
  for (int i = 0; i < meshes.size(); ++i) {
    const Mesh& mesh = meshes[i].mesh;
    const Scene looks = garment::MaterialsFor(meshes[i].looks, mesh.name, finishing, maps);
    Scene alone = rig::WornAlone(body, world, mesh, looks);
    garment::WriteSpringsOf(mesh, springs, alone);
    folder.models.push_back({"garments/" + mesh.name + ".glb", std::move(alone)});
    Mesh shown = garment::UncoveredGarment(meshes[i], trial, i);
    if (!shown.primitives.empty()) rig::Dress(dressed, world, std::move(shown), looks);
  }
  garment::DriveWornMorphs(static_cast<int>(body.nodes.size()), dressed);
  return dressed;
}

}  // namespace

absl::StatusOr<JobResult> RunGarment(const v1::GarmentSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(const std::vector<garment::Recipe> recipes,
                       garment::ReadRecipes(settings, input, result.warnings));
  VIX_ASSIGN_OR_RETURN(Asset asset, ReadSource(input, {}, result));
  Scene& body = asset.scene;

  VIX_RETURN_IF_ERROR(progress.Begin("measure", 0.05));
  VIX_ASSIGN_OR_RETURN(const rig::Survey survey, rig::SurveyOf(body, input, settings.rig(), result.warnings));
  const absl::StatusOr<garment::Form> form = garment::Form::Of(survey.character, survey.sidecar, result.warnings);
  VIX_RETURN_IF_ERROR(input.source.Blame(form.status()));
  if (garment::SeemsClothed(*form)) {
    result.warnings.emplace_back(
        "What is taken for skin has hems or ledges, so the model seems to be dressed already. The garments go over "
        "all that, and will be bulkier and fit less well than on a bare body.");
  }
  if (settings.motion().has_clips()) {
    VIX_RETURN_IF_ERROR(progress.Begin("retarget", 0.1));
    VIX_RETURN_IF_ERROR(rig::RetargetStep(body, survey, settings.motion(), input, result));
  }

  VIX_RETURN_IF_ERROR(progress.Begin("grow", 0.15));
  absl::StatusOr<garment::Outfit> grown;
  absl::StatusOr<Scene> maps;
  Concurrently([&] { grown = garment::Tailor(*form, recipes, OptionsOf(settings, body, *form)); },
               [&] { maps = garment::DrawStuffMaps(); });
  VIX_ASSIGN_OR_RETURN(garment::Outfit outfit, std::move(grown));
  VIX_RETURN_IF_ERROR(maps.status());

  VIX_RETURN_IF_ERROR(progress.Begin("try", 0.4));
  const garment::OutfitTrial trial =
      garment::TrialStep(body, *form, outfit, {.keep_covered = settings.keep_covered()}, result);

  VIX_RETURN_IF_ERROR(progress.Begin("finish", 0.7));
  std::vector<garment::FinishedGarment> meshes(outfit.garments.size());
  const auto finish = [&](int i) { meshes[i] = garment::Finish(outfit.garments[i], body, *form, outfit.finishing); };
  ParallelFor(meshes.size(), finish, 1);
  const rig::SpringRig springs =
      settings.chains() ? garment::ChainsStep(outfit.garments, *form, meshes, body, result) : rig::SpringRig();
  ReportGarments(meshes, result);
  rig::Folder folder;
  folder.models.push_back({"body.glb", garment::BodyInRegions(body, *form, outfit, trial, result)});
  Scene dressed = AddGarments(body, *form, meshes, outfit.finishing, springs, trial, *maps, folder);

  VIX_RETURN_IF_ERROR(progress.Begin("sheet", 0.75));
  folder.sheet = garment::DrawGarmentSheet(body, dressed, *form, trial.motions);
  folder.models.push_back({"outfit.glb", std::move(dressed)});

  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.95));
  VIX_RETURN_IF_ERROR(rig::WriteFolder(folder, result));
  return result;
}

}  // namespace vix
