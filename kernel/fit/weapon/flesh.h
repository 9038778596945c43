// The wearer's visible surface, by the roles that move it.
#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/fit/wearer.h"
#include "kernel/rig/motion/puppet.h"

namespace vix::fit::hold {

class Flesh {
 public:
  explicit Flesh(const Wearer& wearer);

  // The faces, of skin or clothes, with a corner that the wanted roles move by at least `share`. Hair gives way, so
  // it is left out.
  std::vector<int> Faces(absl::FunctionRef<bool(rig::Role)> wanted, double share = 0.5) const;
  std::vector<int> Faces(rig::Role role, double share = 0.5) const;
  std::vector<int> Trunk() const;  // With the neck and collar bones.
  std::vector<int> Head() const;
  // The nodes of what is pinned to that hand: things that it holds already. No other node hangs from them.
  std::vector<int> PropsIn(rig::Side side) const;

  // Those faces where the puppet takes them, without skinning the whole body. A face's region is its number there.
  TriangleMesh Posed(const std::vector<int>& faces, const rig::Puppet& puppet) const;

 private:
  const Wearer& wearer_;
  std::vector<std::optional<rig::Role>> roles_;  // For each node.
  rig::ByRole<std::vector<int>> faces_;          // Those that each role moves at all.
};

// The point of the face in `after` that is at `point` in `before`.
Vec3 Followed(const TriangleMesh& before, const TriangleMesh& after, int face, const Vec3& point);

// Those faces as a mesh of their own. A face's region is its number in `mesh`.
TriangleMesh Excerpt(const TriangleMesh& mesh, const std::vector<int>& faces);

}  // namespace vix::fit::hold
