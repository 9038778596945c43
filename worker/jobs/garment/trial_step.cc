#include "worker/jobs/garment/trial_step.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "worker/formats/wording.h"
#include "worker/jobs/section.h"

namespace vix::garment {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kMostPercent = 0.5;

double Thousandths(double value) { return std::round(1000 * value) / 1000; }
double Percent(double share) { return Thousandths(100 * share); }

// A name from a file need not be UTF-8.
std::string Dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

void ReportPoses(const Outfit& outfit, const OutfitTrial& trial, JobResult& result) {
  const auto name_of = [&](int garment) { return garment == kNone ? "body" : outfit.garments[garment].name; };
  Json poses = Json::array();
  std::string summary = "Poke-through, % of the outfit: as grown, mended, in outfit.glb";
  std::vector<std::string> over;
  for (const PoseTrial& pose : trial.poses) {
    Json seconds = Json::array();
    for (const double each : pose.seconds) seconds.push_back(Thousandths(each));
    const bool pokes = pose.outer != kNone;
    poses.push_back({{"pose", pose.name},
                     {"clip", pose.clip == kNone ? Json() : Json(pose.clip)},
                     {"seconds", seconds},
                     {"before_percent", Percent(pose.before)},
                     {"mended_percent", Percent(pose.mended)},
                     {"outfit_percent", Percent(pose.written)},
                     {"most", pokes ? Json{{"inner", name_of(pose.inner)}, {"outer", name_of(pose.outer)}} : Json()}});
    const std::string name = pose.clip == kNone ? pose.name : "clip " + Quoted(pose.name);
    absl::StrAppendFormat(&summary, "\n  %-18s %5.2f %5.2f %5.2f", name, 100 * pose.before, 100 * pose.mended,
                          100 * pose.written);
    if (pokes && Percent(pose.mended) >= kMostPercent / 10)
      absl::StrAppendFormat(&summary, "  mostly %s through %s", name_of(pose.inner), name_of(pose.outer));
    if (Percent(std::max(pose.mended, pose.written)) >= kMostPercent) {
      over.push_back(absl::StrFormat("%s (%.2f %% in outfit.glb, %.2f %% with every layer whole)", name,
                                     100 * pose.written, 100 * pose.mended));
    }
  }
  AddSection(result, "poke_through", Dump(poses), summary);
  if (!over.empty()) result.warnings.push_back("Inner layers poke through in " + absl::StrJoin(over, ", ") + ".");
}

std::vector<std::string> ReplacedSurfaces(const Scene& body, const Form& form, const OutfitTrial& trial) {
  std::vector<std::string> names;
  for (const rig::Surface& surface : form.character().surfaces) {
    const auto first = trial.replaced.begin() + surface.first_face;
    if (std::count(first, first + surface.face_count, true) == 0) continue;
    const bool named = surface.material != kNone && !body.materials[surface.material].name.empty();
    const std::string& name = named ? body.materials[surface.material].name : body.meshes[surface.mesh].name;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void ReportLeftOut(const Scene& body, const Form& form, const OutfitTrial& trial, JobResult& result) {
  ptrdiff_t of_garments = 0;
  for (const auto& panels : trial.covered_panels) {
    for (const std::vector<bool>& faces : panels) of_garments += std::ranges::count(faces, true);
  }
  const ptrdiff_t of_body = std::ranges::count(trial.covered, true);
  std::vector<std::string> names = ReplacedSurfaces(body, form, trial);
  AddSection(result, "left_out",
             Dump({{"body_triangles", of_body},
                   {"garment_triangles", of_garments},
                   {"replaced_triangles", std::ranges::count(trial.replaced, true)},
                   {"replaced", names}}),
             absl::StrFormat("Left out of outfit.glb as covered: %d triangles of the body, %d of inner layers", of_body,
                             of_garments));
  if (names.empty()) return;
  for (std::string& name : names) name = Quoted(name);
  result.warnings.push_back("The garments take the place of pieces of the model's own " + absl::StrJoin(names, ", ") +
                            ", which outfit.glb leaves out.");
}

}  // namespace

OutfitTrial TrialStep(const Scene& body, const Form& form, Outfit& outfit, const TrialOptions& options,
                      JobResult& result) {
  OutfitTrial trial = TryOutfit(body, form, outfit.garments, options);
  ReportPoses(outfit, trial, result);
  ReportLeftOut(body, form, trial, result);
  return trial;
}

}  // namespace vix::garment
