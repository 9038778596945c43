#include "worker/jobs/fit/mount_json.h"

#include <nlohmann/json.hpp>

#include "kernel/scene/decompose.h"
#include "worker/jobs/report_numbers.h"

namespace vix::fit {

nlohmann::ordered_json MountJson(const Wearer& wearer, rig::Role role, const Transform& placing) {
  const int node = wearer.sidecar.roles[role];
  TransformParts parts = PartsWithoutShear(InverseOrIdentity(wearer.character.skeleton.world[node]) * placing);
  for (double& part : parts.rotation) part = 0 + std::round(part * 1e7) / 1e7;
  return {{"role", NameOf(role)},
          {"bone", wearer.scene.nodes[node].name},
          {"node", node},
          {"translation", Significant(parts.translation)},
          {"rotation", parts.rotation},
          {"scale", Significant(parts.scale)}};
}

}  // namespace vix::fit
