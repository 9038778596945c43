// The "v", "vt" and "vn" statements of an OBJ file.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "kernel/scene/placement.h"
#include "kernel/scene/scene.h"

namespace vix {

// The numbers in the file of one kind of value, at a primitive's corners.
struct CornerNumbers {
  int64_t first = 0;           // 0 if the primitive has no such values.
  std::vector<int> of_corner;  // Counted from `first`. If it is empty, the corner's vertex is.

  int64_t At(int corner, int vertex) const { return first + (of_corner.empty() ? vertex : of_corner[corner]); }
};

struct PrimitiveNumbers {
  std::span<const int> positions;         // For each vertex of its set.
  std::vector<int> positions_of_corners;  // In place of those, for faces whose corners have colours.
  CornerNumbers uvs, normals;
};

// OBJ numbers values through the whole file, so a surface that spans objects can stay closed.
class ObjVertexWriter {
 public:
  // With `exact`, a position keeps every bit even where a float's worth of digits would do.
  ObjVertexWriter(const Scene& scene, bool exact, std::string& text);

  // Writes what the node's mesh needs, in world space. The result has an entry for each primitive, and holds until the
  // next call.
  std::vector<PrimitiveNumbers> Append(int node);

  // Whether that node's faces must be reversed to keep their front.
  bool Mirrored() const { return placement_.mirrored; }

 private:
  using Triple = std::array<float, 3>;

  struct Vertex {
    int placed;  // Into the placement's positions.
    Triple colour;
  };

  std::vector<PrimitiveNumbers> AppendPositions(const Mesh& mesh);
  void NumberVertices(const Mesh& mesh, std::span<const Triple> colours, std::vector<Vertex>& fresh);
  void AppendVertices(const Mesh& mesh, std::span<const Vertex> vertices);
  CornerNumbers AppendUvs(const Attribute& uvs, bool for_corners);
  CornerNumbers AppendNormals(std::vector<Triple> normals, bool for_corners);

  const Scene& scene_;
  const std::vector<Transform> world_;
  const bool exact_;
  bool coloured_ = false;  // Some readers want a colour on every vertex or on none.
  std::string& text_;
  int positions_ = 0;
  int64_t uvs_ = 0, normals_ = 0;
  std::unordered_map<int, std::pair<int, Vec3>> pooled_;
  Placement placement_;
  std::vector<int> numbers_;  // For each of the placement's positions.
};

}  // namespace vix
