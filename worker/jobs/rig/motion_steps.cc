#include "worker/jobs/rig/motion_steps.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "kernel/rig/motion/retarget.h"
#include "kernel/rig/motion/spread_twist.h"
#include "kernel/rig/share_normals.h"
#include "vix/v1/settings.pb.h"
#include "worker/formats/wording.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/rig/twist_constraints.h"
#include "worker/jobs/section.h"

namespace vix::rig {
namespace {

using Json = nlohmann::ordered_json;

// Of the body's height. A foot this far from where it should be is seen to float or sink.
constexpr double kVisibleFootError = 0.02;

absl::StatusOr<std::vector<int>> ChosenClips(const Scene& source, const v1::ClipSettings& settings) {
  if (source.clips.empty()) return absl::InvalidArgumentError("It has no clips.");
  std::set<int> chosen;
  for (int clip = 0; settings.clip().empty() && clip < source.clips.size(); ++clip) chosen.insert(clip);
  for (const std::string& name : settings.clip()) {
    VIX_ASSIGN_OR_RETURN(const int clip, ClipNamed(source, name));
    chosen.insert(clip);
  }
  return std::vector(chosen.begin(), chosen.end());
}

void ReportClips(const Scene& scene, const Survey& survey, std::span<const RetargetedClip> clips, JobResult& result) {
  const double height = survey.sidecar.proportions.height.value_or(1), to_mm = 1000 * MetresPerUnit(height);
  Json all = Json::array();
  std::set<std::string> astray, ungrounded;
  double worst = 0;
  for (const RetargetedClip& clip : clips) {
    const std::string& name = scene.clips[clip.clip].name;
    all.push_back({{"name", name},
                   {"keys", clip.keys},
                   {"scale", Significant(clip.scale)},
                   {"grounded", clip.grounded},
                   {"worst_foot_error_mm", Rounded(to_mm * clip.worst_foot_error)},
                   {"mean_foot_error_mm", Rounded(to_mm * clip.mean_foot_error)},
                   {"deepest_sole_mm", Rounded(to_mm * clip.deepest_sole)},
                   {"foot_slide_mm", Rounded(to_mm * clip.foot_slide)}});
    worst = std::max(worst, clip.worst_foot_error);
    if (clip.worst_foot_error > kVisibleFootError * height) astray.insert(name);
    if (!clip.grounded) ungrounded.insert(name);
  }
  AddSection(result, "clips", all.dump(),
             absl::StrFormat("Retargeted %s; soles are within %.1f mm of the source's heights",
                             Counted(std::ssize(clips), "clip", "clips"), to_mm * worst));
  WarnOf("These clips go under their own rig's ground, as a swim does, so they are not kept above it", ungrounded,
         result.warnings);
  WarnOf("In these clips a foot is at times more than 2 % of the body's height from where it should be", astray,
         result.warnings);
}

}  // namespace

absl::Status RetargetStep(Scene& scene, const Survey& survey, const v1::ClipSettings& settings, const JobInput& input,
                          JobResult& result) {
  VIX_RETURN_IF_ERROR(input.source.Blame(CheckLegs(survey.character, survey.sidecar.roles, "model")));
  const InputFile file = input.SettingFile(settings.clips().name());
  JobResult unheard;  // What the other model's surfaces lack is no matter here.
  VIX_ASSIGN_OR_RETURN(const Scene source, ReadSettingModel(input, file.name, unheard));
  const absl::StatusOr<std::vector<int>> chosen = ChosenClips(source, settings);
  VIX_RETURN_IF_ERROR(file.Blame(chosen.status()));
  std::vector<std::string> warnings;
  VIX_ASSIGN_OR_RETURN(const Survey other, SurveyOf(source, input, settings.clips_roles(), warnings));
  for (const std::string& warning : warnings) result.warnings.push_back(file.name + ": " + warning);
  const absl::StatusOr<std::vector<RetargetedClip>> clips =
      Retarget(source, other.character, other.sidecar.roles, scene, survey.character, survey.sidecar.roles, *chosen);
  VIX_RETURN_IF_ERROR(file.Blame(clips.status()));
  ReportClips(scene, survey, *clips, result);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TwistEntry>> TwistStep(Scene& scene, Survey& survey, JobResult& result) {
  VIX_ASSIGN_OR_RETURN(const std::vector<ForearmTwist> forearms,
                       SpreadTwist(scene, survey.character, survey.sidecar.roles));
  WriteTwistConstraints(forearms, scene);
  Resurvey(scene, survey);
  std::vector<TwistEntry> entries;
  Json all = Json::object();
  std::vector<std::string> lines;
  for (const ForearmTwist& forearm : forearms) {
    for (const TwistBone& bone : forearm.bones) entries.push_back({bone.node, bone.source, bone.share});
    const std::string side(WordFor(forearm.side));
    const auto kept = [](const GirthKept& girth) {
      return Json{{"at_90", Rounded(girth.at_90)}, {"at_150", Rounded(girth.at_150)}};
    };
    all[side] = {{"bones_added", forearm.bones_added},
                 {"own_bones", forearm.own_bones},
                 {"clips_driven", forearm.clips_driven},
                 {"girth_before", kept(forearm.before)},
                 {"girth_after", kept(forearm.after)}};
    lines.push_back(absl::StrFormat("The %s forearm keeps %.0f %% of its girth in a 90 degree roll, up from %.0f %%",
                                    side, 100 * forearm.after.at_90, 100 * forearm.before.at_90));
  }
  if (forearms.empty()) result.warnings.emplace_back("No forearm moves any skin, so --spread-twist changed nothing.");
  AddSection(result, "twist", all.dump(), absl::StrJoin(lines, "\n"));
  return entries;
}

void ShareNormalsStep(Scene& scene, const Survey& survey, JobResult& result) {
  const SharedNormals shared = ShareNormals(scene, survey.character, survey.sidecar.labels);
  const Json figures = {{"seam_vertices", shared.seam_vertices},
                        {"vertices_changed", shared.vertices_changed},
                        {"worst_degrees_before", Rounded(shared.worst_degrees_before)},
                        {"worst_degrees_after", Rounded(shared.worst_degrees_after)}};
  AddSection(result, "normals", figures.dump(),
             shared.seam_vertices == 0 ? "No separate parts of the body meet at a seam"
                                       : absl::StrFormat("The worst seam went from %.2f to %.2f degrees",
                                                         shared.worst_degrees_before, shared.worst_degrees_after));
}

}  // namespace vix::rig
