#include "kernel/transfer/rig.h"

#include <algorithm>
#include <span>

namespace vix::transfer {
namespace {

// As near as two copies of one matrix in floats.
bool Alike(const Transform& a, const Transform& b) {
  constexpr double kTolerance = 1e-5;
  Transform difference = a;
  AddScaled(difference, -1, b);
  return SquaredNorm(difference) + SquaredLength(difference.origin) <=
         Square(kTolerance) * (SquaredNorm(a) + SquaredLength(a.origin));
}

// For each shown node, the nearest at or above it that may move, or kNone.
std::vector<int> Anchors(const Scene& scene) {
  std::vector<bool> moves(scene.nodes.size(), IsAvatar(scene));
  for (const Skin& skin : scene.skins) {
    for (const int joint : skin.joints) moves[joint] = true;
  }
  for (const Clip& clip : scene.clips) {
    for (const Track& track : clip.tracks) {
      if (track.node != kNone && track.property != Property::kMorphWeights) moves[track.node] = true;
      if (track.property == Property::kOther && track.annex.json.find("/nodes/") != std::string::npos) {
        moves.assign(moves.size(), true);  // A pointer, which is not read here.
      }
    }
  }
  std::vector<int> anchors(scene.nodes.size(), kNone), pending = scene.roots;
  while (!pending.empty()) {
    const int node = pending.back();
    pending.pop_back();
    if (moves[node]) anchors[node] = node;
    for (const int child : scene.nodes[node].children) {
      anchors[child] = anchors[node];
      pending.push_back(child);
    }
  }
  return anchors;
}

int MostInfluences(const Influences& influences) {
  ptrdiff_t most = 0;
  for (size_t first = 0; first < influences.weights.size(); first += influences.width) {
    const auto weights = std::span(influences.weights).subspan(first, influences.width);
    most = std::max(most, std::ranges::count_if(weights, [](float weight) { return weight > 0; }));
  }
  return static_cast<int>(most);
}

}  // namespace

bool IsAvatar(const Scene& scene) {
  const std::string& json = scene.annex.json;
  return json.find(R"("VRM":)") != std::string::npos || json.find(R"("VRMC_vrm":)") != std::string::npos ||
         json.find(R"("VRMC_springBone":)") != std::string::npos;
}

Rig::Rig(const Scene& scene) : source_(scene), world_(WorldTransforms(scene)) {
  for (const Skin& skin : scene.skins) bindings_.push_back(BindingOf(skin));
  const std::vector<int> anchors = Anchors(scene);
  for (const int node : Instances(scene)) {
    const int skin = scene.nodes[node].skin, bone = RigidBone(node, anchors[node]);
    const bool skinned = skin != kNone && !scene.skins[skin].joints.empty();
    parts_.push_back({node, skinned ? skin : kNone, bone, InverseOrIdentity(bones_[bone].rest) * world_[node]});
    if (!skinned) continue;
    for (const VertexSet& set : scene.meshes[scene.nodes[node].mesh].vertex_sets) {
      most_influences_ = std::max(most_influences_, MostInfluences(set.influences));
    }
  }
}

// Two skins on one skeleton mostly differ by one change of mesh space, which any joint that they share gives.
Rig::Binding Rig::BindingOf(const Skin& skin) {
  if (skin.joints.empty()) return {};
  Transform frame = world_[skin.joints[0]] * skin.inverse_bind[0];
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    const auto known = bones_of_node_.find(skin.joints[i]);
    if (known == bones_of_node_.end()) continue;
    frame = InverseOrIdentity(bones_[known->second.front()].bind) * skin.inverse_bind[i];
    break;
  }
  const std::optional<Transform> back = Invert(frame);
  Binding binding{.frame = back && Alike(*back * frame, Transform()) ? frame : Transform()};
  const Transform to_mesh = InverseOrIdentity(binding.frame);
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    binding.bone_of_joint.push_back(BoneFor(skin.joints[i], skin.inverse_bind[i] * to_mesh, kNone));
  }
  return binding;
}

int Rig::BoneFor(int node, const Transform& bind, int holder) {
  constexpr int kMostCompared = 8;  // Past these, a bone may be listed twice, which costs only an influence.
  std::vector<int>& known = bones_of_node_[node];
  for (size_t i = 0; i < known.size() && i < kMostCompared; ++i) {
    if (Alike(bones_[known[i]].bind, bind)) return known[i];
  }
  known.push_back(static_cast<int>(bones_.size()));
  bones_.push_back({node, bind, world_[node == kNone ? holder : node] * bind, holder});
  return known.back();
}

int Rig::RigidBone(int node, int anchor) {
  if (const auto known = bones_of_node_.find(anchor); known != bones_of_node_.end()) return known->second.front();
  const int holder = anchor == kNone ? node : anchor;
  return BoneFor(anchor, InverseOrIdentity(world_[holder]), holder);
}

bool Rig::IsOneBody() const {
  return std::ranges::all_of(
      parts_, [&](const Part& part) { return part.skin == kNone && part.rigid_bone == parts_[0].rigid_bone; });
}

Blend Rig::BonesOf(const Donor::Vertex& vertex) const {
  const int skin = parts_[vertex.part].skin;
  const auto& [width, joints, weights] = vertex.set->influences;
  Blend bones;
  for (size_t i = vertex.index * width; skin != kNone && i < (vertex.index + 1) * width; ++i) {
    if (weights[i] > 0) bones.push_back({bindings_[skin].bone_of_joint[joints[i]], weights[i]});
  }
  Condense(bones, width);
  return bones.empty() ? Rigidly(vertex.part) : bones;
}

Transform Rig::AtRest(int part, const Blend& bones) const {
  const Part& of = parts_[part];
  if (of.skin == kNone && bones.size() == 1 && bones[0].of == of.rigid_bone) return world_[of.node];
  Transform sum{{}, {}, {}, {}};
  for (const Share& share : bones) AddScaled(sum, share.weight, bones_[share.of].rest);
  return sum * (of.skin == kNone ? of.rigid_frame : bindings_[of.skin].frame);
}

// A node that holds a mesh makes a poor joint for most programs, so a rigid bone gets a child of its own.
void Rig::AddJoint(int bone, Binding& binding, int skin, Scene& scene) {
  Bone& added = bones_[bone];
  if (added.holder != kNone && source_.nodes[added.holder].mesh != kNone) {
    added.node = static_cast<int>(scene.nodes.size());
    scene.nodes[added.holder].children.push_back(added.node);
    scene.nodes.push_back({.name = source_.nodes[added.holder].name + "_joint"});
  }
  added.holder = kNone;
  binding.bone_of_joint.push_back(bone);
  scene.skins[skin].joints.push_back(added.node);
  scene.skins[skin].inverse_bind.push_back(added.bind * binding.frame);
}

Influences Rig::Bind(int part, const std::vector<const Blend*>& vertices, Scene& scene) {
  const Part& of = parts_[part];
  int skin = of.skin;
  if (skin == kNone) {
    const auto is_rigid = [&](const Blend* bones) { return bones->size() == 1 && bones->front().of == of.rigid_bone; };
    if (std::ranges::all_of(vertices, is_rigid)) return {};
    scene.nodes[of.node].skin = skin = static_cast<int>(scene.skins.size());
    scene.skins.push_back({.name = source_.nodes[of.node].name});
    AddJoint(of.rigid_bone, bindings_.emplace_back(of.rigid_frame), skin, scene);
  }
  Binding& binding = bindings_[skin];
  std::map<int, int> joint_of_bone;
  for (int joint = 0; joint < binding.bone_of_joint.size(); ++joint) {
    joint_of_bone.emplace(binding.bone_of_joint[joint], joint);
  }
  Influences influences{.width = most_influences_};
  for (const Blend* bones : vertices) {
    for (const Share& share : *bones) {
      const auto [joint, added] = joint_of_bone.emplace(share.of, binding.bone_of_joint.size());
      if (added) AddJoint(share.of, binding, skin, scene);
      influences.joints.push_back(joint->second);
      influences.weights.push_back(static_cast<float>(share.weight));
    }
    influences.joints.resize(influences.joints.size() + influences.width - bones->size());
    influences.weights.resize(influences.joints.size());
  }
  return influences;
}

}  // namespace vix::transfer
