#include "kernel/uv/scene_surface.h"

#include <algorithm>
#include <map>
#include <set>

#include "kernel/mesh/weld.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/vertices.h"

namespace vix {
namespace {

constexpr double kSamePlace = 5e-7;  // Of the diagonal: a few roundings of a float.

// Where a weld would close an edge, and so leave its faces no room in the atlas, only equal points stay joined.
void KeepEdgesOpen(const PolygonMesh& mesh, int first_vertex, size_t first_corner, std::vector<int>& first) {
  const std::span<const Vec3> points = std::span(mesh.positions).subspan(first_vertex);
  std::set<int> closing;
  for (int face = mesh.faces.Count() - 1; face >= 0 && mesh.faces.Start(face) >= first_corner; --face) {
    int a = mesh.faces[face].back() - first_vertex;
    for (const int vertex : mesh.faces[face]) {
      const int b = vertex - first_vertex;
      if (first[a] == first[b] && points[a] != points[b]) closing.insert(first[a]);
      a = b;
    }
  }
  std::map<std::array<double, 3>, int> first_equal;
  for (int i = 0; i < first.size(); ++i) {
    if (closing.contains(first[i]))
      first[i] = first_equal.try_emplace({points[i].x, points[i].y, points[i].z}, i).first->second;
  }
}

// Joins the vertices from `first_vertex` on, which only the corners from `first_corner` on use.
void WeldTail(PolygonMesh& mesh, int first_vertex, size_t first_corner) {
  const std::span<const Vec3> points = std::span(mesh.positions).subspan(first_vertex);
  const std::span<int> corners = mesh.faces.Corners().subspan(first_corner);
  Box box;
  for (const int vertex : corners) box.Add(mesh.positions[vertex]);
  std::vector<int> first = FirstCoincident(points, kSamePlace * box.Diagonal());
  KeepEdgesOpen(mesh, first_vertex, first_corner, first);
  for (int& vertex : corners) vertex = first_vertex + first[vertex - first_vertex];
}

Attribute AtCorners(const Mesh& mesh, const Primitive& primitive, std::string_view name) {
  if (const Attribute* own = FindAttribute(primitive.corner_attributes, name)) return *own;
  return SelectRows(*FindAttribute(mesh.vertex_sets[primitive.vertex_set].attributes, name), primitive.faces.Corners());
}

bool FollowsCoordinates(const Attribute& attribute) {
  return attribute.name == kTextureCoordinates || attribute.name == kTangents;
}

// What a vertex set holds is stale only once no primitive takes its coordinates from it.
void DropStaleValues(Mesh& mesh) {
  mesh.meshlets.reset();
  std::vector<bool> in_use(mesh.vertex_sets.size());
  for (const Primitive& primitive : mesh.primitives) {
    if (FindAttribute(primitive.corner_attributes, kTextureCoordinates) == nullptr) in_use[primitive.vertex_set] = true;
  }
  for (size_t i = 0; i < in_use.size(); ++i) {
    if (in_use[i]) continue;
    std::erase_if(mesh.vertex_sets[i].attributes, FollowsCoordinates);
    for (MorphTarget& target : mesh.vertex_sets[i].targets) std::erase_if(target.offsets, FollowsCoordinates);
  }
}

}  // namespace

const SceneSurface::Member& SceneSurface::MemberOf(int face) const {
  return *(std::ranges::upper_bound(members, face, {}, &Member::first_face) - 1);
}

SceneSurface GatherSurface(const Scene& scene, Welding welding,
                           absl::FunctionRef<bool(const Mesh&, const Primitive&)> wanted) {
  const std::vector<Transform> world = WorldTransforms(scene);
  SceneSurface surface;
  PolygonMesh& all = surface.mesh;
  std::set<int> taken;
  std::map<std::pair<int, int>, int> regions;
  std::vector<int> face;
  for (const int node : Instances(scene)) {
    const int index = scene.nodes[node].mesh;
    if (!taken.insert(index).second) continue;
    const Mesh& mesh = scene.meshes[index];
    const Placement placement = Place(scene, world, node);
    const int first_vertex = static_cast<int>(all.positions.size());
    const size_t first_corner = all.faces.Corners().size();
    all.positions.insert(all.positions.end(), placement.positions.begin(), placement.positions.end());
    for (int p = 0; p < mesh.primitives.size(); ++p) {
      const Primitive& primitive = mesh.primitives[p];
      if (primitive.faces.Count() == 0 || !wanted(mesh, primitive)) continue;
      surface.members.push_back({index, p, primitive.material, all.faces.Count()});
      for (int f = 0; f < primitive.faces.Count(); ++f) {
        face.assign(primitive.faces[f].begin(), primitive.faces[f].end());
        for (int& vertex : face) vertex += first_vertex + placement.first_vertex[primitive.vertex_set];
        all.faces.Add(face);
      }
      all.regions.resize(all.faces.Count(),
                         regions.try_emplace({index, primitive.material}, regions.size()).first->second);
    }
    if (welding == Welding::kWithinMeshes) WeldTail(all, first_vertex, first_corner);
  }
  if (welding == Welding::kAcrossMeshes) WeldTail(all, 0, 0);
  return surface;
}

bool HasValues(const Mesh& mesh, const Primitive& primitive, std::string_view name) {
  return FindAttribute(primitive.corner_attributes, name) != nullptr ||
         FindAttribute(mesh.vertex_sets[primitive.vertex_set].attributes, name) != nullptr;
}

std::vector<Vec2> ReadCoordinates(const Scene& scene, const SceneSurface& surface) {
  std::vector<Vec2> coordinates;
  coordinates.reserve(surface.mesh.faces.Corners().size());
  for (const SceneSurface::Member& member : surface.members) {
    const Mesh& mesh = scene.meshes[member.mesh];
    const Attribute stored = AtCorners(mesh, mesh.primitives[member.primitive], kTextureCoordinates);
    for (size_t i = 0; i < stored.values.size(); i += stored.width) {
      coordinates.push_back({stored.values[i], 1.0 - stored.values[i + 1]});
    }
  }
  return coordinates;
}

std::vector<Vec2> WriteCoordinates(std::span<const Vec2> coordinates, const SceneSurface& surface,
                                   std::string_view keep_as, Scene& scene) {
  std::set<int> meshes;
  for (const SceneSurface::Member& member : surface.members) {
    meshes.insert(member.mesh);
    Mesh& mesh = scene.meshes[member.mesh];
    Primitive& primitive = mesh.primitives[member.primitive];
    if (!keep_as.empty() && HasValues(mesh, primitive, kTextureCoordinates)) {
      primitive.corner_attributes.push_back(AtCorners(mesh, primitive, kTextureCoordinates));
      primitive.corner_attributes.back().name = keep_as;
    }
    std::erase_if(primitive.corner_attributes, FollowsCoordinates);
    Attribute stored{.name = std::string(kTextureCoordinates), .width = 2};
    for (const Vec2& point :
         coordinates.subspan(surface.mesh.faces.Start(member.first_face), primitive.faces.Corners().size())) {
      stored.values.insert(stored.values.end(), {static_cast<float>(point.x), static_cast<float>(1 - point.y)});
    }
    primitive.corner_attributes.push_back(std::move(stored));
  }
  for (const int mesh : meshes) DropStaleValues(scene.meshes[mesh]);
  return ReadCoordinates(scene, surface);
}

}  // namespace vix
