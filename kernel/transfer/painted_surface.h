// The texture coordinates and colours at the corners of a donor's soup, and the islands that they form.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "kernel/base/buckets.h"
#include "kernel/scene/scene.h"
#include "kernel/transfer/donor.h"

namespace vix::transfer {

// Corner 3 f + i is corner i of face f. A wedge is the corners of one region with one place and one first coordinate.
class PaintedSurface {
 public:
  // Both must outlive this.
  PaintedSurface(const Scene& scene, const Donor& donor);

  int FirstFace(int region) const { return first_face_[region]; }
  Vec2 Coordinates(int corner) const;  // Zero where there are none.
  int WedgeOf(int corner) const { return wedge_of_corner_[corner]; }
  std::span<const int> CornersOf(int wedge) const { return corners_of_wedge_[wedge]; }
  int IslandOf(int face) const { return island_of_face_[face]; }

  // For each region, the coordinates and colours that any of its primitives has, without values.
  std::vector<std::vector<Attribute>> EmptyAttributes() const;
  // Appends the attribute's value at a point of a face. Where the face lacks it, that is zero, or white.
  void AppendValue(int face, const std::array<double, 3>& weights, Attribute& attribute) const;

 private:
  // The faces of one primitive.
  struct Run {
    int first_face;
    const Primitive* primitive;
    const VertexSet* set;
  };

  void AddRun(const Primitive& primitive, const VertexSet& set, int first_vertex);
  void FindWedges();
  // Empty if the corner has no such attribute.
  std::span<const float> Value(int corner, std::string_view name) const;

  const Donor& donor_;
  std::vector<Run> runs_;
  std::vector<int> in_primitive_;  // For each corner, its number there.
  std::vector<int> first_face_, wedge_of_corner_, island_of_face_;
  Buckets corners_of_wedge_;
};

}  // namespace vix::transfer
