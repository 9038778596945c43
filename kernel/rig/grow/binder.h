// Blends a plan's chains into the weights that vertices have, without moving any of them at rest.
#pragma once

#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "kernel/rig/grow/plan.h"

namespace vix::rig::grow {

struct Pull {
  int chain = kNone;  // kNone for a bone that the body had.
  int bone = 0;       // Its number in the chain, or else its node.
  double weight = 0;
};

struct Binding {
  absl::InlinedVector<Pull, 8> pulls;  // At most four, which add up to 1. Empty for a vertex that keeps its weights.
  // Where the bind pose is not the rest pose, each bone puts a vertex somewhere else, so new weights would move it.
  // This map of the mesh's space moves it back.
  Transform amends;
  Vec3 carried;  // Where a grown bone alone would put it, in world space.
};

class Binder {
 public:
  Binder(const Scene& scene, const Character& character, const Fabric& fabric, const Plan& plan);

  // `freedom`, from 0 to 1, scales the chains' share.
  Binding Bind(int vertex, double freedom) const;

  // Appends the chains that move anything to the scene that the binder was made from, and sets the weights.
  // `freedom` has an entry for each point.
  std::vector<Chain> Apply(std::span<const double> freedom, Scene& scene) const;

 private:
  // A node that shows a mesh.
  struct Wearer {
    int node = kNone, first_vertex = 0;
    std::vector<int> joints;                // Its skin's, or the one bone that a rigid mesh hangs on.
    std::vector<Transform> rests;           // For each of those, from the mesh's space to the world's.
    std::vector<std::array<int, 2>> slots;  // Each node of `joints` and its place there, sorted.
    Transform grown_rest;                   // The same map for all grown bones.
    bool rigid = false;

    int SlotOf(int bone) const;
  };

  void AddWearer(const Scene& scene, const Surface& surface);
  void Rebind(const Wearer& wearer, std::span<const Binding> bindings, std::span<const Chain> chains,
              std::span<const Transform> world, Scene& scene) const;

  const Character& character_;
  const Fabric& fabric_;
  const Plan& plan_;
  std::vector<Wearer> wearers_;
  std::vector<int> wearer_of_;  // For each vertex that a chain holds, and else kNone.
};

}  // namespace vix::rig::grow
