#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/scene/scene.h"
#include "worker/formats/ply/ply_records.h"

namespace vix {

// Gathers the 'vertex' element: positions, normals, texture coordinates, colours, and any other scalar as "_name".
class PlyVertices {
 public:
  explicit PlyVertices(const PlyElement& element);

  bool HasPositions() const { return !position_.empty(); }

  // Pieces may be read at the same time.
  absl::Status Read(const PlyPiece& piece, PlyRecords records);

  // The faces stand in for normals that have no direction.
  VertexSet Finish(std::span<const Primitive> primitives) &&;

 private:
  void AddAttribute(std::string_view name, std::vector<int> properties);

  const PlyElement& element_;
  std::vector<int> position_;
  std::vector<std::vector<int>> sources_;  // The properties of each attribute.
  VertexSet set_;
};

}  // namespace vix
