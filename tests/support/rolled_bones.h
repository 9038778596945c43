#pragma once

#include "kernel/base/random.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/scene.h"

namespace vix {

// Gives every joint other axes at random, and changes nothing that is shown. For a scene without clips.
inline void RollBones(Scene& scene, int seed) {
  Random random(seed);
  std::vector<Transform> rolls(scene.nodes.size());
  for (const Skin& skin : scene.skins) {
    for (const int joint : skin.joints) {
      Quaternion turn;
      for (double& part : turn) part = random.Uniform() - 0.5;
      rolls[joint] = Transform::FromParts({}, turn, {1, 1, 1});
    }
  }
  for (size_t node = 0; node < scene.nodes.size(); ++node) {
    scene.nodes[node].transform = scene.nodes[node].transform * rolls[node];
    for (const int child : scene.nodes[node].children) {
      scene.nodes[child].transform = InverseOrIdentity(rolls[node]) * scene.nodes[child].transform;
    }
  }
  for (Node& node : scene.nodes) node.SetParts(PartsWithoutShear(node.transform));
  for (Skin& skin : scene.skins) {
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      skin.inverse_bind[i] = InverseOrIdentity(rolls[skin.joints[i]]) * skin.inverse_bind[i];
    }
  }
}

}  // namespace vix
