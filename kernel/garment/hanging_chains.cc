#include "kernel/garment/hanging_chains.h"

#include <algorithm>

#include "kernel/rig/wear.h"

namespace vix::garment {
namespace {

constexpr int kMostBones = 40;  // Eight chains, each of four bones and a tail.

// The garments' nodes, which follow the body's, are in the fitting alone. Those that grew come after them.
struct Numbering {
  int first_worn = 0, worn = 0;

  int InBody(int node) const { return node >= first_worn ? node - worn : node; }
};

rig::LooseFaces LooseFacesOf(std::span<const Garment> garments, std::span<const FinishedGarment> finished,
                             const rig::Character& character, int first_worn) {
  rig::LooseFaces loose;
  for (int i = 0; i < garments.size(); ++i) {
    const auto first = std::ranges::find(character.surfaces, first_worn + i, &rig::Surface::node);
    for (int face = 0; face < finished[i].origins.size(); ++face) {
      const FaceOrigin& origin = finished[i].origins[face];
      const Panel& panel = garments[i].panels[origin.panel];
      if (!panel.loose.empty() && panel.loose[origin.face]) loose.skirt.push_back(first->first_face + face);
    }
  }
  return loose;
}

void TakeBones(const Scene& fitting, const Numbering& numbering, Scene& body) {
  body.nodes = fitting.nodes;
  const auto first = body.nodes.begin() + numbering.first_worn;
  body.nodes.erase(first, first + numbering.worn);
  for (Node& node : body.nodes) {
    for (int& child : node.children) child = numbering.InBody(child);
  }
  body.skins = fitting.skins;
  for (Skin& skin : body.skins) {
    for (int& joint : skin.joints) joint = numbering.InBody(joint);
  }
}

void TakeWeights(const Scene& fitting, int node, const Numbering& numbering, Mesh& worn) {
  const Skin& skin = fitting.skins[fitting.nodes[node].skin];
  for (size_t set = 0; set < worn.vertex_sets.size(); ++set) {
    Influences& influences = worn.vertex_sets[set].influences;
    influences = fitting.meshes[fitting.nodes[node].mesh].vertex_sets[set].influences;
    for (int& joint : influences.joints) joint = numbering.InBody(skin.joints[joint]);
  }
}

}  // namespace

rig::Growth GrowHangingChains(std::span<const Garment> garments, const Form& form, std::span<FinishedGarment> finished,
                              Scene& body) {
  const Numbering numbering{static_cast<int>(body.nodes.size()), static_cast<int>(finished.size())};
  Scene fitting = body;
  for (const FinishedGarment& each : finished) rig::PutOn(fitting, form.character().skeleton.world, each.mesh);
  const rig::Character character = rig::CharacterOf(fitting);
  rig::Growth growth = rig::GrowChains(fitting, character, form.sidecar().roles,
                                       LooseFacesOf(garments, finished, character, numbering.first_worn), kMostBones);
  if (growth.rig.springs.empty()) return {};
  TakeBones(fitting, numbering, body);
  for (int i = 0; i < finished.size(); ++i) TakeWeights(fitting, numbering.first_worn + i, numbering, finished[i].mesh);
  for (rig::Spring& spring : growth.rig.springs) {
    for (int& node : spring.chain.nodes) node = numbering.InBody(node);
  }
  for (rig::SpringCollider& collider : growth.rig.colliders) collider.node = numbering.InBody(collider.node);
  return growth;
}

}  // namespace vix::garment
