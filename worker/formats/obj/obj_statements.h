// An OBJ file's statements, parsed on all cores but not yet sorted into meshes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/vec.h"
#include "kernel/scene/polygons.h"

namespace vix {

// A statement that names something, and so holds for the faces after it.
struct ObjLabel {
  enum class Kind : uint8_t { kObject, kGroup, kMaterial, kLibrary };

  Kind kind;
  std::string_view name;
  int first_face;
};

// The faces of one stretch of the file. Indices count from 0 over the whole file, and are in range.
struct ObjFaces {
  Polygons polygons;
  std::vector<int> uv_of_corner;  // kNone where a corner has none; empty if the file has no coordinates.
  std::vector<ObjLabel> labels;
  std::vector<std::array<int, 2>> segments;  // Of its lines, if they are read.
};

struct ObjStatements {
  std::vector<Vec3> positions;
  std::vector<float> colours;  // Three for each position, negative where it has none; empty if none has any.
  std::vector<Vec2> uvs;
  std::vector<ObjFaces> stretches;
  std::vector<std::string> warnings;
};

// OBJ has no signature. True if a vertex or a material library comes among the first statements.
bool LooksLikeObj(std::string_view text);

enum class ObjLines : uint8_t { kLeaveOut, kRead };

// The labels point into `text`.
absl::StatusOr<ObjStatements> ParseObj(std::string_view text, ObjLines lines = ObjLines::kLeaveOut);

}  // namespace vix
