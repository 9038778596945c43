// A part of the surface, opened along its seams. A corner's number also names the half-edge that leaves it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/polygons.h"

namespace vix::charting {

using EdgeFlags = std::vector<uint8_t>;  // For each half-edge.

// Once it has come from Open, a patch is a connected, oriented manifold, with a vertex for each side of a seam.
struct Patch {
  std::vector<Vec3> positions;
  std::vector<Vec2> map;  // Where each vertex lies in the plane; empty until that is known.
  Polygons faces;
  std::vector<int> next, face_of;
  std::vector<int> partner;  // The half-edge that runs the other way on the uncut surface, if it is in this patch.
  EdgeFlags cut;             // Set on both sides of a seam, and where there is no partner.
  std::vector<float> price;
  std::vector<int> source;  // The mesh's corner.

  int VertexCount() const { return static_cast<int>(positions.size()); }
  int CornerCount() const { return static_cast<int>(next.size()); }
  int Tail(int edge) const { return faces.Corners()[edge]; }
  int Head(int edge) const { return Tail(next[edge]); }
  int Twin(int edge) const { return cut[edge] ? kNone : partner[edge]; }
  double EdgeLength(int edge) const { return Distance(positions[Tail(edge)], positions[Head(edge)]); }
  Vec3 AreaVector(int face) const;
  double Area() const;

  // Fills `next` and `face_of` from `faces`.
  void LinkCorners();
};

// The pieces that are left when exactly the flagged edges are cut. A flag on either side cuts. They inherit the map.
// A lone edge opens nothing, and stays whole.
std::vector<Patch> Open(const Patch& patch, const EdgeFlags& cut);

// Loops of half-edges, with the surface on their left. The longest, which serves as the outline, is first.
using Borders = std::vector<std::vector<int>>;
Borders FindBorders(const Patch& patch);

int CountHandles(const Patch& patch, const Borders& borders);

}  // namespace vix::charting
