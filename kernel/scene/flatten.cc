#include "kernel/scene/flatten.h"

#include <algorithm>
#include <map>

#include "kernel/scene/placement.h"
#include "kernel/scene/untextured.h"

namespace vix {
namespace {

// Takes over the array if it can: a large scene is nearly always one primitive.
template <typename T>
void Append(std::vector<T>& all, std::vector<T> more) {
  if (all.empty()) {
    all = std::move(more);
  } else {
    all.insert(all.end(), more.begin(), more.end());
  }
}

void AddPart(const Mesh& mesh, Placement placement, FlatScene& flat) {
  Legend& legend = flat.legend;
  std::map<int, int> region_of_material;
  for (const Primitive& primitive : mesh.primitives) {
    if (primitive.faces.Count() == 0) continue;
    const auto [region, added] = region_of_material.emplace(primitive.material, legend.part_of_region.size());
    if (added) {
      legend.part_of_region.push_back(static_cast<int>(legend.parts.size()) - 1);
      legend.material_of_region.push_back(primitive.material);
    }

    const int first = placement.first_vertex[primitive.vertex_set];
    const int offset = static_cast<int>(flat.soup.positions.size()) + first;
    auto triangles = Triangulate(primitive.faces, std::span(placement.positions).subspan(first));
    for (std::array<int, 3>& triangle : triangles) {
      for (int& corner : triangle) corner = offset + primitive.faces.Corners()[corner];
      if (placement.mirrored) std::swap(triangle[1], triangle[2]);
    }
    Append(flat.soup.faces, std::move(triangles));
    flat.soup.regions.resize(flat.soup.faces.size(), region->second);
  }
  Append(flat.soup.positions, std::move(placement.positions));
}

}  // namespace

FlatScene Flatten(const Scene& scene) {
  const std::vector<Transform> world = WorldTransforms(scene);
  FlatScene flat;
  std::ranges::transform(scene.materials, std::back_inserter(flat.legend.materials), Untextured);
  for (const int node : Instances(scene)) {
    const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
    flat.legend.parts.push_back({.node_name = scene.nodes[node].name, .mesh_name = mesh.name});
    AddPart(mesh, Place(scene, world, node), flat);
  }
  return flat;
}

std::vector<const VertexSet*> FlattenedSets(const Scene& scene) {
  std::vector<const VertexSet*> sets;
  for (const int node : Instances(scene)) {
    for (const VertexSet& set : scene.meshes[scene.nodes[node].mesh].vertex_sets) sets.push_back(&set);
  }
  return sets;
}

template <int N>
Scene Unflatten(const FaceMesh<N>& mesh, const Legend& legend) {
  std::vector<Polygons> faces(legend.part_of_region.size());
  for (int face = 0; face < mesh.faces.size(); ++face) faces[mesh.Region(face)].Add(mesh.faces[face]);

  std::vector<Mesh> parts(legend.parts.size());
  for (int region = 0; region < faces.size(); ++region) {
    if (faces[region].Count() == 0) continue;
    parts[legend.part_of_region[region]].primitives.push_back(
        {.material = legend.material_of_region[region], .faces = std::move(faces[region])});
  }

  Scene scene{.materials = legend.materials};
  for (int part = 0; part < parts.size(); ++part) {
    if (parts[part].primitives.empty()) continue;
    parts[part].name = legend.parts[part].mesh_name;
    scene.AddRoot(std::move(parts[part]));
    scene.nodes.back().name = legend.parts[part].node_name;
  }
  DealVertices({.positions = mesh.positions}, scene.meshes);
  return scene;
}

template Scene Unflatten(const TriangleMesh&, const Legend&);
template Scene Unflatten(const QuadMesh&, const Legend&);

}  // namespace vix
