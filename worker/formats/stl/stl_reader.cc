#include "worker/formats/stl/stl_reader.h"

#include <numeric>

#include "kernel/base/status_macros.h"
#include "worker/formats/binary.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

constexpr int64_t kHeaderSize = 84;  // 80 free bytes and the count.
constexpr int64_t kRecordSize = 50;  // A normal, three corners and two spare bytes.

int64_t ClaimedTriangles(std::string_view bytes) { return Load<uint32_t>(bytes.data() + kHeaderSize - 4); }
int64_t WholeRecords(std::string_view bytes) { return (std::ssize(bytes) - kHeaderSize) / kRecordSize; }

// Vector 0 is the normal, and 1 to 3 are the corners.
Vec3 RecordVector(std::string_view bytes, int64_t record, int64_t vector) {
  const char* at = bytes.data() + kHeaderSize + record * kRecordSize + 12 * vector;
  return {Load<float>(at), Load<float>(at + 4), Load<float>(at + 8)};
}

bool MakesSense(std::string_view bytes, int64_t record) {
  const double normal = Length(RecordVector(bytes, record, 0));
  const double side = Distance(RecordVector(bytes, record, 1), RecordVector(bytes, record, 2));
  return (normal == 0 || std::abs(normal - 1) < 0.01) && side > 1e-9 && side < 1e9;
}

Mesh LooseTriangles(std::string name, std::vector<Vec3> positions) {
  std::vector<int> corners(positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  Mesh mesh{.name = std::move(name)};
  mesh.vertex_sets.push_back({.positions = std::move(positions)});
  mesh.primitives.push_back({.faces = Polygons(std::move(corners))});
  return mesh;
}

absl::StatusOr<Vec3> ReadPoint(TextCursor& cursor) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = cursor.Word();
    const std::optional<double> number = ParseNumber(word);
    if (!number) return cursor.Unexpected(word, "a finite number");
    point[axis] = *number;
  }
  return point;
}

// Reads up to and including "endsolid".
absl::StatusOr<std::vector<Vec3>> ReadSolid(TextCursor& cursor) {
  std::vector<Vec3> positions;
  size_t facet_start = 0;
  while (cursor.NextLine()) {
    for (std::string_view word = cursor.Word(); !word.empty(); word = cursor.Word()) {
      if (IsKeyword(word, "vertex")) {
        VIX_ASSIGN_OR_RETURN(positions.emplace_back(), ReadPoint(cursor));
      } else if (IsKeyword(word, "normal")) {
        // The corners' order says the same, and exporters write NaN here for slivers.
        for (int axis = 0; axis < 3; ++axis) cursor.Word();
      } else if (IsKeyword(word, "endfacet")) {
        const auto corners = static_cast<int64_t>(positions.size() - facet_start);
        if (corners != 3) return cursor.Fault("the facet has " + Counted(corners, "vertex", "vertices") + ", not 3");
        facet_start = positions.size();
      } else if (IsKeyword(word, "endsolid") && facet_start == positions.size()) {
        return positions;
      } else if (!IsKeyword(word, "facet") && !IsKeyword(word, "outer") && !IsKeyword(word, "loop") &&
                 !IsKeyword(word, "endloop")) {
        return cursor.Unexpected(word, "a part of a facet");
      }
    }
  }
  return Truncated("it ends at line " + std::to_string(cursor.LineNumber()) + " without 'endsolid'");
}

}  // namespace

bool LooksLikeBinaryStl(std::string_view bytes) {
  if (std::ssize(bytes) < kHeaderSize) return false;
  if (std::ssize(bytes) == kHeaderSize + kRecordSize * ClaimedTriangles(bytes)) return true;
  const int64_t tried = std::min<int64_t>(WholeRecords(bytes), 16);
  int64_t sensible = 0;
  for (int64_t record = 0; record < tried; ++record) sensible += MakesSense(bytes, record) ? 1 : 0;
  return 2 * sensible > tried;
}

absl::StatusOr<LoadedModel> ReadBinaryStl(std::string_view bytes) {
  const int64_t claimed = ClaimedTriangles(bytes), present = WholeRecords(bytes);
  if (claimed > present) {
    return Truncated("its header promises " + Counted(claimed, "triangle", "triangles") + " and it holds " +
                     Grouped(present));
  }
  // Exporters that write to a pipe cannot go back to fill in the count.
  const int64_t triangles = claimed == 0 ? present : claimed;
  VIX_RETURN_IF_ERROR(CheckSize(3 * triangles, triangles));

  std::vector<Vec3> positions;
  positions.reserve(3 * triangles);
  for (int64_t record = 0; record < triangles; ++record) {
    for (int corner = 1; corner <= 3; ++corner) {
      if (!InRange(positions.emplace_back(RecordVector(bytes, record, corner)))) {
        return FaultAt("triangle " + Grouped(record + 1), "a coordinate is not a finite number");
      }
    }
  }
  LoadedModel model;
  model.scene.AddRoot(LooseTriangles("", std::move(positions)));
  if (triangles < present) {
    model.warnings.push_back("The model goes on after the " + Counted(triangles, "triangle", "triangles") +
                             " that its header promises. The rest is left out.");
  }
  return model;
}

absl::StatusOr<LoadedModel> ReadTextStl(std::string_view text) {
  LoadedModel model;
  for (TextCursor cursor(WithoutByteOrderMark(text)); cursor.NextLine();) {
    if (const std::string_view word = cursor.Word(); !IsKeyword(word, "solid"))
      return cursor.Unexpected(word, "'solid'");
    std::string name(cursor.Rest());
    VIX_ASSIGN_OR_RETURN(std::vector<Vec3> positions, ReadSolid(cursor));
    VIX_RETURN_IF_ERROR(CheckSize(std::ssize(positions), std::ssize(positions) / 3));
    model.scene.AddRoot(LooseTriangles(std::move(name), std::move(positions)));
  }
  return model;
}

}  // namespace vix
