#include "worker/jobs/garment/chains_step.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "kernel/garment/hanging_chains.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/rig/vrm_springs.h"
#include "worker/jobs/section.h"

namespace vix::garment {

rig::SpringRig ChainsStep(std::span<const Garment> garments, const Form& form, std::span<FinishedGarment> finished,
                          Scene& body, JobResult& result) {
  const rig::Growth growth = GrowHangingChains(garments, form, finished, body);
  const std::vector<rig::Spring>& springs = growth.rig.springs;
  if (springs.empty()) {
    result.warnings.emplace_back("No chains were grown: none of these garments has a skirt or a tail that hangs free.");
  } else {
    WriteSprings(growth.rig, body);
  }
  size_t bones = 0;
  for (const rig::Spring& spring : springs) bones += spring.chain.nodes.size();
  const nlohmann::ordered_json report = {{"chains", springs.size()},
                                         {"bones", bones},
                                         {"colliders", growth.rig.colliders.size()},
                                         {"most_weight", Rounded(growth.most_skirt_weight)}};
  AddSection(result, "chains", report.dump(), absl::StrFormat("Grew %d chains, with %d bones.", springs.size(), bones));
  return growth.rig;
}

void WriteSpringsOf(const Mesh& worn, const rig::SpringRig& springs, Scene& alone) {
  std::vector<bool> grown(alone.nodes.size());
  for (const rig::Spring& spring : springs.springs) {
    for (const int node : spring.chain.nodes) grown[node] = true;
  }
  const auto swings = [&](const VertexSet& set) {
    return std::ranges::any_of(set.influences.joints, [&](int node) { return grown[node]; });
  };
  if (std::ranges::any_of(worn.vertex_sets, swings)) WriteSprings(springs, alone);
}

}  // namespace vix::garment
