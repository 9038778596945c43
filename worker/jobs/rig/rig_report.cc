#include "worker/jobs/rig/rig_report.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/rig/loose_bones.h"
#include "worker/formats/wording.h"
#include "worker/jobs/rig/words.h"
#include "worker/jobs/section.h"

namespace vix::rig {
namespace {

using Json = nlohmann::ordered_json;

// How many there are of each sort.
class Tally {
 public:
  void Add(std::string_view sort) {
    ++counts_[std::string(sort)];
    ++total_;
  }

  void Report(const std::string& key, const std::string& one, const char* sorts, JobResult& result) const {
    const auto add = [](std::string* out, const auto& entry) {
      *out += absl::StrFormat("%s %d", entry.first, entry.second);
    };
    AddSection(result, key, Json{{"count", total_}, {sorts, counts_}}.dump(),
               Counted(total_, one, key) +
                   (total_ == 0 ? "" : absl::StrFormat(" (%s: %s)", sorts, absl::StrJoin(counts_, ", ", add))));
  }

 private:
  std::map<std::string, int> counts_;
  int total_ = 0;
};

void ReportRoles(const Survey& survey, JobResult& result) {
  const RoleMap& roles = survey.sidecar.roles;
  Tally tally;
  std::vector<std::string> missing;
  for (const Role role : kAllRoles) {
    if (roles.Has(role)) tally.Add(WordFor(roles.By(role)));
    if (!roles.Has(role) && IsRequired(role)) missing.emplace_back(NameOf(role));
  }
  tally.Report("roles", "role", "by", result);
  if (!survey.character.HasSkeleton() && std::ranges::none_of(kAllRoles, [&](Role role) { return roles.Has(role); })) {
    result.warnings.emplace_back("The model has no skeleton, so its sidecar has no roles.");
  } else if (!missing.empty()) {
    result.warnings.push_back("No bone was found for these roles, which a humanoid needs: " +
                              absl::StrJoin(missing, ", ") + ". If the rig has them, name them with --roles.");
  }
}

void ReportLooseRoles(const Scene& scene, const Survey& survey, JobResult& result) {
  const RoleMap& roles = survey.sidecar.roles;
  std::map<Role, std::vector<std::string>> left_behind;
  for (const Role role : LooseRoles(survey.character.skeleton, roles)) {
    left_behind[*roles.Above(role)].emplace_back(NameOf(role));
  }
  for (const auto& [role, names] : left_behind) {
    result.warnings.push_back(
        absl::StrFormat("The bone '%s' is %s but does not carry %s: a runtime that turns it will leave %s behind.",
                        ValidUtf8(scene.nodes[roles[role]].name), NameOf(role), absl::StrJoin(names, ", "),
                        names.size() > 1 ? "these" : "that"));
  }
}

void ReportSurfaces(const Scene& scene, const Survey& survey, JobResult& result) {
  Tally tally;
  std::set<std::string> guessed, stray;
  for (size_t i = 0; i < survey.sidecar.labels.size(); ++i) {
    const SurfaceLabel& label = survey.sidecar.labels[i];
    const Surface& surface = survey.character.surfaces[i];
    const std::string& mesh = scene.meshes[surface.mesh].name;
    if (!label.stray) tally.Add(WordFor(label.kind));
    if (label.stray && label.by != Evidence::kUser) stray.insert(mesh);
    if (label.by == Evidence::kColour)
      guessed.insert(surface.material == kNone ? mesh : scene.materials[surface.material].name);
  }
  tally.Report("surfaces", "surface", "classes", result);
  WarnOf("These meshes are skipped, as no bone of the character moves them", stray, result.warnings);
  WarnOf("The classes of these surfaces are guesses from their colour, which --roles can correct", guessed,
         result.warnings);
}

void ReportStance(const Sidecar& sidecar, JobResult& result) {
  const bool known = sidecar.facing.by != Evidence::kUnknown;
  const std::string forward(WordForAxis(sidecar.facing.forward));
  AddSection(result, "facing", known ? Json(forward).dump() : "", known ? "Faces " + forward : "");
  const double height = sidecar.proportions.height.value_or(1);
  if (sidecar.roles.Has(Role::kHips) && MetresPerUnit(height) != 1) {
    result.warnings.push_back(
        absl::StrFormat("The body is %.4g units tall, so a unit is taken to be %g m. --height scales the model.",
                        height, MetresPerUnit(height)));
  }
}

}  // namespace

void ReportSurvey(const Scene& scene, const Survey& survey, JobResult& result) {
  ReportRoles(survey, result);
  ReportLooseRoles(scene, survey, result);
  ReportSurfaces(scene, survey, result);
  Tally chains;
  for (const Chain& chain : survey.sidecar.chains) chains.Add(WordFor(chain.kind));
  chains.Report("chains", "chain", "classes", result);
  ReportStance(survey.sidecar, result);
}

}  // namespace vix::rig
