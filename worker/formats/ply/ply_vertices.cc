#include "worker/formats/ply/ply_vertices.h"

#include <algorithm>
#include <set>

#include "kernel/base/status_macros.h"
#include "worker/formats/file_normals.h"
#include "worker/formats/vertex_colours.h"

namespace vix {
namespace {

// Gives each normal unit length. False if none has a direction.
bool MendNormals(std::span<const Primitive> primitives, std::span<const Vec3> positions, std::vector<float>& values) {
  std::vector<size_t> lacking;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    float* const normal = &values[3 * vertex];
    const StoredNormal unit = UnitOrZero({normal[0], normal[1], normal[2]});
    std::ranges::copy(unit, normal);
    if (unit == StoredNormal{}) lacking.push_back(vertex);
  }
  if (lacking.empty() || lacking.size() == positions.size()) return lacking.empty();

  std::vector<Vec3> sums(positions.size());
  for (const Primitive& primitive : primitives) {
    for (int face = 0; face < primitive.faces.Count(); ++face) {
      const Vec3 area = PolygonAreaVector(primitive.faces[face], positions);
      for (const int vertex : primitive.faces[face]) sums[vertex] += area;
    }
  }
  for (const size_t vertex : lacking) std::ranges::copy(UnitOrAny(sums[vertex]), &values[3 * vertex]);
  return true;
}

}  // namespace

PlyVertices::PlyVertices(const PlyElement& element)
    : element_(element), position_(element.FindComponents(3, {{"x"}, {"y"}, {"z"}})) {
  if (!HasPositions()) return;
  set_.positions.resize(element.count);
  AddAttribute(kNormals, element.FindComponents(3, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}}));
  AddAttribute(kTextureCoordinates,
               element.FindComponents(2, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}}));
  AddAttribute(kColours, element.FindColour());

  std::set<int> taken(position_.begin(), position_.end());
  for (const std::vector<int>& properties : sources_) taken.insert(properties.begin(), properties.end());
  std::set<std::string_view> names;
  for (int i = 0; i < element.properties.size(); ++i) {
    const PlyProperty& property = element.properties[i];
    if (property.length_type || taken.contains(i) || !names.insert(property.name).second) continue;
    AddAttribute("_" + property.name, {i});
  }
}

void PlyVertices::AddAttribute(std::string_view name, std::vector<int> properties) {
  if (properties.empty()) return;
  set_.attributes.push_back({.name = std::string(name),
                             .width = static_cast<int>(properties.size()),
                             .values = std::vector<float>(element_.count * properties.size())});
  sources_.push_back(std::move(properties));
}

absl::Status PlyVertices::Read(const PlyPiece& piece, PlyRecords records) {
  for (int64_t vertex = piece.first; vertex < piece.first + piece.count; ++vertex) {
    VIX_RETURN_IF_ERROR(records.Next());
    Vec3& position = set_.positions[vertex];
    position = {records.ScalarAt(position_[0]), records.ScalarAt(position_[1]), records.ScalarAt(position_[2])};
    if (!InRange(position)) return records.Fault("a coordinate is not a finite number");
    for (size_t i = 0; i < sources_.size(); ++i) {
      Attribute& attribute = set_.attributes[i];
      // Scanners mark a missing measurement as NaN, and 0 would pass for a real one.
      const float unknown = attribute.name.front() == '_' ? NAN : 0;
      float* value = &attribute.values[vertex * attribute.width];
      for (const int property : sources_[i]) *value++ = FiniteOr(unknown, records.ScalarAt(property));
    }
  }
  return absl::OkStatus();
}

VertexSet PlyVertices::Finish(std::span<const Primitive> primitives) && {
  for (size_t i = 0; i < sources_.size(); ++i) {
    Attribute& attribute = set_.attributes[i];
    std::vector<float>& values = attribute.values;
    if (attribute.name == kColours) {
      attribute =
          ColoursFromSrgb(std::move(values), attribute.width, WhiteOf(element_.properties[sources_[i][0]].type));
    } else if (attribute.name == kTextureCoordinates) {
      for (size_t v = 1; v < values.size(); v += 2) values[v] = 1 - values[v];
    } else if (attribute.name == kNormals && !MendNormals(primitives, set_.positions, values)) {
      values.clear();
    }
  }
  std::erase_if(set_.attributes, [](const Attribute& attribute) { return attribute.values.empty(); });
  return std::move(set_);
}

}  // namespace vix
