#include "worker/formats/gltf/write/mesh_writer.h"

#include <algorithm>
#include <ranges>

#include "kernel/scene/vertices.h"
#include "worker/formats/gltf/write/precision.h"
#include "worker/formats/gltf/write/result_writer.h"
#include "worker/formats/gltf/write/vertex_writer.h"

namespace vix::gltf {
namespace {

bool Draws(const Primitive& primitive) {
  return primitive.faces.Count() > 0 || !primitive.lines.empty() || !primitive.points.empty();
}

// The scene's own mesh, if it needs no change.
const Mesh& Unfolded(const Scene& scene, size_t index, Document& document) {
  const Mesh& mesh = scene.meshes[index];
  const auto ready = [](const Primitive& each) { return each.faces.AllTriangles() && each.corner_attributes.empty(); };
  if (std::ranges::all_of(mesh.primitives, ready)) return mesh;
  Mesh& copy = document.unfolded.emplace_back(mesh);
  UnfoldCorners(copy);
  return copy;
}

// One of the scene's primitives is up to three of glTF's.
void WritePrimitive(const Primitive& primitive, const VertexAccessors& vertices, size_t vertex_count, Json& list,
                    Document& document) {
  // Bytes would be smaller still, but Direct3D, Metal, WebGPU and meshopt take none. 65535 would restart a strip.
  const Component type{vertex_count <= 0xFFFF ? Scalar::kUint16 : Scalar::kUint32};
  const std::pair<Mode, std::span<const int>> parts[] = {
      {kTriangles, primitive.faces.Corners()}, {kLines, primitive.lines}, {kPoints, primitive.points}};
  for (const auto& [mode, indices] : parts) {
    if (indices.empty()) continue;
    Json entry = document.Start(primitive.annex);
    entry["attributes"] = vertices.attributes;
    if (!vertices.targets.empty()) entry["targets"] = vertices.targets;
    if (primitive.material != kNone) entry["material"] = primitive.material;
    if (mode != kTriangles) entry["mode"] = static_cast<int>(mode);
    if (mode != kPoints || !std::ranges::equal(indices, std::views::iota(0, static_cast<int>(vertex_count)))) {
      entry["indices"] = document.arrays.Lend(indices, {mode == kTriangles ? Use::kTriangles : Use::kIndices, 1, type});
    }
    list.push_back(std::move(entry));
  }
}

Json WriteMesh(const Mesh& mesh, const VertexPlan& common, std::span<const int> coordinate_sets, Document& document) {
  std::vector<VertexPlan> plans(mesh.vertex_sets.size(), common);
  for (const Primitive& primitive : mesh.primitives) {
    if (!Draws(primitive)) continue;
    VertexPlan& plan = plans[primitive.vertex_set];
    plan.primitives.push_back(&primitive);
    if (primitive.material == kNone) continue;
    plan.coordinate_sets = std::max(plan.coordinate_sets, coordinate_sets[primitive.material]);
  }

  Json entry = document.Start(mesh.annex, mesh.name);
  Json& list = entry["primitives"];
  std::vector<std::optional<VertexAccessors>> written(plans.size());
  std::vector<int> primitive_numbers;
  for (const Primitive& primitive : mesh.primitives) {
    primitive_numbers.push_back(static_cast<int>(list.size()));
    if (!Draws(primitive)) continue;
    const int set = primitive.vertex_set;
    if (!written[set]) written[set] = WriteVertices(mesh.vertex_sets[set], plans[set], document.arrays, document.notes);
    WritePrimitive(primitive, *written[set], mesh.vertex_sets[set].positions.size(), list, document);
  }
  if (!mesh.morph_weights.empty()) entry["weights"] = mesh.morph_weights;
  if (Json* const extras = mesh.morph_names.empty() ? nullptr : OpenExtras(entry)) {
    (*extras)["targetNames"] = mesh.morph_names;
  }
  if (mesh.meshlets && !mesh.meshlets->meshlets.empty()) {
    entry["extensions"][kMeshlets] = WriteMeshlets(*mesh.meshlets, primitive_numbers, common.origin, document);
  }
  return entry;
}

// An extension, such as VRM's expressions, or a pointer in a clip.
bool MayNameMeshes(const Scene& scene, const Document& document) {
  return document.root.contains("extensions") || std::ranges::any_of(scene.clips, [](const Clip& clip) {
           return std::ranges::count(clip.tracks, Property::kOther, &Track::property) > 0;
         });
}

// glTF allows no empty mesh. One point that no node shows keeps the later meshes at their indices.
const Mesh& StandIn(const Mesh& empty, Document& document) {
  return document.unfolded.emplace_back(Mesh{.name = empty.name,
                                             .vertex_sets = {{.positions = {Vec3()}}},
                                             .primitives = {{.points = {0}}},
                                             .annex = empty.annex});
}

}  // namespace

std::vector<int> WriteMeshes(const Scene& scene, const MeshPlans& plans, Document& document) {
  const bool keep_indices = MayNameMeshes(scene, document);
  const std::vector<std::optional<int>> grids =
      document.arrays.Compresses() ? PositionGrids(scene) : std::vector<std::optional<int>>(scene.meshes.size());
  std::vector<int> numbers(scene.meshes.size(), kNone);
  for (size_t i = 0; i < scene.meshes.size(); ++i) {
    const Mesh& mesh = scene.meshes[i];
    if (std::ranges::none_of(mesh.primitives, Draws)) {
      if (keep_indices) document.root["meshes"].push_back(WriteMesh(StandIn(mesh, document), {}, {}, document));
      continue;
    }
    const VertexPlan plan{.origin = plans.origins[i],
                          .grid = grids[i],
                          .spare_joint = plans.spare_joints[i],
                          .morph_targets = static_cast<int>(mesh.morph_weights.size())};
    Json& list = document.root["meshes"];
    numbers[i] = static_cast<int>(list.size());
    list.push_back(WriteMesh(Unfolded(scene, i, document), plan, plans.coordinate_sets, document));
  }
  return numbers;
}

}  // namespace vix::gltf
