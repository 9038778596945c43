// The vertices of a scene in one grid of cubes, so that meshes that meet still do once each cube's vertices merge.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix::lod {

class VertexGrid {
 public:
  // One vertex set of a mesh that is shown.
  struct Member {
    VertexSet* set = nullptr;
    std::vector<Primitive*> primitives;
    Transform to_world;  // Of its largest instance. It has an inverse.
    int64_t instances = 0;
    int first = 0;  // The number of its first vertex among those of all members.
  };

  struct Cells {
    std::vector<int> of_vertex;
    std::vector<Vec3> means;  // In the world.
  };

  // The meshes must be of triangles, and must outlive this.
  explicit VertexGrid(Scene& scene);

  const std::vector<Member>& members() const { return members_; }

  // `across` is the number of cubes along the diagonal of the scene's box, up to this.
  static constexpr double kMostAcross = 1 << 20;

  // The triangles shown whose corners lie in three cubes.
  int64_t CountSurvivors(double across) const;

  Cells Merge(double across) const;

 private:
  std::vector<uint64_t> Locate(double across) const;

  std::vector<Member> members_;
  int vertex_count_ = 0;
  Box box_;
};

}  // namespace vix::lod
