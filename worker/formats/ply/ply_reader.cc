#include "worker/formats/ply/ply_reader.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/ply/ply_header.h"
#include "worker/formats/ply/ply_records.h"
#include "worker/formats/vertex_colours.h"

namespace vix {
namespace {

using Names = std::initializer_list<std::string_view>;
enum class Shape : uint8_t { kScalar, kList };

// The first property that goes by one of the names, or kNone.
int FindProperty(const PlyElement& element, Shape shape, Names names) {
  const auto found = std::ranges::find_if(element.properties, [&](const PlyProperty& property) {
    return property.length_type.has_value() == (shape == Shape::kList) &&
           std::ranges::find(names, property.name) != names.end();
  });
  return found == element.properties.end() ? kNone : static_cast<int>(found - element.properties.begin());
}

// The scalar property for each component, up to the first that is absent; none if fewer than `least` are there.
std::vector<int> FindComponents(const PlyElement& element, size_t least, std::initializer_list<Names> components) {
  std::vector<int> properties;
  for (const Names names : components) {
    const int property = FindProperty(element, Shape::kScalar, names);
    if (property == kNone) break;
    properties.push_back(property);
  }
  if (properties.size() < least) properties.clear();
  return properties;
}

// Which properties of the vertex element make up what.
struct VertexLayout {
  struct Source {
    std::string attribute;
    std::vector<int> properties;
  };

  std::vector<int> position;
  std::vector<Source> sources;
};

VertexLayout LayOut(const PlyElement& element) {
  VertexLayout layout{.position = FindComponents(element, 3, {{"x"}, {"y"}, {"z"}})};
  const std::vector<int> normal = FindComponents(element, 3, {{"nx"}, {"ny"}, {"nz"}});
  const std::vector<int> uv = FindComponents(element, 2, {{"s", "u", "texture_u"}, {"t", "v", "texture_v"}});
  const std::vector<int> colour = FindComponents(
      element, 3,
      {{"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"}, {"alpha", "a"}});
  if (!uv.empty()) layout.sources.push_back({std::string(kTextureCoordinates), uv});
  if (!colour.empty()) layout.sources.push_back({std::string(kColours), colour});

  for (int i = 0; i < element.properties.size(); ++i) {
    const auto has = [&](const std::vector<int>& properties) { return std::ranges::count(properties, i) > 0; };
    if (element.properties[i].length_type || has(layout.position) || has(normal) || has(uv) || has(colour)) continue;
    layout.sources.push_back({"_" + ValidUtf8(element.properties[i].name), {i}});
  }
  return layout;
}

float FiniteOr(float fallback, double value) { return InRange(value) ? static_cast<float>(value) : fallback; }

void FlipV(Attribute& coordinates) {
  for (size_t i = 1; i < coordinates.values.size(); i += 2) coordinates.values[i] = 1 - coordinates.values[i];
}

template <typename Records>
class BodyReader {
 public:
  BodyReader(Records records, int64_t vertex_count)
      : records_(std::move(records)), vertex_count_(static_cast<double>(vertex_count)) {}

  absl::StatusOr<LoadedModel> Read(const PlyHeader& header) && {
    for (const PlyElement& element : header.elements) VIX_RETURN_IF_ERROR(ReadElement(element));

    LoadedModel model;
    if (records_.HasMore()) {
      model.warnings.emplace_back(
          "The model goes on after the records that its header promises. The rest is left out.");
    }
    if (faces_.Count() == 0) return NoFaces(std::ssize(vertices_.positions));
    Mesh mesh;
    mesh.vertex_sets.push_back(std::move(vertices_));
    Primitive& primitive = mesh.primitives.emplace_back(Primitive{.faces = std::move(faces_)});
    if (!corner_uv_.values.empty()) {
      corner_uv_.values.resize(2 * primitive.faces.Corners().size());
      FlipV(corner_uv_);
      primitive.corner_attributes.push_back(std::move(corner_uv_));
    }
    model.scene.AddRoot(std::move(mesh));
    return model;
  }

 private:
  absl::Status ReadElement(const PlyElement& element) {
    scalars_.assign(element.properties.size(), 0);
    lists_.assign(element.properties.size(), {});
    if (element.name == "vertex") return ReadVertices(element);
    if (element.name == "face" || element.name == "tristrips") return ReadFaces(element);
    for (int64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      VIX_RETURN_IF_ERROR(ReadRecord(element, i));
    }
    return absl::OkStatus();
  }

  // Leaves each property's value in scalars_ or lists_.
  absl::Status ReadRecord(const PlyElement& element, int64_t record) {
    records_.Open(element, record);
    for (size_t i = 0; i < element.properties.size(); ++i) {
      const PlyProperty& property = element.properties[i];
      scalars_[i] = records_.Next(property.length_type.value_or(property.type));
      if (!property.length_type) continue;
      // The list grows as it is read, so a wild length runs into the end of the file and allocates nothing.
      std::vector<double>& list = lists_[i];
      list.clear();
      while (static_cast<double>(list.size()) < scalars_[i] && !records_.Failed()) {
        list.push_back(records_.Next(property.type));
      }
    }
    return records_.Close();
  }

  absl::Status ReadVertices(const PlyElement& element) {
    const VertexLayout layout = LayOut(element);
    if (layout.position.empty()) return FaultAt("its header", "the vertices have no x, y and z");
    vertices_.positions.reserve(element.count);
    for (const VertexLayout::Source& source : layout.sources) {
      vertices_.attributes.push_back({.name = source.attribute, .width = static_cast<int>(source.properties.size())});
      vertices_.attributes.back().values.reserve(element.count * source.properties.size());
    }

    for (int64_t vertex = 0; vertex < element.count; ++vertex) {
      VIX_RETURN_IF_ERROR(ReadRecord(element, vertex));
      const Vec3 position{scalars_[layout.position[0]], scalars_[layout.position[1]], scalars_[layout.position[2]]};
      if (!InRange(position)) return records_.Fault("a coordinate is not a finite number");
      vertices_.positions.push_back(position);
      for (size_t i = 0; i < layout.sources.size(); ++i) {
        // Scanners mark a missing measurement as NaN, and 0 would pass for a real one.
        const float unknown = layout.sources[i].attribute.starts_with('_') ? NAN : 0;
        for (const int property : layout.sources[i].properties) {
          vertices_.attributes[i].values.push_back(FiniteOr(unknown, scalars_[property]));
        }
      }
    }

    for (size_t i = 0; i < layout.sources.size(); ++i) {
      Attribute& attribute = vertices_.attributes[i];
      if (attribute.name == kTextureCoordinates) FlipV(attribute);
      if (attribute.name != kColours) continue;
      // Colours in wider integers than these are bytes all the same.
      const Scalar type = element.properties[layout.sources[i].properties[0]].type;
      const std::optional<double> white = type == Scalar::kUint16 ? 65535 : 255;
      attribute = ColoursFromSrgb(std::move(attribute.values), attribute.width, IsInteger(type) ? white : std::nullopt);
    }
    return absl::OkStatus();
  }

  absl::Status ReadFaces(const PlyElement& element) {
    const int indices = FindProperty(element, Shape::kList, {"vertex_indices", "vertex_index"});
    const int uv = FindProperty(element, Shape::kList, {"texcoord"});
    if (indices == kNone && element.count > 0) return FaultAt("its header", "the faces have no list 'vertex_indices'");
    const bool strips = element.name == "tristrips";
    faces_.Reserve(3 * element.count);

    for (int64_t face = 0; face < element.count; ++face) {
      VIX_RETURN_IF_ERROR(ReadRecord(element, face));
      corners_.clear();
      for (const double index : lists_[indices]) {
        const bool in_range = index >= (strips ? kNone : 0) && index < vertex_count_;
        if (!in_range || corners_.emplace_back(static_cast<int>(index)) != index) {
          return records_.Fault(absl::StrFormat("the face names vertex %.15g, and the vertices run from 0 to %.15g",
                                                index, vertex_count_ - 1));
        }
      }
      if (strips) {
        AddStrips();
      } else if (corners_.size() >= 3) {
        if (uv != kNone && lists_[uv].size() == 2 * corners_.size()) AddCornerCoordinates(lists_[uv]);
        faces_.Add(corners_);
      }
      if (faces_.TriangleCount() > kMaxTriangles) return CheckSize(0, faces_.TriangleCount());
    }
    return absl::OkStatus();
  }

  // A -1 ends one strip and starts the next.
  void AddStrips() {
    int length = 0;
    for (size_t i = 0; i < corners_.size(); ++i) {
      length = corners_[i] == kNone ? 0 : length + 1;
      if (length < 3) continue;
      const int odd = length % 2;
      faces_.Add(std::array{corners_[i - 1 - odd], corners_[i - 2 + odd], corners_[i]});
    }
  }

  void AddCornerCoordinates(const std::vector<double>& values) {
    corner_uv_.values.resize(2 * faces_.Corners().size());  // Earlier faces may have had none.
    for (const double value : values) corner_uv_.values.push_back(FiniteOr(0, value));
  }

  Records records_;
  double vertex_count_;
  std::vector<double> scalars_;
  std::vector<std::vector<double>> lists_;
  std::vector<int> corners_;

  VertexSet vertices_;
  Polygons faces_;
  Attribute corner_uv_{.name = std::string(kTextureCoordinates), .width = 2};
};

int64_t CountOf(const PlyHeader& header, std::string_view name) {
  const auto found = std::ranges::find(header.elements, name, &PlyElement::name);
  return found == header.elements.end() ? 0 : found->count;
}

}  // namespace

absl::StatusOr<LoadedModel> ReadPly(std::string_view bytes) {
  VIX_ASSIGN_OR_RETURN(const PlyHeader header, ReadPlyHeader(bytes));
  if (std::ranges::count(header.elements, std::string_view("vertex"), &PlyElement::name) > 1) {
    return FaultAt("its header", "there are two 'vertex' elements");
  }
  const int64_t vertices = CountOf(header, "vertex"), faces = CountOf(header, "face") + CountOf(header, "tristrips");
  if (faces == 0) return NoFaces(vertices);
  VIX_RETURN_IF_ERROR(CheckSize(vertices, faces));
  if (header.byte_order) return BodyReader(BinaryPlyRecords(header.body, *header.byte_order), vertices).Read(header);
  return BodyReader(TextPlyRecords(header.body, header.lines), vertices).Read(header);
}

}  // namespace vix
