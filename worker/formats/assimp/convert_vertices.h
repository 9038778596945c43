// assimp's meshes, each of one material, are here called pieces.
#pragma once

#include <assimp/mesh.h>

#include <compare>
#include <span>
#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

// What each vertex of a piece has. Pieces that agree can share their vertices.
struct VertexLayout {
  bool normals = false, tangents = false;
  int coordinate_sets = 0, colour_sets = 0;

  friend auto operator<=>(const VertexLayout&, const VertexLayout&) = default;
};

VertexLayout LayoutOf(const aiMesh& piece);

struct MeshPiece {
  const aiMesh* source;
  std::vector<const aiAnimMesh*> shapes;  // For each morph target of the whole mesh. Null where it leaves this alone.
};

// The pieces' vertices one after another, moved by `transform`, with their morph targets and without influences.
// Normals and tangents have unit length. A coordinate set that a piece lacks repeats its first one, or is zero.
VertexSet ConvertVertices(std::span<const MeshPiece> pieces, const VertexLayout& layout, const Transform& transform);

}  // namespace vix
