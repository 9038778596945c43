// The elements of a PLY file that join vertices: 'face', 'tristrips' and 'edge'.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"
#include "worker/formats/ply/ply_records.h"

namespace vix {

// What one piece holds. Each array after `polygons` is empty, or has values for every corner or face.
struct PlyFaces {
  Polygons polygons;
  std::vector<float> uvs;      // Two for each corner, with v = 0 at the top.
  std::vector<float> colours;  // Three or four for each face, as the file gives them.
  std::vector<int> textures;   // For each face, into the header's textures, or kNone.
  std::vector<int> lines;
};

bool JoinsVertices(const PlyElement& element);

// The properties of such an element that are not read.
std::vector<std::string> UnreadProperties(const PlyElement& element);

absl::StatusOr<PlyFaces> ReadPlyFaces(const PlyPiece& piece, PlyRecords records, int64_t vertex_count,
                                      int texture_count);

// One primitive for each texture that faces use, with that as its material, and one for the lines.
std::vector<Primitive> JoinPlyFaces(const PlyHeader& header, std::span<const PlyFaces> pieces);

}  // namespace vix
