// Fewer triangles by half-edge collapses, which keep the source's own points (Garland and Heckbert 1997, Hoppe 1999).
//
// A point on an open border moves only along the border, and one on a seam only along a seam, with all of its wedges
// at once. So no crack opens, and no triangle gets corners from two islands. Any soup of triangles will do.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/lod/collapser.h"
#include "kernel/lod/surface.h"

namespace vix::lod {

class Simplifier {
 public:
  // Changes the surface's triangles, and the points of its wedges. The surface must outlive this.
  explicit Simplifier(Surface& surface);

  // Goes on until there are at most that many triangles, or no collapse is allowed. The last triangle always stays.
  void ReduceTo(int triangles);

 private:
  struct Piece {
    double cost;
    int first_point;
  };

  void FindPieces(const Surface& surface);
  bool PrunePieces(int triangles, double limit);
  void Appraise();
  bool RunPass(int triangles);

  Collapser collapser_;
  Buckets points_of_piece_;         // By its first point.
  std::vector<Piece> pieces_;       // Those that may go whole, the cheapest last.
  std::vector<Collapse> cheapest_;  // For each point.
  std::vector<uint8_t> stale_;      // Whether that must be found again.
  std::vector<uint8_t> refused_;    // Whether the quadrics alone have misjudged the point.
};

}  // namespace vix::lod
