#include "worker/jobs/garment/outfit_scene.h"

#include <nlohmann/json.hpp>

#include "kernel/garment/trial/cut_body.h"
#include "kernel/rig/motion/recorder.h"
#include "worker/jobs/section.h"

namespace vix::garment {

Scene UncoveredBody(const Scene& body, const Form& form, const OutfitTrial& trial) {
  std::vector<bool> gone = trial.covered;
  for (size_t face = 0; face < gone.size(); ++face) gone[face] = gone[face] || trial.replaced[face];
  Scene uncovered = body;
  LeaveOut(uncovered, form.character(), gone);
  for (const Clip& motion : trial.motions) rig::AddClip(uncovered, motion);
  return uncovered;
}

Mesh UncoveredGarment(const FinishedGarment& finished, const OutfitTrial& trial, int garment) {
  std::vector<bool> gone;
  gone.reserve(finished.origins.size());
  for (const FaceOrigin& origin : finished.origins)
    gone.push_back(trial.covered_panels[garment][origin.panel][origin.face]);
  return WithoutTriangles(finished.mesh, gone);
}

Scene BodyInRegions(const Scene& body, const Form& form, const Outfit& outfit, const OutfitTrial& trial,
                    JobResult& result) {
  using Json = nlohmann::ordered_json;
  Scene split = body;
  const std::vector<std::vector<int>> nodes = SplitIntoRegions(split, form.character(), trial.regions);
  Json report = {{"names", trial.regions.names}, {"nodes", Json::object()}, {"hidden_by", Json::object()}};
  for (size_t region = 0; region < nodes.size(); ++region) report["nodes"][trial.regions.names[region]] = nodes[region];
  for (size_t garment = 0; garment < outfit.garments.size(); ++garment) {
    Json& names = report["hidden_by"][outfit.garments[garment].name] = Json::array();
    for (const int region : trial.hides[garment]) names.push_back(trial.regions.names[region]);
  }
  AddSection(result, "regions", report.dump());
  return split;
}

}  // namespace vix::garment
