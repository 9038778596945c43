// What passes between the stages of unwrapping.
#pragma once

#include <vector>

#include "kernel/base/vec.h"
#include "kernel/scene/polygons.h"

namespace vix {

// Faces are neighbours where they share vertices. There is no promise about how they connect.
struct PolygonMesh {
  std::vector<Vec3> positions;
  Polygons faces;
  std::vector<int> regions;  // A label for each face, such as its material; empty when all are 0.
};

// Where each corner of a mesh lies in the plane. Here v points up, so a face that is not mirrored is counter-clockwise;
// a Scene's coordinates have v pointing down.
struct Layout {
  std::vector<Vec2> coordinates;  // For each corner, so a seam needs no second vertex.
  std::vector<int> island_of_face;
  int island_count = 0;
};

}  // namespace vix
