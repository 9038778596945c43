#include "worker/formats/obj/obj_vertex_writer.h"

#include <algorithm>
#include <bit>

#include "absl/container/flat_hash_map.h"
#include "kernel/scene/srgb.h"
#include "worker/formats/obj/obj_text.h"
#include "worker/formats/obj/placed_normals.h"

namespace vix {
namespace {

constexpr std::array<float, 3> kWhite = {1, 1, 1};

// Null unless it has at least `width` numbers for each row.
const Attribute* Find(std::span<const Attribute> attributes, std::string_view name, int width) {
  const Attribute* attribute = FindAttribute(attributes, name);
  return attribute != nullptr && attribute->width >= width ? attribute : nullptr;
}

template <size_t N>
std::array<float, N> Row(const Attribute& attribute, size_t row) {
  std::array<float, N> values{};
  std::copy_n(&attribute.values[row * attribute.width], N, values.begin());
  return values;
}

// Leaves each value once, in order of first use, and gives where each went.
template <size_t N>
std::vector<int> Deduplicate(std::vector<std::array<float, N>>& values) {
  absl::flat_hash_map<std::array<uint32_t, N>, int> places;
  std::vector<int> place_of(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    place_of[i] = places.try_emplace(std::bit_cast<std::array<uint32_t, N>>(values[i]), places.size()).first->second;
    values[place_of[i]] = values[i];
  }
  values.resize(places.size());
  return place_of;
}

// The shortest decimal v for which a reader's 1 - v gives this float again.
double UpwardV(float downward) {
  const double v = 1 - double{downward};
  for (const double steps : {1e6, 1e7, 1e8, 1e9}) {
    if (static_cast<float>(1 - Rounded(v, steps)) == downward) return Rounded(v, steps);
  }
  return v;
}

bool AreFloats(std::span<const Vec3> positions) {
  const auto is_float = [](double x) { return static_cast<float>(x) == x; };
  return std::ranges::all_of(positions, [&](const Vec3& p) { return is_float(p.x) && is_float(p.y) && is_float(p.z); });
}

// How many digits of a mesh's coordinates mean something.
class Precision {
 public:
  Precision(const Mesh& mesh, std::span<const Vec3> placed, bool exact) {
    if (exact || !std::ranges::all_of(mesh.vertex_sets, AreFloats, &VertexSet::positions)) return;
    floats_ = AreFloats(placed);
    Box bounds;
    for (const Vec3& position : placed) bounds.Add(position);
    // Floats that a transform has moved: a billionth of the mesh's size is well below their rounding.
    for (double steps = 1; !floats_ && steps_ == 0 && steps < 1e22; steps *= 10) {
      if (steps * bounds.Diagonal() >= 1e9) steps_ = steps;
    }
  }

  void Append(double coordinate, std::string& text) const {
    // A number with so few binary places prints short as it is, and may have been typed.
    const bool round = std::trunc(coordinate * 256) == coordinate * 256;
    if (floats_ && !round) return AppendNumber(static_cast<float>(coordinate), text);
    AppendNumber(steps_ == 0 ? coordinate : Rounded(coordinate, steps_), text);
  }

 private:
  bool floats_ = false;
  double steps_ = 0;
};

// For each placed vertex, its own colour or that of its first corner.
std::vector<std::array<float, 3>> VertexColours(const Mesh& mesh, const Placement& placement) {
  std::vector<std::array<float, 3>> colours(placement.positions.size(), kWhite);
  for (size_t set = 0; set < mesh.vertex_sets.size(); ++set) {
    const Attribute* own = Find(mesh.vertex_sets[set].attributes, kColours, 3);
    for (size_t i = 0; own != nullptr && i < mesh.vertex_sets[set].positions.size(); ++i) {
      colours[placement.first_vertex[set] + i] = Row<3>(*own, i);
    }
  }
  for (auto primitive = mesh.primitives.rbegin(); primitive != mesh.primitives.rend(); ++primitive) {
    const Attribute* at_corners = Find(primitive->corner_attributes, kColours, 3);
    const std::span<const int> corners = primitive->faces.Corners();
    for (size_t i = at_corners == nullptr ? 0 : corners.size(); i-- > 0;) {
      colours[placement.first_vertex[primitive->vertex_set] + corners[i]] = Row<3>(*at_corners, i);
    }
  }
  return colours;
}

}  // namespace

ObjVertexWriter::ObjVertexWriter(const Scene& scene, bool exact, std::string& text)
    : scene_(scene), world_(WorldTransforms(scene)), exact_(exact), text_(text) {
  for (const Mesh& mesh : scene.meshes) {
    for (const VertexSet& set : mesh.vertex_sets) coloured_ |= Find(set.attributes, kColours, 3) != nullptr;
    for (const Primitive& each : mesh.primitives) coloured_ |= Find(each.corner_attributes, kColours, 3) != nullptr;
  }
}

std::vector<PrimitiveNumbers> ObjVertexWriter::Append(int node) {
  const Mesh& mesh = scene_.meshes[scene_.nodes[node].mesh];
  placement_ = Place(scene_, world_, node);
  std::vector<PrimitiveNumbers> numbers = AppendPositions(mesh);

  const NormalPlacer placer(scene_, world_, node);
  std::vector<PrimitiveNumbers> of_set(mesh.vertex_sets.size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    const Primitive& primitive = mesh.primitives[i];
    if (primitive.faces.Count() == 0) continue;
    const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
    PrimitiveNumbers& shared = of_set[primitive.vertex_set];
    if (const Attribute* at_corners = Find(primitive.corner_attributes, kTextureCoordinates, 2)) {
      numbers[i].uvs = AppendUvs(*at_corners, true);
    } else if (const Attribute* uvs = Find(set.attributes, kTextureCoordinates, 2)) {
      numbers[i].uvs = shared.uvs.first != 0 ? shared.uvs : shared.uvs = AppendUvs(*uvs, false);
    }
    if (const Attribute* at_corners = Find(primitive.corner_attributes, kNormals, 3)) {
      numbers[i].normals = AppendNormals(placer.Place(set, *at_corners, primitive.faces.Corners()), true);
    } else if (const Attribute* normals = Find(set.attributes, kNormals, 3)) {
      if (shared.normals.first == 0) shared.normals = AppendNormals(placer.Place(set, *normals, {}), false);
      numbers[i].normals = shared.normals;
    }
  }
  return numbers;
}

// OBJ colours vertices only, so a corner of another colour than its vertex gets a vertex of its own.
std::vector<PrimitiveNumbers> ObjVertexWriter::AppendPositions(const Mesh& mesh) {
  const std::vector<Triple> colours = coloured_ ? VertexColours(mesh, placement_) : std::vector<Triple>();
  std::vector<Vertex> fresh;
  NumberVertices(mesh, colours, fresh);

  std::vector<PrimitiveNumbers> numbers;
  absl::flat_hash_map<std::pair<int, Triple>, int> recoloured;
  for (const Primitive& primitive : mesh.primitives) {
    const int first = placement_.first_vertex[primitive.vertex_set];
    numbers.push_back({.positions = std::span(numbers_).subspan(first)});
    const Attribute* at_corners = Find(primitive.corner_attributes, kColours, 3);
    if (at_corners == nullptr) continue;
    std::vector<int>& of_corner = numbers.back().positions_of_corners;
    for (const int vertex : primitive.faces.Corners()) {
      const Vertex wanted{first + vertex, Row<3>(*at_corners, of_corner.size())};
      of_corner.push_back(numbers_[wanted.placed]);
      if (wanted.colour == colours[wanted.placed]) continue;
      const auto [number, added] = recoloured.try_emplace({wanted.placed, wanted.colour}, positions_ + 1);
      of_corner.back() = number->second;
      if (!added) continue;
      ++positions_;
      fresh.push_back(wanted);
    }
  }
  AppendVertices(mesh, fresh);
  return numbers;
}

void ObjVertexWriter::NumberVertices(const Mesh& mesh, std::span<const Triple> colours, std::vector<Vertex>& fresh) {
  numbers_.clear();
  for (const VertexSet& set : mesh.vertex_sets) {
    for (size_t i = 0; i < set.positions.size(); ++i) {
      const int placed = static_cast<int>(numbers_.size());
      if (!set.pool_numbers.empty()) {
        const Vec3& position = placement_.positions[placed];
        const auto [first, added] = pooled_.try_emplace(set.pool_numbers[i], positions_ + 1, position);
        if (!added && first->second.second == position) {
          numbers_.push_back(first->second.first);
          continue;
        }
      }
      numbers_.push_back(++positions_);
      fresh.push_back({placed, colours.empty() ? kWhite : colours[placed]});
    }
  }
}

void ObjVertexWriter::AppendVertices(const Mesh& mesh, std::span<const Vertex> vertices) {
  const Precision precision(mesh, placement_.positions, exact_);
  AppendEach(vertices.size(), text_, [&](size_t i, std::string& text) {
    text += 'v';
    for (int axis = 0; axis < 3; ++axis) precision.Append(placement_.positions[vertices[i].placed][axis], text);
    for (int channel = 0; coloured_ && channel < 3; ++channel) {
      AppendNumber(Rounded(SrgbFromLinear(std::clamp(vertices[i].colour[channel], 0.0F, 1.0F)), 1e6), text);
    }
    text += '\n';
  });
}

CornerNumbers ObjVertexWriter::AppendUvs(const Attribute& uvs, bool for_corners) {
  std::vector<std::array<float, 2>> values(uvs.values.size() / uvs.width);
  for (size_t i = 0; i < values.size(); ++i) values[i] = Row<2>(uvs, i);
  CornerNumbers numbers{uvs_ + 1, for_corners ? Deduplicate(values) : std::vector<int>()};
  uvs_ += std::ssize(values);
  AppendEach(values.size(), text_, [&](size_t i, std::string& text) {
    AppendNumber(values[i][0], text += "vt");
    AppendNumber(UpwardV(values[i][1]), text);
    text += '\n';
  });
  return numbers;
}

CornerNumbers ObjVertexWriter::AppendNormals(std::vector<Triple> normals, bool for_corners) {
  CornerNumbers numbers{normals_ + 1, for_corners ? Deduplicate(normals) : std::vector<int>()};
  normals_ += std::ssize(normals);
  AppendEach(normals.size(), text_, [&](size_t i, std::string& text) {
    text += "vn";
    for (const float component : normals[i]) AppendNumber(component, text);
    text += '\n';
  });
  return numbers;
}

}  // namespace vix
