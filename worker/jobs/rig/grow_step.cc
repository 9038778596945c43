#include "worker/jobs/rig/grow_step.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/str_format.h"
#include "kernel/rig/grow/grow.h"
#include "kernel/rig/grow/leg_clipping.h"
#include "kernel/rig/motion/stock_motions.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/rig/vrm_springs.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;
using rig::ChainClass;

constexpr double kStiff = 0.2;  // Chains that have less of every vertex are hardly seen to swing.

struct Tally {
  int chains = 0, bones = 0;
};

Tally Count(const rig::Growth& growth, ChainClass kind) {
  Tally tally;
  for (const rig::Spring& spring : growth.rig.springs) {
    if (spring.chain.kind != kind) continue;
    ++tally.chains;
    tally.bones += static_cast<int>(spring.chain.nodes.size());
  }
  return tally;
}

bool HasChains(const rig::Sidecar& sidecar, ChainClass kind) {
  return std::ranges::count(sidecar.chains, kind, &rig::Chain::kind) > 0;
}

std::string WhyNoHair(const rig::Sidecar& sidecar, const rig::LooseFaces& faces, const rig::Growth& growth) {
  if (HasChains(sidecar, ChainClass::kHair)) return "it has chains already, which are kept.";
  if (!sidecar.roles.Has(rig::Role::kHead)) return "no bone is known to be the head. Name it with --roles.";
  if (faces.hair.empty()) return "no surface without bones of its own is hair, by its material's name or by its shape.";
  if (growth.strands == 0) return "it is too short to swing, or lies on the skull.";
  return "too few bones are left for it. Raise --cloth-bones.";
}

std::string WhyNoSkirt(const rig::Sidecar& sidecar, const rig::LooseFaces& faces, int most_bones) {
  if (HasChains(sidecar, ChainClass::kSkirt)) return "it has chains already, which are kept.";
  if (!sidecar.proportions.leg_length[0]) return "the bones of the legs are not known. Name them with --roles.";
  if (faces.skirt.empty()) return "no surface without bones of its own is named a skirt or goes round both legs.";
  if (most_bones >= rig::kLeastSkirtBones) return "it is too short to swing, or is sewn to the body.";
  return absl::StrFormat("it needs %d bones at least. Raise --cloth-bones.", rig::kLeastSkirtBones);
}

void WarnOf(const char* what, const Tally& tally, double most_weight, const std::string& why_none, JobResult& result) {
  if (tally.chains == 0) {
    result.warnings.push_back(absl::StrFormat("No chains were grown for %s: %s", what, why_none));
  } else if (most_weight < kStiff) {
    result.warnings.push_back(absl::StrFormat(
        "The chains for %s came out stiff: they have %.0f %% of a vertex's weight at most, since more would tear it.",
        what, 100 * most_weight));
  }
}

Json ToJson(const rig::LegClipping& clipping) {
  return {{"clipping_poses", clipping.clipping_poses},
          {"most_triangles", clipping.most_triangles},
          {"deepest", Significant(clipping.deepest)}};
}

Json ReportWalk(const rig::LegClipping& weighted, const rig::LegClipping& simulated, JobResult& result) {
  if (simulated.clipping_poses > 0) {
    result.warnings.push_back(absl::StrFormat(
        "In a walk, the legs come through the simulated skirt in %d of %d poses, by up to %.2g units. With its old "
        "weights they do in %d, by up to %.2g.",
        simulated.clipping_poses, simulated.poses, simulated.deepest, weighted.clipping_poses, weighted.deepest));
  }
  return {{"poses", simulated.poses},
          {"clips", simulated.clipping_poses > 0},
          {"as_weighted", ToJson(weighted)},
          {"as_simulated", ToJson(simulated)}};
}

Json Report(const rig::Growth& growth, const Tally& hair, const Tally& skirt) {
  return {
      {"chains", hair.chains + skirt.chains},
      {"bones", hair.bones + skirt.bones},
      {"colliders", growth.rig.colliders.size()},
      {"stretch", Rounded(growth.stretch)},
      {"hair",
       {{"strands", growth.strands},
        {"chains", hair.chains},
        {"bones", hair.bones},
        {"most_weight", Rounded(growth.most_hair_weight)}}},
      {"skirt", {{"chains", skirt.chains}, {"bones", skirt.bones}, {"most_weight", Rounded(growth.most_skirt_weight)}}},
      {"walk", nullptr}};
}

}  // namespace

absl::Status GrowStep(Scene& scene, const rig::Character& character, const rig::Sidecar& sidecar,
                      const GrowRequest& request, JobResult& result) {
  if (!request.hair && !request.skirt) {
    AddSection(result, "grown");
    return absl::OkStatus();
  }
  const rig::RoleMap& roles = sidecar.roles;
  rig::LooseFaces faces = rig::FindLooseFaces(scene, character, sidecar);
  if (!request.hair || HasChains(sidecar, ChainClass::kHair)) faces.hair.clear();
  if (!request.skirt || HasChains(sidecar, ChainClass::kSkirt)) faces.skirt.clear();
  const Clip walk = faces.skirt.empty() ? Clip() : rig::StockClip(scene, character, roles, rig::StockMotion::kWalk);
  const rig::LegClipping weighted = rig::MeasureLegClipping(scene, character, roles, faces, walk);

  const rig::Growth growth = rig::GrowChains(scene, character, roles, faces, request.most_bones);
  WriteSprings(growth.rig, scene);

  const Tally hair = Count(growth, ChainClass::kHair), skirt = Count(growth, ChainClass::kSkirt);
  if (request.hair) WarnOf("hair", hair, growth.most_hair_weight, WhyNoHair(sidecar, faces, growth), result);
  if (request.skirt) {
    WarnOf("a skirt", skirt, growth.most_skirt_weight, WhyNoSkirt(sidecar, faces, request.most_bones), result);
  }
  Json report = Report(growth, hair, skirt);
  std::string summary = absl::StrFormat("Grew %d chains of hair and %d of a skirt, with %d bones.", hair.chains,
                                        skirt.chains, hair.bones + skirt.bones);
  if (skirt.chains > 0) {
    const rig::LegClipping simulated = rig::MeasureLegClipping(scene, character, roles, faces, walk, growth.rig);
    report["walk"] = ReportWalk(weighted, simulated, result);
    absl::StrAppendFormat(&summary, " Legs clip the skirt in %d of %d poses of a walk.", simulated.clipping_poses,
                          simulated.poses);
  }
  AddSection(result, "grown", report.dump(), summary);
  return absl::OkStatus();
}

}  // namespace vix
