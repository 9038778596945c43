// An OBJ file's statements, parsed on all cores but not yet sorted into meshes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/vec.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/polygons.h"
#include "worker/formats/file_normals.h"
#include "worker/formats/obj/obj_keywords.h"

namespace vix {

// How many faces, ends of lines and points come before a place in a stretch.
struct ObjPlace {
  int face = 0, line_end = 0, point = 0;

  friend bool operator==(const ObjPlace&, const ObjPlace&) = default;
};

// A statement that names something, and so holds for the elements after it.
struct ObjLabel {
  ObjKeyword kind;
  std::string_view name;
  ObjPlace place;
};

// The texture coordinates or the normal that each corner names, or kNone.
struct ObjCornerIndices {
  std::vector<int> indices;  // Empty if no corner has one, or if `as_vertices`.
  bool as_vertices = false;  // Each corner repeats its vertex's number, as in most large files.

  int At(int corner, int vertex) const { return as_vertices ? vertex : indices.empty() ? kNone : indices[corner]; }
};

// The elements of one stretch of the file. Indices count from 0 over the whole file, and are in range.
struct ObjStretch {
  Polygons faces;
  ObjCornerIndices uvs, normals;
  std::vector<int> lines;  // Two vertices for each.
  std::vector<int> points;
  std::vector<ObjLabel> labels;

  ObjPlace End() const { return {faces.Count(), static_cast<int>(lines.size()), static_cast<int>(points.size())}; }
};

struct ObjStatements {
  std::vector<Vec3> positions;
  std::vector<float> colours;  // Four for each position, negative where it gives none; empty if none gives any.
  std::vector<std::array<float, 2>> uvs;  // With v = 0 at the top.
  std::vector<StoredNormal> normals;      // Zero where the file's has no direction.
  std::vector<ObjStretch> stretches;
  std::vector<std::string> warnings;
};

// OBJ has no signature. True if a vertex or a material library comes among the first statements.
bool LooksLikeObj(std::string_view text);

// The labels point into `text`.
absl::StatusOr<ObjStatements> ParseObj(std::string_view text);

}  // namespace vix
