#include "kernel/scene/scene.h"

#include <algorithm>
#include <utility>

#include "kernel/scene/vertices.h"

namespace vix {
namespace {

// The roots and all below them, each parent before its children. No recursion: a file chooses the depth.
std::vector<int> TopDown(const Scene& scene, std::vector<int> roots) {
  std::vector<int> order = std::move(roots);
  for (size_t i = 0; i < order.size(); ++i) {
    const std::vector<int>& children = scene.nodes[order[i]].children;
    order.insert(order.end(), children.begin(), children.end());
  }
  return order;
}

template <typename Visit>
void ForEachIndex(Mesh& mesh, const Visit& visit) {
  for (Primitive& primitive : mesh.primitives) {
    std::ranges::for_each(primitive.faces.Corners(), visit);
    std::ranges::for_each(primitive.lines, visit);
    std::ranges::for_each(primitive.points, visit);
  }
}

}  // namespace

const Attribute* FindAttribute(std::span<const Attribute> attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

void Scene::AddRoot(Mesh mesh) {
  roots.push_back(static_cast<int>(nodes.size()));
  nodes.push_back({.name = mesh.name, .mesh = static_cast<int>(meshes.size())});
  meshes.push_back(std::move(mesh));
}

void DealVertices(VertexSet pool, std::span<Mesh> meshes) {
  if (meshes.size() == 1) {
    meshes.front().vertex_sets.push_back(std::move(pool));
    return;
  }
  std::vector<int> renumbered(pool.positions.size(), kNone);
  for (Mesh& mesh : meshes) {
    std::vector<int> used;
    ForEachIndex(mesh, [&](int vertex) {
      if (std::exchange(renumbered[vertex], 0) == kNone) used.push_back(vertex);
    });
    std::ranges::sort(used);
    for (int i = 0; i < used.size(); ++i) renumbered[used[i]] = i;
    ForEachIndex(mesh, [&](int& vertex) { vertex = renumbered[vertex]; });
    for (const int vertex : used) renumbered[vertex] = kNone;
    mesh.vertex_sets.push_back(SelectVertices(pool, used));
    mesh.vertex_sets.back().pool_numbers = std::move(used);
  }
}

std::vector<Transform> WorldTransforms(const Scene& scene) {
  std::vector<int> parents(scene.nodes.size(), kNone), tops;
  for (int node = 0; node < scene.nodes.size(); ++node) {
    for (const int child : scene.nodes[node].children) parents[child] = node;
  }
  // A skin's joints may hang in a tree that is not shown.
  for (int node = 0; node < scene.nodes.size(); ++node) {
    if (parents[node] == kNone) tops.push_back(node);
  }
  std::vector<Transform> world(scene.nodes.size());
  for (const int node : TopDown(scene, std::move(tops))) {
    const Transform& local = scene.nodes[node].transform;
    world[node] = parents[node] == kNone ? local : world[parents[node]] * local;
  }
  return world;
}

std::vector<int> ShownNodes(const Scene& scene) {
  std::vector<int> nodes = TopDown(scene, scene.roots);
  std::ranges::sort(nodes);
  return nodes;
}

std::vector<int> Instances(const Scene& scene) {
  std::vector<int> nodes = ShownNodes(scene);
  std::erase_if(nodes, [&](int node) {
    const int mesh = scene.nodes[node].mesh;
    return mesh == kNone || std::ranges::all_of(scene.meshes[mesh].primitives,
                                                [](const Primitive& each) { return each.faces.Count() == 0; });
  });
  return nodes;
}

}  // namespace vix
