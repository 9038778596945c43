// What a run of bones is, going by where it hangs and what it moves.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/rig/chains.h"
#include "kernel/rig/proportions.h"
#include "kernel/rig/vocabulary.h"

namespace vix::rig {

class ChainShapes {
 public:
  // The arguments must outlive it.
  ChainShapes(const Scene& scene, const Character& character, const RoleMap& roles);

  // The role that the node hangs from.
  std::optional<Role> Anchor(int node) const { return anchors_[node]; }

  // For each run, its class, or none if it has another use: it twists a limb, works the face or moves nothing. They are
  // judged together, since one run behind the hips is a tail and a ring of them is a skirt.
  std::vector<std::optional<ChainClass>> Classify(std::span<const std::vector<int>> runs) const;

 private:
  // What some bones move.
  struct Load {
    double area = 0;
    Vec3 moment;
    double hair = 0, cloth = 0, face = 0;  // Parts of the area, by the surfaces' names.

    Vec3 Centre() const { return moment / area; }
  };

  Load LoadOf(std::span<const int> nodes) const;
  Vec3 Heading(std::span<const int> run) const;
  bool LiesAlongLimb(std::span<const int> run) const;
  bool MaySwing(std::span<const int> run) const;
  bool HangsRoundHips(std::span<const int> run) const;
  std::optional<ChainClass> OnHead(std::span<const int> run) const;
  ChainClass OnBody(std::span<const int> run, bool in_ring) const;

  const Skeleton& skeleton_;
  const RoleMap& roles_;
  std::vector<std::optional<Role>> anchors_;
  std::vector<Load> loads_;  // For each node.
  BodyAxes axes_;
  double size_ = 0;  // Of the skeleton.
};

}  // namespace vix::rig
