#include "worker/jobs/rig.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "kernel/rig/sheet.h"
#include "worker/formats/image/encode_image.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/rig/grow_step.h"
#include "worker/jobs/rig/motion_steps.h"
#include "worker/jobs/rig/rig_report.h"
#include "worker/jobs/rig/sidecar_json.h"
#include "worker/jobs/rig/stand.h"
#include "worker/jobs/rig/vrm_hierarchy.h"
#include "worker/jobs/rig/vrm_humanoid.h"

namespace vix {
namespace {

using rig::Survey;

bool ChangesModel(const v1::RigSettings& settings) {
  return settings.face_forward() || settings.has_height() || settings.has_grow_cloth() || settings.share_normals() ||
         settings.spread_twist() || settings.motion().has_clips();
}

// Twist follows retargeting, so that it drives the new clips too.
absl::StatusOr<std::vector<rig::TwistEntry>> Change(Scene& scene, Survey& survey, const v1::RigSettings& settings,
                                                    const JobInput& input, Progress& progress, JobResult& result) {
  const std::optional<double> height = settings.has_height() ? std::optional(settings.height()) : std::nullopt;
  VIX_RETURN_IF_ERROR(input.source.Blame(rig::Stand(scene, survey, settings.face_forward(), height, result.warnings)));
  if (std::ranges::count(input.formats, "vrm") > 0 && !rig::IsVrm(scene)) {
    VIX_RETURN_IF_ERROR(input.source.Blame(rig::FitHierarchyToVrm(scene, survey, result.warnings)));
  }
  if (settings.motion().has_clips()) {
    VIX_RETURN_IF_ERROR(progress.Begin("retarget", 0.3));
    VIX_RETURN_IF_ERROR(rig::RetargetStep(scene, survey, settings.motion(), input, result));
  }
  absl::StatusOr<std::vector<rig::TwistEntry>> twists = std::vector<rig::TwistEntry>();
  if (settings.spread_twist()) {
    VIX_RETURN_IF_ERROR(progress.Begin("twist", 0.5));
    twists = rig::TwistStep(scene, survey, result);
    VIX_RETURN_IF_ERROR(input.source.Blame(twists.status()));
  }
  if (settings.share_normals()) rig::ShareNormalsStep(scene, survey, result);
  if (settings.has_grow_cloth()) {
    VIX_RETURN_IF_ERROR(progress.Begin("grow", 0.6));
    const GrowRequest request{.hair = settings.grow_cloth() != v1::GROW_CLOTH_SKIRT,
                              .skirt = settings.grow_cloth() != v1::GROW_CLOTH_HAIR,
                              .most_bones = settings.cloth_bones()};
    VIX_RETURN_IF_ERROR(input.source.Blame(GrowStep(scene, survey.character, survey.sidecar, request, result)));
    rig::Resurvey(scene, survey);
  }
  return twists;
}

// Each model has the sidecar beside it.
absl::Status Write(Scene& scene, const Survey& survey, const std::string& sidecar, const JobInput& input,
                   JobResult& result) {
  const std::string stem(kResultStem);
  const auto wants = [&](const char* format) { return std::ranges::count(input.formats, format) > 0; };
  rig::CorrectHumanoid(scene, survey.sidecar.roles);
  if (wants("glb")) VIX_RETURN_IF_ERROR(AddModels(scene, {"glb"}, {}, result));
  if (wants("vrm")) {
    VIX_RETURN_IF_ERROR(
        input.source.Blame(rig::MakeAvatar(scene, survey.character.skeleton, survey.sidecar, result.warnings)));
    VIX_RETURN_IF_ERROR(AddModels(scene, {"vrm"}, {}, result));
  }
  for (Artefact& model : result.artefacts) model.companions = {stem + ".rig.json"};
  if (!result.artefacts.empty()) result.artefacts.push_back({stem + ".rig.json", sidecar});
  if (wants("json")) result.artefacts.push_back({stem + ".json", sidecar});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<JobResult> RunRig(const v1::RigSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(
      const rig::SurfaceStyles styles,
      settings.has_style() ? rig::ReadStyles(input.SettingFile(settings.style().name())) : rig::DefaultStyles());
  VIX_ASSIGN_OR_RETURN(Asset asset, ReadSource(input, {}, result));
  Scene& scene = asset.scene;

  VIX_RETURN_IF_ERROR(progress.Begin("measure", 0.2));
  VIX_ASSIGN_OR_RETURN(Survey survey, rig::SurveyOf(scene, input, settings.roles(), result.warnings));
  VIX_ASSIGN_OR_RETURN(const std::vector<rig::TwistEntry> twists,
                       Change(scene, survey, settings, input, progress, result));
  rig::ReportSurvey(scene, survey, result);
  if (ChangesModel(settings) && input.formats == std::vector<std::string>{"json"}) {
    result.warnings.emplace_back("The sidecar describes the changed model, which was not written. Add -o NAME.glb.");
  }

  VIX_RETURN_IF_ERROR(progress.Begin("write", 0.8));
  VIX_RETURN_IF_ERROR(Write(scene, survey, rig::SidecarJson(scene, survey, styles, twists), input, result));
  if (settings.sheet()) {
    VIX_RETURN_IF_ERROR(progress.Begin("sheet", 0.9));
    VIX_ASSIGN_OR_RETURN(std::string png, EncodePng(rig::DrawRigSheet(scene, survey.character, survey.sidecar)));
    result.artefacts.push_back({"sheet.png", std::move(png)});
  }
  return result;
}

}  // namespace vix
