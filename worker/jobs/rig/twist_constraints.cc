#include "worker/jobs/rig/twist_constraints.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include "worker/formats/annex_json.h"

namespace vix {

int WriteTwistConstraints(std::span<const rig::ForearmTwist> forearms, Scene& scene) {
  using Json = nlohmann::json;
  int written = 0;
  for (const rig::ForearmTwist& forearm : forearms) {
    for (const rig::TwistBone& bone : forearm.bones) {
      if (!bone.roll_axis) continue;
      Annex& annex = scene.nodes[bone.node].annex;
      Json node = OpenAnnex(annex);
      Json& extensions = node["extensions"];
      if (!extensions.is_object()) extensions = Json::object();
      if (extensions.contains("VRMC_node_constraint")) continue;
      const Json roll = {{"source", bone.source},
                         {"rollAxis", std::string(1, "XYZ"[*bone.roll_axis])},
                         {"weight", std::round(1e4 * bone.share) / 1e4}};
      extensions["VRMC_node_constraint"] = {{"specVersion", "1.0"}, {"constraint", {{"roll", roll}}}};
      StoreAnnex(node, annex);  // The writer lists the extensions that are used.
      ++written;
    }
  }
  return written;
}

}  // namespace vix
