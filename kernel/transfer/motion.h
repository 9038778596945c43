// Makes remeshed parts move as their sources do.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "kernel/transfer/inherit.h"
#include "kernel/transfer/inpainting.h"
#include "kernel/transfer/rig.h"
#include "kernel/transfer/shapes.h"

namespace vix::transfer {

class Motion {
 public:
  // The source must outlive this.
  explicit Motion(const Scene& source);

  // If not, every part follows its node, and Trace may be left out.
  bool Deforms() const { return !rig_.IsOneBody() || !shapes_.Empty(); }

  // Finds what moves each remeshed vertex. Both must outlive this.
  void Trace(const Donor& donor, const Recipient& recipient, InheritanceReport& report);

  // Takes a part's mesh, as Unflatten made it, from world space into its own, and gives it weights and morph targets.
  // `scene` is a copy of the source's hierarchy, whose skins gain the joints that they lack.
  absl::Status Attach(int part, Mesh& mesh, Scene& scene, InheritanceReport& report);

 private:
  Blend BonesFor(const Blend& stencil) const;
  // Adds the vertex's row to each target. Returns whether it is held still where the source moves.
  bool SetOffsets(int part, int vertex, const Transform& to_mesh, size_t row, std::vector<MorphTarget>& targets) const;

  const Scene& source_;
  std::vector<int> nodes_;  // For each part.
  std::vector<Transform> world_;
  Rig rig_;
  Shapes shapes_;
  const Donor* donor_ = nullptr;
  const Recipient* recipient_ = nullptr;
  std::vector<Blend> stencils_, bones_;  // For each remeshed vertex.
};

}  // namespace vix::transfer
