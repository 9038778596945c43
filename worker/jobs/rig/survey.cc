#include "worker/jobs/rig/survey.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "vix/v1/file.pb.h"
#include "worker/jobs/rig/material_looks.h"
#include "worker/jobs/rig/role_doubts.h"
#include "worker/jobs/rig/vrm_humanoid.h"
#include "worker/jobs/rig/vrm_springs.h"

namespace vix::rig {
namespace {

RoleMap RolesOf(const Scene& scene, const Survey& survey, std::vector<std::string>& warnings) {
  const Corrections& corrections = survey.corrections;
  RoleMap given = ReadHumanoid(scene, warnings);
  for (const Role role : kAllRoles) {
    if (corrections.roles.By(role) == Evidence::kUser) given.Set(role, corrections.roles[role], Evidence::kUser);
  }
  FoundRoles found = FindRoles(scene, survey.character, given, corrections.rules);
  std::ranges::move(found.warnings, std::back_inserter(warnings));
  DoubtCorrections(scene, survey.character, found.roles, warnings);
  return found.roles;
}

std::vector<Chain> ChainsOf(const Scene& scene, const Survey& survey) {
  return FindChains(scene, survey.character, survey.sidecar.roles, ReadSprings(scene));
}

void Measure(Survey& survey) {
  Sidecar& sidecar = survey.sidecar;
  sidecar.facing =
      survey.corrections.facing ? *survey.corrections.facing : MeasureFacing(survey.character, sidecar.roles);
  sidecar.proportions = MeasureProportions(survey.character, sidecar.roles, sidecar.labels, sidecar.facing.up);
}

}  // namespace

absl::StatusOr<Survey> SurveyOf(const Scene& scene, const JobInput& input, const v1::File& file,
                                std::vector<std::string>& warnings) {
  Survey survey{.character = CharacterOf(scene)};
  if (!file.name().empty()) {
    VIX_ASSIGN_OR_RETURN(survey.corrections,
                         ReadCorrections(input.SettingFile(file.name()), scene, survey.character, warnings));
  }
  const Corrections& corrections = survey.corrections;
  Sidecar& sidecar = survey.sidecar;
  sidecar.roles = RolesOf(scene, survey, warnings);
  sidecar.chains = corrections.chains ? *corrections.chains : ChainsOf(scene, survey);
  sidecar.labels = ClassifySurfaces(scene, survey.character, sidecar.roles, sidecar.chains, LooksOf(scene));
  for (size_t surface = 0; surface < corrections.labels.size(); ++surface) {
    sidecar.labels[surface] = corrections.labels[surface].value_or(sidecar.labels[surface]);
  }
  Measure(survey);
  return survey;
}

void Resurvey(const Scene& scene, Survey& survey) {
  const int nodes_before = static_cast<int>(survey.character.skeleton.parents.size());
  survey.character = CharacterOf(scene);
  if (scene.nodes.size() > nodes_before) {
    for (Chain& chain : ChainsOf(scene, survey)) {
      if (chain.grown && chain.nodes.front() >= nodes_before) survey.sidecar.chains.push_back(std::move(chain));
    }
  }
  Measure(survey);
}

}  // namespace vix::rig
