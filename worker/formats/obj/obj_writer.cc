#include "worker/formats/obj/obj_writer.h"

#include <array>

#include "absl/strings/str_join.h"
#include "worker/formats/obj/mtl_writer.h"
#include "worker/formats/obj/obj_extras.h"
#include "worker/formats/obj/obj_keywords.h"
#include "worker/formats/obj/obj_losses.h"
#include "worker/formats/obj/obj_text.h"
#include "worker/formats/obj/obj_vertex_writer.h"

namespace vix {
namespace {

void AppendFaces(const Polygons& faces, const PrimitiveNumbers& numbers, bool reversed, std::string& all) {
  AppendEach(faces.Count(), all, [&](size_t face, std::string& text) {
    const int start = faces.Start(static_cast<int>(face)), end = faces.Start(static_cast<int>(face) + 1);
    text += 'f';
    for (int i = start; i < end; ++i) {
      const int corner = reversed ? start + end - 1 - i : i, vertex = faces.Corners()[corner];
      const std::vector<int>& own = numbers.positions_of_corners;
      AppendNumber(own.empty() ? numbers.positions[vertex] : own[corner], text);
      if (numbers.uvs.first != 0) AppendNumber(numbers.uvs.At(corner, vertex), text, '/');
      if (numbers.normals.first == 0) continue;
      if (numbers.uvs.first == 0) text += '/';
      AppendNumber(numbers.normals.At(corner, vertex), text, '/');
    }
    text += '\n';
  });
}

// One statement for each `size` vertices. Blender reads no more than two from a line.
void AppendElements(char keyword, size_t size, std::span<const int> vertices, std::span<const int> numbers,
                    std::string& all) {
  AppendEach(vertices.size() / size, all, [&](size_t element, std::string& text) {
    text += keyword;
    for (const int vertex : vertices.subspan(element * size, size)) AppendNumber(numbers[vertex], text);
    text += '\n';
  });
}

// The labels that hold for the elements to come.
class Labels {
 public:
  explicit Labels(std::span<const std::string> materials) : materials_(materials) {}

  void Set(const Primitive& primitive, bool smooth, std::string& text) {
    // Readers disagree on whether a label lasts into the next object, so one that is in use is always said again.
    if (const std::string group = OneLine(GroupOf(primitive.annex)); !group.empty() || grouped_) {
      grouped_ = !group.empty();
      text.append("g ").append(grouped_ ? group : kNoObjGroup).append("\n");
    }
    if (primitive.material != kNone || material_ != kNone) {
      material_ = primitive.material;
      text.append("usemtl ").append(material_ == kNone ? kNoObjMaterial : materials_[material_]).append("\n");
    }
    if (smooth || smooth_) text += smooth ? "s 1\n" : "s off\n";
    smooth_ = smooth;
  }

 private:
  std::span<const std::string> materials_;
  int material_ = kNone;
  bool grouped_ = false, smooth_ = false;
};

void AppendObjects(const Scene& scene, std::span<const std::string> materials, bool exact, std::string& text) {
  DistinctNames names("mesh");
  ObjVertexWriter vertices(scene, exact, text);
  Labels labels(materials);
  for (const int index : ShownNodes(scene)) {
    const Node& node = scene.nodes[index];
    if (node.mesh == kNone || scene.meshes[node.mesh].primitives.empty()) continue;
    const Mesh& mesh = scene.meshes[node.mesh];
    text += "o " + names.Take(node.name.empty() ? mesh.name : node.name) + "\n";
    const std::vector<PrimitiveNumbers> numbers = vertices.Append(index);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const Primitive& primitive = mesh.primitives[i];
      labels.Set(primitive, numbers[i].normals.first != 0, text);
      AppendFaces(primitive.faces, numbers[i], vertices.Mirrored(), text);
      AppendElements('l', 2, primitive.lines, numbers[i].positions, text);
      AppendElements('p', 1, primitive.points, numbers[i].positions, text);
    }
  }
}

std::vector<std::string> MaterialNames(const Scene& scene) {
  DistinctNames names("material");
  names.Take(std::string(kNoObjMaterial));
  std::vector<std::string> materials;
  materials.reserve(scene.materials.size());
  for (const Material& material : scene.materials) materials.push_back(names.Take(material.name));
  return materials;
}

}  // namespace

WrittenModel WriteObj(const Scene& scene, const WriteOptions& options) {
  const std::vector<std::string> materials = MaterialNames(scene);
  WrittenModel written{.bytes = "# Vix\n"};
  if (!materials.empty()) {
    written.beside = WriteMtl(scene, materials, options.stem);
    written.refers_to = {written.beside.front().name};
    written.bytes += "mtllib " + written.refers_to.front() + "\n";
  }
  AppendObjects(scene, materials, options.mirrored, written.bytes);
  if (const std::vector<std::string> losses = ObjLosses(scene); !losses.empty()) {
    written.notes.push_back(
        "The .obj format can't hold these, which a .glb output would keep: " + absl::StrJoin(losses, "; ") + ".");
  }
  return written;
}

std::string WriteObj(const Scene& scene) {
  std::string text = "# Vix\n";
  AppendObjects(scene, MaterialNames(scene), true, text);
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
