// A hierarchy of small clusters of triangles, for renderers that choose the detail of each part of a mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

struct Sphere {
  Vec3 centre;
  double radius = 0;
};

// Clusters that were simplified together. Its error and its sphere include those of every group below it.
struct MeshletGroup {
  Sphere bounds;
  double error = 0;  // How far what replaces its clusters may lie from the full mesh, in the mesh's units.
};

struct Meshlet {
  int primitive = 0;  // Which gives its material and its vertex set.
  int level = 0;      // 0 is the full mesh.
  int first_vertex = 0, vertex_count = 0;
  int first_triangle = 0, triangle_count = 0;
  Sphere bounds;
  // No face of it is seen from an eye where dot(normalise(cone_apex - eye), cone_axis) >= cone_cutoff.
  Vec3 cone_apex, cone_axis;
  double cone_cutoff = 1;
  int made_from = -1;    // The group whose simplification gave it, or -1 at level 0.
  int merged_into = -1;  // The group that it is simplified in, or -1 at a root.
};

// For any tolerance, the meshlets whose `made_from` is within it and whose `merged_into` is not cover the mesh once,
// with no crack.
struct Meshlets {
  std::vector<Meshlet> meshlets;
  std::vector<MeshletGroup> groups;
  std::vector<int> vertices;       // Into the primitive's vertex set.
  std::vector<uint8_t> triangles;  // Three for each, into the meshlet's vertices.
};

}  // namespace vix
