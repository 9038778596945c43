// What lies over what at rest, and whether it has come through in a pose.
#pragma once

#include <vector>

#include "kernel/garment/trial/moving_tree.h"

namespace vix::garment::trial {

// Where an outer ply lies over a point, along the point's normal.
struct Cover {
  Spot spot;
  double gap = 0;  // Below zero if the point stands through it already.
};

using Covers = absl::InlinedVector<Cover, 3>;

// The ensemble at rest, which must outlive it.
class Covering {
 public:
  Covering(const Ensemble& ensemble, double scale);

  const Ensemble& ensemble() const { return *ensemble_; }
  const MovingTree& tree() const { return tree_; }
  double scale() const { return scale_; }  // As Form's.

  // One for each ply.
  Covers Over(const Spot& spot) const;
  // Those of its face's corners, one for each ply. Empty if no corner is near.
  Covers OverNearby(const Spot& spot) const;
  const Covers& OverVertex(int vertex) const { return of_vertices_[vertex]; }
  // False if nothing is over its corners, nor over its middle if it is large.
  bool MayBeCovered(int face) const { return may_be_covered_[face] != 0; }

 private:
  // Along the normal, from `back` under the point to `reach` over it.
  void AddCovers(const Spot& spot, double back, double reach, int first_ply, int end_ply, Covers& covers) const;

  const Ensemble* ensemble_;
  double scale_;
  MovingTree tree_;
  std::vector<int> loose_plies_;
  std::vector<Covers> of_vertices_;
  std::vector<uint8_t> may_be_covered_;
};

// Where an inner point stands through an outer ply.
struct Breach {
  Spot outer;
  Vec3 normal;  // The outer face's.
  double depth = 0;
};

// Follows a line from just under the cover to the point, both as they are posed. If the point has slid out past a hem,
// the line leaves by the opening. If it has broken out, the line leaves through the garment.
std::optional<Breach> FindBreach(const Ensemble& ensemble, const MovingTree& posed, const Spot& inner,
                                 const Cover& cover);

// For each vertex, one of its corners.
std::vector<Spot> VertexSpots(const Ensemble& ensemble);

}  // namespace vix::garment::trial
