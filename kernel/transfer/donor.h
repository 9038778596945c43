// The source of a transfer: its surface at rest, and the way back from that to what the scene holds.
#pragma once

#include <array>
#include <vector>

#include "kernel/scene/flatten.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::transfer {

class Donor {
 public:
  struct Vertex {
    int part;
    const VertexSet* set;
    size_t index;  // In the set.
  };

  // The scene must outlive this.
  explicit Donor(const Scene& scene) : Donor(scene, Flatten(scene)) {}

  const TriangleTree& tree() const { return tree_; }
  const TriangleMesh& soup() const { return tree_.mesh(); }  // That of Flatten.
  double diagonal() const { return diagonal_; }

  int PartOf(int face) const { return part_of_region_[soup().Region(face)]; }
  // The same for all of the soup's vertices at one place, whatever meshes they are of.
  int Place(int vertex) const { return place_[vertex]; }
  Vertex Origin(int vertex) const;

  Vec3 ClosestOn(int face, const Vec3& point) const;
  // The weights of the face's corners at a point on it.
  std::array<double, 3> Barycentric(int face, const Vec3& point) const;

 private:
  Donor(const Scene& scene, FlatScene flat);

  TriangleTree tree_;
  double diagonal_;
  std::vector<int> part_of_region_, place_;
  std::vector<Vertex> sets_;  // With the index of each one's first vertex in the soup.
};

}  // namespace vix::transfer
