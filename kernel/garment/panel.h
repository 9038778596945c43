// Garments in the making: surfaces in body space, before they get their edges and become meshes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernel/base/buckets.h"
#include "kernel/garment/form.h"
#include "kernel/mesh/vertex_normals.h"

namespace vix::garment {

enum class Stuff : uint8_t { kFabric, kLeather, kMetal, kCeramic };

struct Look {
  Stuff stuff = Stuff::kFabric;
  Vec3 colour{0.5, 0.5, 0.5};  // Linear.
  double roughness = 0.95;
  double thickness = 0.004;

  // With the stuff's own roughness and thickness.
  static Look Of(Stuff stuff, const Vec3& colour);
  friend bool operator==(const Look&, const Look&) = default;
};

using Weights = std::vector<rig::BoneWeight>;

// The outer face of one piece of cloth, plate or trim.
struct Panel {
  // Welded, and facing outward. A face's region is the Part that it lies on and moves with.
  TriangleMesh mesh;
  // For each face's corners, in metres on the stuff: u round the body and v down it.
  std::vector<std::array<Vec2, 3>> uvs;
  Look look;

  // A border is turned in by the stuff's thickness, but between two vertices that are raw, such as one that is hidden
  // under another panel. For each vertex, or empty.
  std::vector<bool> raw;
  bool turned = true;          // False for a panel that is a whole solid already, such as a buckle.
  double crease_degrees = 60;  // An edge that turns by more is shaded sharp.
  bool bears = true;           // Later layers go over it.

  int bone = kNone;  // The node that alone moves a rigid panel.
  // For each vertex. Where a shape leaves them empty, they are taken from what lies under it.
  std::vector<Weights> weights;
  // For each face, or empty: it hangs free, as a skirt does, and may be given chains.
  std::vector<bool> loose;
  // For each vertex, how far its border may be turned in. The workbench measures them.
  std::vector<double> hem_depths;

  Part PartOfFace(int face) const { return static_cast<Part>(mesh.Region(face)); }
  void AddTriangle(const std::array<int, 3>& corners, const std::array<Vec2, 3>& uv, Part part);
  // Counter-clockwise, and cut along its shorter diagonal.
  void AddQuad(const std::array<int, 4>& corners, const std::array<Vec2, 4>& uv, Part part);
  void TurnOver();
};

struct Garment {
  std::string name;
  std::vector<Panel> panels;  // The innermost first.
};

// For each vertex, those that an edge joins it to.
Buckets VertexNeighbours(const TriangleMesh& mesh);

std::vector<bool> BorderVertices(const TriangleMesh& mesh);

// For each vertex, the region of one of its faces.
std::vector<Part> VertexParts(const TriangleMesh& mesh);

// The weights of a face's corners at a point on it.
Vec3 Barycentric(const TriangleMesh& mesh, int face, const Vec3& point);

}  // namespace vix::garment
