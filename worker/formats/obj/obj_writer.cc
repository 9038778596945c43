#include "worker/formats/obj/obj_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <unordered_map>

#include "absl/strings/ascii.h"
#include "kernel/scene/placement.h"
#include "worker/formats/obj/obj_materials.h"

namespace vix {
namespace {

// OBJ tells things apart by name alone, so equal names get a number, and a name is what is left of one line.
class DistinctNames {
 public:
  explicit DistinctNames(std::string fallback) : fallback_(std::move(fallback)) {}

  std::string Take(std::string name) {
    std::ranges::replace_if(name, [](char c) { return absl::ascii_iscntrl(c) || c == '\\'; }, '_');
    absl::StripAsciiWhitespace(&name);
    if (name.empty()) name = fallback_;
    std::string distinct = name;
    while (!copies_.emplace(distinct, 1).second) distinct = name + "_" + std::to_string(++copies_[name]);
    return distinct;
  }

 private:
  std::string fallback_;
  std::map<std::string, int> copies_;
};

template <typename T>
void AppendNumber(T number, std::string& text) {
  std::array<char, 32> digits{' '};
  text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), number).ptr);
}

// OBJ numbers vertices through the whole file, so a surface that spans objects can stay closed.
class VertexNumbers {
 public:
  // Writes the placed mesh's vertices that are not yet in the file. Returns the number of each.
  std::vector<int64_t> Append(const Mesh& mesh, const Placement& placement, std::string& text) {
    std::vector<int64_t> numbers;
    numbers.reserve(placement.positions.size());
    for (const VertexSet& set : mesh.vertex_sets) {
      for (size_t i = 0; i < set.positions.size(); ++i) {
        const Vec3& position = placement.positions[numbers.size()];
        if (!set.pool_numbers.empty()) {
          const auto [first, added] = pooled_.try_emplace(set.pool_numbers[i], written_ + 1, position);
          if (!added && first->second.second == position) {
            numbers.push_back(first->second.first);
            continue;
          }
        }
        numbers.push_back(++written_);
        text += 'v';
        for (int axis = 0; axis < 3; ++axis) AppendNumber(position[axis], text);
        text += '\n';
      }
    }
    return numbers;
  }

 private:
  int64_t written_ = 0;
  std::unordered_map<int, std::pair<int64_t, Vec3>> pooled_;
};

void AppendFaces(const Polygons& faces, std::span<const int64_t> numbers, bool reversed, std::string& text) {
  for (int face = 0; face < faces.Count(); ++face) {
    const std::span<const int> corners = faces[face];
    text += 'f';
    for (size_t i = 0; i < corners.size(); ++i) {
      AppendNumber(numbers[corners[reversed ? corners.size() - 1 - i : i]], text);
    }
    text += '\n';
  }
}

}  // namespace

std::string WriteObj(const Scene& scene) {
  DistinctNames object_names("mesh"), material_names("material");
  std::vector<std::string> materials;
  materials.reserve(scene.materials.size());
  for (const Material& material : scene.materials) materials.push_back(material_names.Take(material.name));

  const std::vector<Transform> world = WorldTransforms(scene);
  std::string text = "# Vix\n";
  VertexNumbers vertices;
  int material = kNone;
  for (const int index : Instances(scene)) {
    const Node& node = scene.nodes[index];
    const Mesh& mesh = scene.meshes[node.mesh];
    const Placement placement = Place(scene, world, index);
    text += "o " + object_names.Take(node.name.empty() ? mesh.name : node.name) + "\n";
    const std::vector<int64_t> numbers = vertices.Append(mesh, placement, text);
    for (const Primitive& primitive : mesh.primitives) {
      // Readers disagree on whether a material lasts into the next object, so it is always said again.
      if (primitive.material != kNone || material != kNone) {
        material = primitive.material;
        text.append("usemtl ").append(material == kNone ? kNoObjMaterial : materials[material]).append("\n");
      }
      AppendFaces(primitive.faces, std::span(numbers).subspan(placement.first_vertex[primitive.vertex_set]),
                  placement.mirrored, text);
    }
  }
  return text;
}

std::string WriteObj(const Drawing& drawing) {
  std::string text = "# Vix\no " + drawing.name + "\n";
  for (size_t vertex = 0; vertex < drawing.positions.size(); ++vertex) {
    text += 'v';
    for (int axis = 0; axis < 3; ++axis) AppendNumber(drawing.positions[vertex][axis], text);
    for (int channel = 0; channel < 3; ++channel)
      AppendNumber(static_cast<float>(drawing.colours[vertex][channel]), text);
    text += '\n';
  }
  const auto append_element = [&](char keyword, std::span<const int> vertices) {
    text += keyword;
    for (const int vertex : vertices) AppendNumber(vertex + 1, text);
    text += '\n';
  };
  for (const std::vector<int>& polygon : drawing.polygons) append_element('f', polygon);
  for (const std::array<int, 2>& line : drawing.lines) append_element('l', line);
  return text;
}

}  // namespace vix
