// All that moves a scene's parts, as one list of bones over one space, so that weights can pass between skins, and
// between skinned and rigid parts. A point q of that space with weights w lies at the sum of w * world[node] * bind *
// q, whichever mesh holds it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "kernel/scene/decompose.h"
#include "kernel/scene/scene.h"
#include "kernel/transfer/blend.h"
#include "kernel/transfer/donor.h"

namespace vix::transfer {

class Rig {
 public:
  // The scene must outlive this. Parts are numbered as Instances(scene) lists them.
  explicit Rig(const Scene& scene);

  // The most bones that move one vertex of the scene.
  int most_influences() const { return most_influences_; }
  // Whether nothing is skinned, and no part can move against another.
  bool IsOneBody() const;

  Blend BonesOf(const Donor::Vertex& vertex) const;
  // The weights of a vertex that follows the part's node.
  Blend Rigidly(int part) const { return {{parts_[part].rigid_bone, 1}}; }
  // From the part's mesh space to the world at rest, for a vertex with these weights.
  Transform AtRest(int part, const Blend& bones) const;

  // Gives the part's node in `scene`, a copy of the source's hierarchy, a skin with all of these bones, and returns
  // them as its joints. A part that had no skin and needs none gets none.
  Influences Bind(int part, const std::vector<const Blend*>& vertices, Scene& scene);

 private:
  struct Bone {
    int node;        // kNone for all that never moves.
    Transform bind;  // From the common space to the node's.
    Transform rest;  // From the common space to the world.
    int holder;      // For a bone that is no joint yet, the node to hang one from. Else kNone.
  };
  struct Binding {
    Transform frame;  // From the mesh's space to the common one.
    std::vector<int> bone_of_joint;
  };
  struct Part {
    int node, skin, rigid_bone;
    Transform rigid_frame;
  };

  Binding BindingOf(const Skin& skin);
  int BoneFor(int node, const Transform& bind, int holder);
  int RigidBone(int node, int anchor);
  void AddJoint(int bone, Binding& binding, int skin, Scene& scene);

  const Scene& source_;
  std::vector<Transform> world_;
  std::vector<Bone> bones_;
  std::map<int, std::vector<int>> bones_of_node_;
  std::vector<Binding> bindings_;  // For each skin.
  std::vector<Part> parts_;
  int most_influences_ = 1;
};

// Whether an extension names nodes, and so may move any of them.
bool IsAvatar(const Scene& scene);

}  // namespace vix::transfer
