#include "worker/formats/gltf/gltf_meshes.h"

#include <algorithm>
#include <map>

#include "worker/formats/gltf/gltf_primitive.h"
#include "worker/formats/gltf/gltf_results.h"
#include "worker/formats/limits.h"

namespace vix {
namespace {

// Adds up what the primitives claim before any is read, since any number of them can name one large accessor.
void CheckClaims(GltfSource& source) {
  int64_t vertices = 0, triangles = 0, numbers = 0;
  for (const JsonField& mesh : source.root["meshes"].Items()) {
    std::set<std::string> keys;
    for (const JsonField& field : mesh["primitives"].Items()) {
      const GltfPrimitive primitive(field, source);
      if (primitive.IsEmpty()) continue;
      if (keys.insert(primitive.VertexKey()).second) {
        vertices += primitive.VertexCount();
        numbers += primitive.VertexNumbers();
      }
      triangles += primitive.TriangleCount();
      if (absl::Status size = CheckSize(vertices, triangles); !size.ok()) throw JsonFault(std::move(size));
      source.buffers.Afford(numbers += primitive.IndexCount(), field);
    }
  }
}

// Empty unless the extras hold a list of names.
std::vector<std::string> TargetNames(const JsonField& extras) {
  if (!extras.IsObject() || !extras["targetNames"].IsArray()) return {};
  std::vector<std::string> names;
  for (const JsonField& name : extras["targetNames"].Items()) {
    if (!name.IsText()) return {};
    names.emplace_back(name.Text());
  }
  return names;
}

// Gives every vertex set as many targets as any has.
void ReadMorphs(const JsonField& field, GltfSource& source, Mesh& mesh) {
  size_t count = 0;
  for (const VertexSet& set : mesh.vertex_sets) count = std::max(count, set.targets.size());
  if (count == 0) return;
  for (VertexSet& set : mesh.vertex_sets) {
    source.buffers.Spend(static_cast<int64_t>((count - set.targets.size()) * (8 + 3 * set.positions.size())), field);
    set.targets.resize(count);
  }
  for (const JsonField& weight : field["weights"].Items()) mesh.morph_weights.push_back(weight.Number());
  mesh.morph_weights.resize(count);
  mesh.morph_names = TargetNames(field["extras"]);
  // VRM 0.x keeps them with the primitives.
  if (mesh.morph_names.empty()) mesh.morph_names = TargetNames(field["primitives"][0]["extras"]);
  if (!mesh.morph_names.empty()) mesh.morph_names.resize(count);
}

Mesh ReadMesh(const JsonField& field, GltfSource& source) {
  Mesh mesh{.name = std::string(field["name"].Text())};
  std::map<std::string, int> set_of_key;
  for (const JsonField& each : field["primitives"].Items()) {
    GltfPrimitive primitive(each, source);
    if (primitive.IsEmpty()) continue;
    const auto [set, added] = set_of_key.emplace(primitive.VertexKey(), mesh.vertex_sets.size());
    if (added) mesh.vertex_sets.push_back(primitive.Vertices());
    mesh.primitives.push_back(primitive.Elements(std::ssize(mesh.vertex_sets[set->second].positions)));
    mesh.primitives.back().vertex_set = set->second;
  }
  ReadMorphs(field, source, mesh);
  mesh.meshlets = ReadMeshlets(field["extensions"][gltf::kMeshlets], mesh, source);

  std::vector<std::string_view> read{"name", "primitives", "weights"};
  if (!mesh.morph_names.empty()) read.emplace_back("extras/targetNames");
  if (mesh.meshlets) read.emplace_back("extensions/VIX_meshlets");
  mesh.annex = source.Rest(field, read);
  return mesh;
}

}  // namespace

std::vector<Mesh> ReadGltfMeshes(GltfSource& source) {
  CheckClaims(source);
  std::vector<Mesh> meshes;
  for (const JsonField& field : source.root["meshes"].Items()) meshes.push_back(ReadMesh(field, source));
  return meshes;
}

}  // namespace vix
