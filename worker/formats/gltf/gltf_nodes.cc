#include "worker/formats/gltf/gltf_nodes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "worker/formats/gltf/gltf_results.h"
#include "worker/formats/limits.h"

namespace vix {
namespace {

template <typename T>
Transform FromColumns(const T* matrix) {
  return {VectorAt(matrix), VectorAt(matrix + 4), VectorAt(matrix + 8), VectorAt(matrix + 12)};
}

void RequireNodeCount(int64_t count) {
  if (absl::Status status = CheckNodeCount(count); !status.ok()) throw JsonFault(std::move(status));
}

// Some exporters write an identity matrix beside the parts that they mean.
void ReadTransform(const JsonField& field, Node& node) {
  if (field["matrix"]) node.transform = FromColumns(field["matrix"].Numbers<16>({}).data());
  if (node.transform != Transform()) return;
  node.SetParts({VectorAt(field["translation"].Numbers<3>({0, 0, 0}).data()),
                 field["rotation"].Numbers<4>({0, 0, 0, 1}), VectorAt(field["scale"].Numbers<3>({1, 1, 1}).data())});
}

// Empty if there is no reference.
std::vector<float> ReadOptional(const JsonField& reference, int width, GltfSource& source) {
  return reference ? source.Accessor(reference).OfWidth(width).Read<float>(source.buffers) : std::vector<float>();
}

Skin ReadSkin(const JsonField& field, GltfSource& source) {
  const JsonField nodes = source.root["nodes"];
  Skin skin{.name = std::string(field["name"].Text()),
            .skeleton = field["skeleton"].Number(0) == -1 ? kNone : field["skeleton"].OptionalIndexInto(nodes),
            .annex = source.Rest(field, {"name", "skeleton", "joints", "inverseBindMatrices"})};
  for (const JsonField& joint : field["joints"].Items()) skin.joints.push_back(joint.IndexInto(nodes));
  skin.inverse_bind.resize(skin.joints.size());
  if (const JsonField reference = field["inverseBindMatrices"]) {
    const std::vector<float> matrices = ReadOptional(reference, 16, source);
    if (matrices.size() < 16 * skin.joints.size()) reference.Fail("there are fewer than the skin has joints");
    for (size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_bind[i] = FromColumns(&matrices[16 * i]);
  }
  return skin;
}

// How many a skin must have to move the mesh.
int JointsNeeded(const Mesh& mesh) {
  int count = 0;
  for (const VertexSet& set : mesh.vertex_sets) {
    for (const int joint : set.influences.joints) count = std::max(count, joint + 1);
  }
  return count;
}

Node ReadNode(const JsonField& field, const Scene& scene, GltfSource& source) {
  const JsonField& root = source.root;
  Node node{.name = std::string(field["name"].Text()),
            .mesh = field["mesh"].OptionalIndexInto(root["meshes"]),
            .skin = field["skin"].OptionalIndexInto(root["skins"]),
            .lower_levels = ReadLowerLevels(field, root["nodes"])};
  ReadTransform(field, node);
  field["camera"].OptionalIndexInto(root["cameras"]);
  if (node.mesh != kNone && field["weights"].Size() > 0) {
    for (const JsonField& weight : field["weights"].Items()) node.morph_weights.push_back(weight.Number());
    node.morph_weights.resize(scene.meshes[node.mesh].morph_weights.size());
    source.buffers.Spend(std::ssize(node.morph_weights), field);
  }
  std::vector<std::string_view> read{"name",     "mesh",  "skin",    "children",    "matrix",
                                     "rotation", "scale", "weights", "translation", "VIX_instance"};
  if (!node.lower_levels.empty()) {
    read.insert(read.end(), {"extensions/MSFT_lod/ids", "extensions/VIX_lod_errors", "extras/MSFT_screencoverage"});
  }
  node.annex = source.Rest(field, read);
  return node;
}

void AddInstances(const JsonField& attributes, int parent, GltfSource& source, Scene& scene) {
  const std::vector<std::string> names = attributes.Keys();
  if (names.empty() || scene.nodes[parent].mesh == kNone) return;
  const int64_t count = source.Accessor(attributes[names.front()]).Count();
  for (const std::string& name : names) {
    if (source.Accessor(attributes[name]).Count() != count) attributes.Fail("their counts differ");
  }
  RequireNodeCount(std::ssize(scene.nodes) + count);
  const std::vector<float> moves = ReadOptional(attributes["TRANSLATION"], 3, source);
  const std::vector<float> turns = ReadOptional(attributes["ROTATION"], 4, source);
  const std::vector<float> scales = ReadOptional(attributes["SCALE"], 3, source);
  Node instance{.name = scene.nodes[parent].name,
                .mesh = std::exchange(scene.nodes[parent].mesh, kNone),
                .morph_weights = scene.nodes[parent].morph_weights,
                .annex = {std::string(gltf::kInstanceAnnex)}};
  source.buffers.Spend(count * static_cast<int64_t>(instance.name.size() + instance.morph_weights.size()), attributes);
  for (int64_t i = 0; i < count; ++i) {
    TransformParts parts;
    if (!moves.empty()) parts.translation = VectorAt(&moves[3 * i]);
    if (!turns.empty()) std::copy_n(&turns[4 * i], 4, parts.rotation.begin());
    if (!scales.empty()) parts.scale = VectorAt(&scales[3 * i]);
    instance.SetParts(parts);
    scene.nodes[parent].children.push_back(static_cast<int>(scene.nodes.size()));
    scene.nodes.push_back(instance);
  }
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

// The default scene's trees, in its order. A file without scenes shows all that it has.
std::vector<int> ReadRoots(const JsonField& root, const std::vector<int>& parents) {
  const JsonField scenes = root["scenes"], nodes = root["nodes"];
  std::vector<int> listed(scenes.Size() == 0 ? parents.size() : 0);
  std::iota(listed.begin(), listed.end(), 0);
  const int shown = scenes.Size() > 0 && root["scene"] ? root["scene"].IndexInto(scenes) : 0;
  for (int i = 0; i < scenes.Size(); ++i) {
    if (!scenes[i]) scenes[i].Fail("it is missing");
    if (const JsonField name = scenes[i]["name"]; name && !name.IsText()) name.Fail("it should be a string");
    for (const JsonField& reference : scenes[i]["nodes"].Items()) {
      if (const int node = reference.IndexInto(nodes); i == shown) listed.push_back(node);
    }
  }
  // Some exporters list children too. Each is shown once, with its tree.
  DisjointSets trees(parents.size());
  for (int node = 0; node < parents.size(); ++node) {
    if (parents[node] != kNone) trees.Join(node, parents[node]);
  }
  std::vector<int> top_of_tree(parents.size()), roots;
  for (int node = 0; node < parents.size(); ++node) {
    if (parents[node] == kNone) top_of_tree[trees.Find(node)] = node;
  }
  for (const int node : listed) {
    if (const int top = std::exchange(top_of_tree[trees.Find(node)], kNone); top != kNone) roots.push_back(top);
  }
  return roots;
}

}  // namespace

void ReadGltfNodes(GltfSource& source, Scene& scene) {
  const JsonField nodes = source.root["nodes"];
  RequireNodeCount(nodes.Size());
  for (const JsonField& skin : source.root["skins"].Items()) scene.skins.push_back(ReadSkin(skin, source));
  std::vector<int> joints_needed;
  std::ranges::transform(scene.meshes, std::back_inserter(joints_needed), JointsNeeded);
  for (int i = 0; i < nodes.Size(); ++i) {
    const Node& node = scene.nodes.emplace_back(ReadNode(nodes[i], scene, source));
    if (node.mesh != kNone && node.skin != kNone && joints_needed[node.mesh] > scene.skins[node.skin].joints.size()) {
      nodes[i]["skin"].Fail("the mesh names a joint that the skin lacks");
    }
  }
  scene.roots = ReadRoots(source.root, ReadChildren(nodes, scene));

  // A file of meshes alone is a library, and its user means all of them.
  if (scene.nodes.empty()) {
    for (Mesh& mesh : std::exchange(scene.meshes, {})) scene.AddRoot(std::move(mesh));
  }
}

void ExpandGpuInstances(GltfSource& source, Scene& scene) {
  const JsonField nodes = source.root["nodes"];
  for (int i = 0; i < nodes.Size(); ++i) {
    AddInstances(nodes[i]["extensions"][gltf::kInstancing]["attributes"], i, source, scene);
  }
}

}  // namespace vix
