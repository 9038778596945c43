#include "kernel/rig/motion/twist_bones.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/scene/decompose.h"

namespace vix::rig {
namespace {

constexpr int kBones = 3;  // Steps of 50 degrees in a roll of 150 keep nine tenths of the girth.
constexpr int kMostWeights = 4;

struct JointWeight {
  int joint = 0;
  double weight = 0;
};

int JointOf(const Skin& skin, int node) {
  const auto found = std::ranges::find(skin.joints, node);
  return found == skin.joints.end() ? kNone : static_cast<int>(found - skin.joints.begin());
}

// For each mesh, the skin that holds it. A mesh under skins with different joints could not name the new ones.
std::vector<int> SkinsOfMeshes(const Scene& scene) {
  std::vector<int> skins(scene.meshes.size(), kNone);
  std::vector<bool> disputed(scene.meshes.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh == kNone || node.skin == kNone) continue;
    int& skin = skins[node.mesh];
    if (skin == kNone) skin = node.skin;
    if (skin != node.skin && scene.skins[skin].joints != scene.skins[node.skin].joints) disputed[node.mesh] = true;
  }
  for (size_t mesh = 0; mesh < skins.size(); ++mesh) {
    if (disputed[mesh]) skins[mesh] = kNone;
  }
  return skins;
}

// The twist bones will follow the skin's present joints.
class Dealer {
 public:
  Dealer(const Skeleton& skeleton, const Skin& skin, int joint, const Vec3& wrist)
      : skeleton_(skeleton), skin_(skin), joint_(joint), wrist_(wrist) {}

  // Whether the forearm had any weight.
  bool Deal(VertexSet& set) const {
    const Influences& old = set.influences;
    Influences dealt{.width = std::max(old.width, kMostWeights)};
    bool any = false;
    for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
      std::vector<JointWeight> weights;
      double own = 0;
      for (size_t i = vertex * old.width; i < (vertex + 1) * old.width; ++i) {
        if (old.weights[i] <= 0) continue;
        if (old.joints[i] == joint_) own += old.weights[i];
        if (old.joints[i] != joint_) weights.push_back({old.joints[i], old.weights[i]});
      }
      if (own > 0) Split(set.positions[vertex], own, weights);
      any = any || own > 0;
      weights.resize(dealt.width);
      for (const auto& [joint, weight] : weights) {
        dealt.joints.push_back(joint);
        dealt.weights.push_back(static_cast<float>(weight));
      }
    }
    if (any) set.influences = std::move(dealt);
    return any;
  }

 private:
  Vec3 Placed(int joint, const Vec3& position) const {
    return skeleton_.world[skin_.joints[joint]].Point(skin_.inverse_bind[joint].Point(position));
  }

  void Split(const Vec3& position, double own, std::vector<JointWeight>& weights) const {
    constexpr double kStill = 0.1;  // Of the forearm, at each end: the elbow does not roll, and the wrist all the way.
    const double along = Dot(skin_.inverse_bind[joint_].Point(position), wrist_) / SquaredLength(wrist_);
    const double steps = kBones * std::clamp((along - kStill) / (1 - 2 * kStill), 0.0, 1.0);
    const int below = std::min(static_cast<int>(steps), kBones - 1), first = static_cast<int>(skin_.joints.size());
    double past = steps - below;
    if (weights.size() + 2 > kMostWeights && !MakeRoom(position, std::min(past, 1 - past), own, weights)) {
      past = std::round(past);
    }
    if (past < 1) weights.push_back({below == 0 ? joint_ : first + below - 1, (1 - past) * own});
    if (past > 0) weights.push_back({first + below, past * own});
  }

  // Takes over the lightest other weight, if that is the smaller loss and leaves the vertex where it rests.
  bool MakeRoom(const Vec3& position, double lesser_share, double& own, std::vector<JointWeight>& weights) const {
    const auto lightest = std::ranges::min_element(weights, {}, &JointWeight::weight);
    if (weights.size() >= kMostWeights || lightest->weight >= lesser_share * own) return false;
    const double length = Length(skeleton_.world[skin_.joints[joint_]].Direction(wrist_));
    if (skin_.joints[lightest->joint] >= skeleton_.world.size() ||
        Distance(Placed(lightest->joint, position), Placed(joint_, position)) > 1e-5 * length) {
      return false;
    }
    own += lightest->weight;
    weights.erase(lightest);
    return true;
  }

  const Skeleton& skeleton_;
  const Skin& skin_;
  int joint_;
  Vec3 wrist_;
};

}  // namespace

std::vector<int> AddTwistBones(Scene& scene, const Skeleton& skeleton, int forearm, const Vec3& wrist, Side side) {
  const std::vector<int> skins = SkinsOfMeshes(scene);
  bool any = false;
  for (size_t mesh = 0; mesh < skins.size(); ++mesh) {
    const int joint = skins[mesh] == kNone ? kNone : JointOf(scene.skins[skins[mesh]], forearm);
    if (joint == kNone) continue;
    const Dealer dealer(skeleton, scene.skins[skins[mesh]], joint, wrist);
    for (VertexSet& set : scene.meshes[mesh].vertex_sets) any = dealer.Deal(set) || any;
  }
  std::vector<int> bones;
  for (int step = 1; any && step <= kBones; ++step) {
    Node bone{.name = absl::StrCat(std::string(kTwistPrefix), side == Side::kLeft ? "left_" : "right_", step)};
    bone.SetParts({.translation = step * wrist / kBones, .rotation = TurnBetween({0, 1, 0}, wrist)});
    bones.push_back(static_cast<int>(scene.nodes.size()));
    for (Skin& skin : scene.skins) {
      const int joint = JointOf(skin, forearm);
      if (joint == kNone) continue;
      skin.joints.push_back(bones.back());
      skin.inverse_bind.push_back(InverseOrIdentity(bone.transform) * skin.inverse_bind[joint]);
    }
    scene.nodes[forearm].children.push_back(bones.back());
    scene.nodes.push_back(std::move(bone));
  }
  return bones;
}

}  // namespace vix::rig
