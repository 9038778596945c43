#include "worker/formats/stl/stl_reader.h"

#include <numeric>

#include "kernel/base/status_macros.h"
#include "kernel/scene/srgb.h"
#include "worker/formats/binary.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/vertex_colours.h"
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

// Two conventions put five bits for each channel into a record's spare bytes. Materialise's is marked by "COLOR=" and
// the whole part's colour in the header; red is lowest, and the top bit says to use the part's colour. In VisCAM's blue
// is lowest, and the top bit says that there is a colour.
void AddColours(std::string_view bytes, int64_t triangles, Scene& scene) {
  constexpr std::string_view kMark = "COLOR=";
  constexpr int kTopBit = 0x8000;
  const size_t mark = bytes.substr(0, kHeaderSize - 8).find(kMark);
  const bool materialise = mark != std::string_view::npos;
  std::array<float, 3> part = {1, 1, 1};
  for (int i = 0; materialise && i < 3; ++i) part[i] = Load<uint8_t>(&bytes[mark + kMark.size() + i]) / 255.0F;

  const auto spare = [&](int64_t record) {
    return Load<uint16_t>(&bytes[kHeaderSize + (record + 1) * kRecordSize - 2]);
  };
  const auto has_colour = [&](int bits) { return ((bits & kTopBit) == 0) == materialise; };
  // Spare bytes that are all zero were never set: they do not make a part black.
  bool any = false;
  for (int64_t record = 0; record < triangles && !any; ++record) any = spare(record) != 0 && has_colour(spare(record));

  Mesh& mesh = scene.meshes.front();
  if (any) {
    std::vector<float> colours(9 * triangles);
    for (size_t i = 0; i < colours.size(); ++i) {
      const int bits = spare(static_cast<int64_t>(i / 9)), channel = static_cast<int>(i % 3);
      const int level = bits >> 5 * (materialise ? channel : 2 - channel) & 31;
      colours[i] = has_colour(bits) ? static_cast<float>(level) : 31 * part[channel];
    }
    mesh.vertex_sets.front().attributes.push_back(ColoursFromSrgb(std::move(colours), 3, 31));
  } else if (materialise) {
    scene.materials.push_back(
        {.base_colour = {LinearFromSrgb(part[0]), LinearFromSrgb(part[1]), LinearFromSrgb(part[2]), 1}});
    mesh.primitives.front().material = 0;
  }
}

absl::StatusOr<Vec3> ReadPoint(TextCursor& cursor) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    if (!cursor.TakeNumber(point[axis])) return cursor.Unexpected(cursor.Word(), "a finite number");
  }
  return point;
}

// Reads up to and including "endsolid".
absl::StatusOr<std::vector<Vec3>> ReadSolid(TextCursor& cursor) {
  std::vector<Vec3> positions;
  size_t facet_start = 0;
  while (cursor.NextLine()) {
    for (std::string_view word = cursor.Word(); !word.empty() && !word.starts_with('#'); word = cursor.Word()) {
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
  AddColours(bytes, triangles, model.scene);
  if (triangles < present) {
    model.warnings.push_back("The model goes on after the " + Counted(triangles, "triangle", "triangles") +
                             " that its header promises. The rest is left out.");
  }
  return model;
}

absl::StatusOr<LoadedModel> ReadTextStl(std::string_view text) {
  LoadedModel model;
  for (TextCursor cursor(WithoutByteOrderMark(text)); cursor.NextLine();) {
    const std::string_view word = cursor.Word();
    if (word.starts_with('#')) continue;
    if (!IsKeyword(word, "solid")) return cursor.Unexpected(word, "'solid'");
    std::string name = NameInUtf8(WithoutComment(cursor.Rest()));
    VIX_ASSIGN_OR_RETURN(std::vector<Vec3> positions, ReadSolid(cursor));
    VIX_RETURN_IF_ERROR(CheckSize(std::ssize(positions), std::ssize(positions) / 3));
    if (!positions.empty()) model.scene.AddRoot(LooseTriangles(std::move(name), std::move(positions)));
  }
  return model;
}

}  // namespace vix
