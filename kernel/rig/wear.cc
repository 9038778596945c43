#include "kernel/rig/wear.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "kernel/base/heaviest.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/vertex_frames.h"
#include "kernel/scene/vertices.h"

namespace vix::rig {
namespace {

// The skin that has the most of the mesh's weight, and of those the most joints.
int SkinFor(Scene& scene, const Mesh& worn) {
  std::vector<double> load(scene.nodes.size());
  for (const VertexSet& set : worn.vertex_sets) {
    for (size_t i = 0; i < set.influences.joints.size(); ++i)
      load[set.influences.joints[i]] += set.influences.weights[i];
  }
  int best = kNone;
  std::pair<double, size_t> most;
  for (int skin = 0; skin < scene.skins.size(); ++skin) {
    std::pair<double, size_t> holds{0, scene.skins[skin].joints.size()};
    for (const int joint : scene.skins[skin].joints) holds.first += static_cast<float>(load[joint]);
    if (holds > most) std::tie(best, most) = std::pair(skin, holds);
  }
  if (best != kNone) return best;
  scene.skins.emplace_back();
  return static_cast<int>(scene.skins.size()) - 1;
}

// Turns the influences' nodes into joints of the skin. One that it lacks is bound as its first joint is at rest.
void Bind(const Scene& scene, Skin& skin, Influences& influences) {
  std::vector<int> joint_of(scene.nodes.size(), kNone);
  for (int joint = 0; joint < skin.joints.size(); ++joint) joint_of[skin.joints[joint]] = joint;
  const std::vector<Transform> rest = WorldTransforms(scene);
  for (size_t i = 0; i < influences.joints.size(); ++i) {
    const int node = influences.joints[i];
    if (influences.weights[i] > 0 && joint_of[node] == kNone) {
      const Transform placing = skin.joints.empty() ? Transform() : rest[skin.joints[0]] * skin.inverse_bind[0];
      joint_of[node] = static_cast<int>(skin.joints.size());
      skin.joints.push_back(node);
      skin.inverse_bind.push_back(InverseOrIdentity(rest[node]) * placing);
      skin.skeleton = kNone;
    }
    influences.joints[i] = influences.weights[i] > 0 ? joint_of[node] : 0;
  }
}

void Unpose(std::span<const Transform> joints, VertexSet& set) {
  const Influences& influences = set.influences;
  for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
    Transform blend{{}, {}, {}, {}};
    for (size_t i = vertex * influences.width; i < (vertex + 1) * influences.width; ++i) {
      AddScaled(blend, influences.weights[i], joints[influences.joints[i]]);
    }
    const Transform back = InverseOrIdentity(blend);
    set.positions[vertex] = back.Point(set.positions[vertex]);
    TurnFrame(set, vertex, back);
  }
}

}  // namespace

std::vector<BoneWeight> WeightsAt(const Character& character, int face, const Vec3& point) {
  const TriangleMesh& mesh = character.mesh;
  std::vector<BoneWeight> weights;
  for (const int corner : {0, 1, 2}) {
    const double area =
        Length(AreaVector(point, mesh.Corner(face, (corner + 1) % 3), mesh.Corner(face, (corner + 2) % 3)));
    const double whole = Length(mesh.AreaVector(face)), share = whole > 0 ? area / whole : 1;
    for (const BoneWeight& each : character.WeightsOf(mesh.faces[face][corner])) {
      weights.push_back({each.node, static_cast<float>(share * each.weight)});
    }
  }
  Condense(weights, static_cast<int>(weights.size()));
  return weights;
}

void Condense(std::vector<BoneWeight>& weights, int most) {
  constexpr float kNegligible = 1e-4F;  // Of the heaviest.
  KeepHeaviest(weights, &BoneWeight::node, most, kNegligible);
}

void AppendWeights(std::vector<BoneWeight> weights, Influences& influences) {
  Condense(weights);
  weights.resize(kWornWeights, {.node = weights.front().node});
  influences.width = kWornWeights;
  for (const BoneWeight& each : weights) {
    influences.joints.push_back(each.node);
    influences.weights.push_back(each.weight);
  }
}

int PutOn(Scene& scene, std::span<const Transform> world, Mesh worn) {
  UnfoldCorners(worn);
  const int skin_index = SkinFor(scene, worn);
  Skin& skin = scene.skins[skin_index];
  for (VertexSet& set : worn.vertex_sets) Bind(scene, skin, set.influences);
  // Nodes that were added since `world` was taken are at rest.
  std::vector<Transform> posed = WorldTransforms(scene), joints;
  std::ranges::copy(world, posed.begin());
  for (int joint = 0; joint < skin.joints.size(); ++joint)
    joints.push_back(posed[skin.joints[joint]] * skin.inverse_bind[joint]);
  for (VertexSet& set : worn.vertex_sets) Unpose(joints, set);
  if (!joints.empty() && joints.front().Mirrors()) std::ranges::for_each(worn.primitives, ReverseFaces);
  scene.AddRoot(std::move(worn));
  scene.nodes.back().skin = skin_index;
  return scene.roots.back();
}

Scene BareSkeleton(const Scene& body) {
  Scene bare{.roots = body.roots, .skins = body.skins};
  for (const Node& node : body.nodes) {
    bare.nodes.push_back(
        {.name = node.name, .transform = node.transform, .children = node.children, .parts = node.parts});
  }
  for (Skin& skin : bare.skins) skin.annex = {};
  return bare;
}

void DropUnusedSkins(Scene& scene) {
  std::vector<Skin> kept;
  std::vector<int> number(scene.skins.size(), kNone);
  for (Node& node : scene.nodes) {
    if (node.skin == kNone) continue;
    if (number[node.skin] == kNone) {
      number[node.skin] = static_cast<int>(kept.size());
      kept.push_back(std::move(scene.skins[node.skin]));
    }
    node.skin = number[node.skin];
  }
  scene.skins = std::move(kept);
}

}  // namespace vix::rig
