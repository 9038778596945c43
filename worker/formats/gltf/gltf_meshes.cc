#include "worker/formats/gltf/gltf_meshes.h"

#include <map>
#include <numeric>
#include <optional>

#include "worker/formats/faults.h"
#include "worker/formats/gltf/draco_primitive.h"
#include "worker/formats/gltf/gltf_accessor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

enum Mode : uint8_t { kPoints = 0, kTriangles = 4, kStrip = 5, kFan = 6 };

// The corners of a strip's or a fan's triangles, as the specification orders them.
std::vector<int> Unroll(const std::vector<int>& indices, bool strip) {
  std::vector<int> corners;
  for (size_t i = 0; i + 2 < indices.size(); ++i) {
    const std::array triangle = strip ? std::array{indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]}
                                      : std::array{indices[i + 1], indices[i + 2], indices[0]};
    // Strips are joined by triangles that name a vertex twice.
    if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) continue;
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  return corners;
}

class PrimitiveReader {
 public:
  PrimitiveReader(const JsonField& root, JsonField primitive, GltfBuffers& buffers)
      : accessors_(root["accessors"]),
        primitive_(std::move(primitive)),
        attributes_(primitive_["attributes"]),
        buffers_(buffers) {
    if (const JsonField extension = primitive_["extensions"]["KHR_draco_mesh_compression"]) {
      draco_.emplace(extension, buffers);
    }
  }

  // Equal for primitives whose vertices are the same.
  std::string VertexKey() const {
    if (draco_) return primitive_.Path();
    std::string key;
    for (const std::string& name : attributes_.Keys())
      key += name + "=" + std::to_string(attributes_[name].Count()) + " ";
    return key;
  }

  VertexSet Vertices() const {
    VertexSet set;
    const std::vector<float> coordinates = Values("POSITION", Accessor(attributes_["POSITION"]).OfWidth(3));
    set.positions.reserve(coordinates.size() / 3);
    for (size_t i = 0; i < coordinates.size(); i += 3) {
      set.positions.push_back({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
    }
    for (const std::string& name : attributes_.Keys()) {
      if (name.starts_with("TEXCOORD_") || name.starts_with("COLOR_") || name.starts_with('_')) {
        set.attributes.push_back(ForEachVertex(name, set));
      }
    }
    set.influences = ReadInfluences(set);
    return set;
  }

  Polygons Faces(int64_t mode, int64_t vertex_count) const {
    const JsonField reference = primitive_["indices"];
    std::vector<int> indices;
    if (draco_) {
      indices = draco_->TriangleCorners();
    } else if (reference) {
      indices = Accessor(reference).OfWidth(1).Read<int>(buffers_);
    } else {
      indices.resize(vertex_count);
      std::iota(indices.begin(), indices.end(), 0);
    }
    for (const uint32_t index : indices) {
      if (index >= vertex_count) {
        reference.Fail("one names vertex " + Grouped(index) + ", and there are " + Grouped(vertex_count));
      }
    }
    if (mode != kTriangles && !draco_) return Polygons(Unroll(indices, mode == kStrip));
    if (indices.size() % 3 != 0)
      primitive_.Fail("its " + Grouped(std::ssize(indices)) + " corners make no whole triangles");
    return Polygons(std::move(indices));
  }

 private:
  GltfAccessor Accessor(const JsonField& reference) const {
    return GltfAccessor(accessors_[reference.IndexInto(accessors_)]);
  }

  std::vector<float> Values(const std::string& name, const GltfAccessor& accessor) const {
    return draco_ && draco_->Has(name) ? draco_->Read(name, accessor) : accessor.Read<float>(buffers_);
  }

  Attribute ForEachVertex(const std::string& name, const VertexSet& set) const {
    const GltfAccessor accessor = Accessor(attributes_[name]);
    if (name.starts_with("TEXCOORD_")) accessor.OfWidth(2);
    if (name.starts_with("COLOR_") && accessor.Width() != 4) accessor.OfWidth(3);
    if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) accessor.OfWidth(4);
    Attribute attribute{.name = name, .width = accessor.Width(), .values = Values(name, accessor)};
    if (attribute.values.size() != attribute.width * set.positions.size()) {
      attributes_[name].Fail("its count is not that of POSITION");
    }
    return attribute;
  }

  // glTF holds them in sets of four.
  Influences ReadInfluences(const VertexSet& set) const {
    int sets = 0;
    while (attributes_["JOINTS_" + std::to_string(sets)]) ++sets;
    Influences influences{.width = 4 * sets};
    influences.joints.resize(influences.width * set.positions.size());
    influences.weights.resize(influences.joints.size());
    for (size_t n = 0; n < sets; ++n) {
      const std::vector<float> joints = ForEachVertex("JOINTS_" + std::to_string(n), set).values;
      const std::vector<float> weights = ForEachVertex("WEIGHTS_" + std::to_string(n), set).values;
      for (size_t i = 0; i < joints.size(); ++i) {
        // Exporters leave anything at all in the joint of a weight that is 0.
        if (weights[i] <= 0) continue;
        if (joints[i] < 0 || joints[i] > 0xFFFF) attributes_["JOINTS_" + std::to_string(n)].Fail("one is out of range");
        const size_t slot = i / 4 * influences.width + 4 * n + i % 4;
        influences.joints[slot] = static_cast<int>(joints[i]);
        influences.weights[slot] = weights[i];
      }
    }
    return influences;
  }

  JsonField accessors_, primitive_, attributes_;
  GltfBuffers& buffers_;
  std::optional<DracoPrimitive> draco_;
};

}  // namespace

GltfMeshes ReadGltfMeshes(const JsonField& root, GltfBuffers& buffers) {
  GltfMeshes result;
  int64_t vertices = 0;
  for (const JsonField& source : root["meshes"].Items()) {
    Mesh& mesh = result.meshes.emplace_back(Mesh{.name = std::string(source["name"].Text())});
    std::map<std::string, int> set_of_key;
    for (const JsonField& primitive : source["primitives"].Items()) {
      const int64_t mode = primitive["mode"].Count(kTriangles);
      const int position = primitive["attributes"]["POSITION"].OptionalIndexInto(root["accessors"]);
      if (mode > kFan) primitive["mode"].Fail("there is no such mode");
      if (position == kNone) continue;  // The specification tells viewers to skip it.
      if (mode < kTriangles) {
        if (mode == kPoints) result.points += std::min(root["accessors"][position]["count"].Count(), kMaxVertices);
        result.has_lines = result.has_lines || mode != kPoints;
        continue;
      }

      const PrimitiveReader reader(root, primitive, buffers);
      const auto [set, added] = set_of_key.emplace(reader.VertexKey(), mesh.vertex_sets.size());
      if (added) vertices += std::ssize(mesh.vertex_sets.emplace_back(reader.Vertices()).positions);
      mesh.primitives.push_back({.vertex_set = set->second,
                                 .material = primitive["material"].OptionalIndexInto(root["materials"]),
                                 .faces = reader.Faces(mode, std::ssize(mesh.vertex_sets[set->second].positions))});
      // Checked as it grows, since any number of primitives can name one large accessor.
      result.triangles += mesh.primitives.back().faces.Count();
      if (absl::Status size = CheckSize(vertices, result.triangles); !size.ok()) throw JsonFault(std::move(size));
    }
  }
  return result;
}

}  // namespace vix
