#include "kernel/bake/placed_surface.h"

#include <utility>

#include "kernel/base/concurrently.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/weld.h"
#include "kernel/scene/placement.h"

namespace vix::bake {
namespace {

constexpr double kSamePlace = 1e-6;  // Of the diagonal: files carry floats, or six or seven digits.

std::shared_ptr<const std::vector<Transform>> JointsOf(const Scene& scene, std::span<const Transform> world, int node) {
  if (scene.nodes[node].skin == kNone) return nullptr;
  const Skin& skin = scene.skins[scene.nodes[node].skin];
  auto joints = std::make_shared<std::vector<Transform>>();
  for (size_t i = 0; i < skin.joints.size(); ++i) joints->push_back(world[skin.joints[i]] * skin.inverse_bind[i]);
  return joints;
}

void AddPatch(Patch patch, PlacedSurface& surface) {
  const Polygons& faces = patch.primitive->faces;
  if (!faces.AllTriangles()) patch.triangles = Triangulate(faces, patch.set->positions);
  patch.first_face = surface.FaceCount();
  TriangleMesh& mesh = surface.mesh;
  const size_t count = patch.first_face + faces.TriangleCount();
  mesh.faces.resize(count);
  mesh.regions.resize(count, static_cast<int>(surface.patches.size()));
  const auto copy = [&](int i) {
    const int face = patch.first_face + i;
    for (int k = 0; k < 3; ++k) mesh.faces[face][k] = patch.first_vertex + faces.Corners()[patch.Corner(face, k)];
  };
  ParallelFor(count - patch.first_face, copy, 1 << 14);
  surface.patches.push_back(std::move(patch));
}

}  // namespace

Vec3 TurnedNormal(const Transform& transform, const Vec3& normal) {
  const auto& [x, y, z, origin] = transform;
  const Vec3 turned = UnitOrZero(normal.x * Cross(y, z) + normal.y * Cross(z, x) + normal.z * Cross(x, y));
  return transform.Mirrors() ? -turned : turned;
}

Channel Channel::Find(const Primitive& primitive, const VertexSet& set, std::string_view name, int width) {
  const Attribute* const at_corners = FindAttribute(primitive.corner_attributes, name);
  const Attribute* const found = at_corners != nullptr ? at_corners : FindAttribute(set.attributes, name);
  return found != nullptr && found->width >= width ? Channel{found, at_corners != nullptr} : Channel();
}

Transform Patch::FrameAt(int corner) const {
  if (!joints) return transform;
  const Influences& influences = set->influences;
  const size_t first = static_cast<size_t>(primitive->faces.Corners()[corner]) * influences.width;
  Transform sum{.x = {}, .y = {}, .z = {}};
  bool held = false;
  for (size_t i = first; i < first + influences.width; ++i) {
    const double weight = influences.weights[i];
    if (weight <= 0) continue;
    const Transform& joint = (*joints)[influences.joints[i]];
    sum.x += weight * joint.x;
    sum.y += weight * joint.y;
    sum.z += weight * joint.z;
    held = true;
  }
  return held ? sum : transform;
}

PlacedSurface::PlacedSurface(const Scene& scene, std::span<const int> nodes) {
  const std::vector<Transform> world = WorldTransforms(scene);
  for (const int node : nodes) {
    Placement placement = vix::Place(scene, world, node);
    const auto joints = JointsOf(scene, world, node);
    const Mesh& shown = scene.meshes[scene.nodes[node].mesh];
    for (int i = 0; i < shown.primitives.size(); ++i) {
      const Primitive& primitive = shown.primitives[i];
      if (primitive.faces.Count() == 0) continue;
      AddPatch({.mesh = scene.nodes[node].mesh,
                .index = i,
                .primitive = &primitive,
                .set = &shown.vertex_sets[primitive.vertex_set],
                .first_vertex = static_cast<int>(mesh.positions.size()) + placement.first_vertex[primitive.vertex_set],
                .mirrored = placement.mirrored,
                .transform = world[node],
                .joints = joints},
               *this);
    }
    if (mesh.positions.empty()) {
      mesh.positions = std::move(placement.positions);
    } else {
      mesh.positions.insert(mesh.positions.end(), placement.positions.begin(), placement.positions.end());
    }
  }
  diagonal = mesh.Bounds().Diagonal();
  Concurrently([&] { area = mesh.Area(); }, [&] { places = FirstCoincident(mesh.positions, kSamePlace * diagonal); });
}

std::array<Vec3, 3> PlacedSurface::NormalShares(int face) const {
  const auto [a, b, c] = Corners(face);
  const Vec3 across = Cross(b - a, c - a);
  const double size = Length(across);
  if (size == 0) return {};
  const double at_a = Atan2(size, Dot(b - a, c - a)), at_b = Atan2(size, Dot(a - b, c - b));
  return {(at_a / size) * across, (at_b / size) * across, ((kPi - at_a - at_b) / size) * across};
}

std::vector<Vec3> PlacedSurface::SmoothNormals() const {
  constexpr int kBatch = 1 << 15;
  constexpr double kCancelled = 1e-6;  // In radians.
  std::vector<Vec3> normals(mesh.positions.size());
  std::vector<std::array<Vec3, 3>> shares;
  for (int first = 0; first < FaceCount(); first += kBatch) {
    shares.resize(std::min(kBatch, FaceCount() - first));
    ParallelFor(shares.size(), [&](int i) { shares[i] = NormalShares(first + i); });
    for (int i = 0; i < shares.size(); ++i) {
      for (int k = 0; k < 3; ++k) normals[Place(first + i, k)] += shares[i][k];
    }
  }
  for (Vec3& normal : normals) normal = Length(normal) > kCancelled ? Normalized(normal) : Vec3();
  return normals;
}

std::vector<int> FirstInstances(const Scene& scene) {
  std::vector<bool> seen(scene.meshes.size());
  std::vector<int> nodes;
  for (const int node : Instances(scene)) {
    if (!seen[scene.nodes[node].mesh]) nodes.push_back(node);
    seen[scene.nodes[node].mesh] = true;
  }
  return nodes;
}

}  // namespace vix::bake
