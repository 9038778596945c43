#include "worker/formats/gltf/gltf_nodes.h"

#include <algorithm>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "worker/formats/gltf/gltf_accessor.h"

namespace vix {
namespace {

template <typename T>
Vec3 VectorAt(const T* numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

template <typename T>
Transform FromColumns(const T* matrix) {
  return {VectorAt(matrix), VectorAt(matrix + 4), VectorAt(matrix + 8), VectorAt(matrix + 12)};
}

Transform LocalTransform(const JsonField& node) {
  if (node["matrix"]) return FromColumns(node["matrix"].Numbers<16>({}).data());
  return Transform::FromParts(VectorAt(node["translation"].Numbers<3>({0, 0, 0}).data()),
                              node["rotation"].Numbers<4>({0, 0, 0, 1}),
                              VectorAt(node["scale"].Numbers<3>({1, 1, 1}).data()));
}

// Empty if there is no reference.
std::vector<float> ReadOptional(const JsonField& root, const JsonField& reference, int width, GltfBuffers& buffers) {
  if (!reference) return {};
  return GltfAccessor(root["accessors"][reference.IndexInto(root["accessors"])]).OfWidth(width).Read<float>(buffers);
}

Skin ReadSkin(const JsonField& root, const JsonField& source, GltfBuffers& buffers) {
  Skin skin;
  for (const JsonField& joint : source["joints"].Items()) skin.joints.push_back(joint.IndexInto(root["nodes"]));
  skin.inverse_bind.resize(skin.joints.size());
  if (const JsonField reference = source["inverseBindMatrices"]) {
    const std::vector<float> matrices = ReadOptional(root, reference, 16, buffers);
    if (matrices.size() < 16 * skin.joints.size()) reference.Fail("there are fewer than the skin has joints");
    for (size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_bind[i] = FromColumns(&matrices[16 * i]);
  }
  return skin;
}

void CheckJoints(const JsonField& source, const Mesh& mesh, const Skin& skin) {
  for (const VertexSet& set : mesh.vertex_sets) {
    if (std::ranges::any_of(set.influences.joints, [&](int joint) { return joint >= skin.joints.size(); })) {
      source["skin"].Fail("the mesh names a joint that the skin lacks");
    }
  }
}

void AddInstances(const JsonField& root, const JsonField& attributes, int parent, GltfBuffers& buffers, Scene& scene) {
  const std::vector<float> moves = ReadOptional(root, attributes["TRANSLATION"], 3, buffers);
  const std::vector<float> turns = ReadOptional(root, attributes["ROTATION"], 4, buffers);
  const std::vector<float> scales = ReadOptional(root, attributes["SCALE"], 3, buffers);
  const auto counts = {moves.size() / 3, turns.size() / 4, scales.size() / 3};
  const size_t count = std::max(counts);
  if (std::ranges::any_of(counts, [&](size_t each) { return each != 0 && each != count; })) {
    attributes.Fail("their counts differ");
  }
  for (size_t i = 0; i < count; ++i) {
    std::array<double, 4> turn{0, 0, 0, 1};
    if (!turns.empty()) std::copy_n(&turns[4 * i], 4, turn.begin());
    const Transform transform = Transform::FromParts(moves.empty() ? Vec3() : VectorAt(&moves[3 * i]), turn,
                                                     scales.empty() ? Vec3{1, 1, 1} : VectorAt(&scales[3 * i]));
    scene.nodes[parent].children.push_back(static_cast<int>(scene.nodes.size()));
    scene.nodes.push_back({.name = scene.nodes[parent].name, .transform = transform, .mesh = scene.nodes[parent].mesh});
  }
  if (count > 0) scene.nodes[parent].mesh = kNone;
}

// Links the nodes, and gives each one's parent.
std::vector<int> ReadChildren(const JsonField& nodes, Scene& scene) {
  std::vector<int> parents(nodes.Size(), kNone);
  DisjointSets trees(parents.size());
  for (int node = 0; node < parents.size(); ++node) {
    for (const JsonField& reference : nodes[node]["children"].Items()) {
      const int child = reference.IndexInto(nodes);
      if (parents[child] != kNone) reference.Fail("that node has a parent already");
      if (!trees.Join(node, child)) reference.Fail("that node would be its own ancestor");
      parents[child] = node;
      scene.nodes[node].children.push_back(child);
    }
  }
  return parents;
}

// The default scene's trees. A file without scenes shows all that it has.
std::vector<int> ReadRoots(const JsonField& root, const std::vector<int>& parents) {
  const JsonField scenes = root["scenes"];
  std::vector<bool> listed(parents.size(), scenes.Size() == 0);
  for (const JsonField& reference : scenes[root["scene"] ? root["scene"].IndexInto(scenes) : 0]["nodes"].Items()) {
    listed[reference.IndexInto(root["nodes"])] = true;
  }
  // Some exporters list children too. Each is shown once, with its tree.
  DisjointSets trees(parents.size());
  for (int node = 0; node < parents.size(); ++node) {
    if (parents[node] != kNone) trees.Join(node, parents[node]);
  }
  for (int node = 0; node < parents.size(); ++node) {
    if (listed[node]) listed[trees.Find(node)] = true;
  }
  std::vector<int> roots;
  for (int node = 0; node < parents.size(); ++node) {
    if (parents[node] == kNone && listed[trees.Find(node)]) roots.push_back(node);
  }
  return roots;
}

}  // namespace

void ReadGltfNodes(const JsonField& root, GltfBuffers& buffers, Scene& scene) {
  for (const JsonField& skin : root["skins"].Items()) scene.skins.push_back(ReadSkin(root, skin, buffers));

  const JsonField nodes = root["nodes"];
  for (const JsonField& source : nodes.Items()) {
    const Node& node = scene.nodes.emplace_back(Node{.name = std::string(source["name"].Text()),
                                                     .transform = LocalTransform(source),
                                                     .mesh = source["mesh"].OptionalIndexInto(root["meshes"]),
                                                     .skin = source["skin"].OptionalIndexInto(root["skins"])});
    if (node.mesh != kNone && node.skin != kNone) CheckJoints(source, scene.meshes[node.mesh], scene.skins[node.skin]);
  }
  scene.roots = ReadRoots(root, ReadChildren(nodes, scene));
  for (int node = 0; node < nodes.Size(); ++node) {
    AddInstances(root, nodes[node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"], node, buffers, scene);
  }

  // A file of meshes alone is a library, and its user means all of them.
  if (scene.nodes.empty()) {
    for (Mesh& mesh : std::exchange(scene.meshes, {})) scene.AddRoot(std::move(mesh));
  }
}

}  // namespace vix
