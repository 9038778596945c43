#include "worker/formats/gltf/write/precision.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kernel/base/disjoint_sets.h"

namespace vix::gltf {
namespace {

void Include(Box& box, const Box& other) {
  box.low = Min(box.low, other.low);
  box.high = Max(box.high, other.high);
}

bool IsFar(const Box& box) {
  constexpr double kFar = 16;  // Diagonals. Nearer than this, at most 4 of a float's 24 bits are lost.
  return !box.Empty() && Length(box.Centre()) > kFar * box.Diagonal();
}

bool FitsFloats(const Mesh& mesh) {
  const auto fits = [](const Vec3& p) {
    return static_cast<float>(p.x) == p.x && static_cast<float>(p.y) == p.y && static_cast<float>(p.z) == p.z;
  };
  return std::ranges::all_of(mesh.vertex_sets,
                             [&](const VertexSet& set) { return std::ranges::all_of(set.positions, fits); });
}

bool IsRigid(const Mesh& mesh) {
  return mesh.morph_weights.empty() &&
         std::ranges::all_of(mesh.vertex_sets, [](const VertexSet& set) { return set.influences.width == 0; });
}

// Two places with one hash would only give their meshes one grid.
uint64_t Hash(const Vec3& position) {
  uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    hash =
        (std::rotl(hash, 29) ^ std::bit_cast<uint32_t>(static_cast<float>(position[axis]) + 0.0F)) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

DisjointSets TouchingMeshes(const Scene& scene) {
  DisjointSets groups(scene.meshes.size());
  if (scene.meshes.size() < 2) return groups;
  std::vector<std::pair<uint64_t, int>> places;
  for (int mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    for (const VertexSet& set : scene.meshes[mesh].vertex_sets) {
      for (const Vec3& position : set.positions) {
        // The origin is on every grid, and unrelated meshes often have a vertex there.
        if (position != Vec3()) places.emplace_back(Hash(position), mesh);
      }
    }
  }
  std::ranges::sort(places);
  for (size_t i = 1; i < places.size(); ++i) {
    if (places[i - 1].first == places[i].first) groups.Join(places[i - 1].second, places[i].second);
  }
  return groups;
}

std::optional<int> GridFor(const Box& box) {
  constexpr int kBits = 16;          // Across the longest side: steps of 0.03 mm on a person.
  constexpr int kFilterRange = 100;  // Of the exponents that meshopt's filter allows.
  const Vec3 size = box.high - box.low;
  const double longest = std::max({size.x, size.y, size.z});
  if (longest <= 0) return std::nullopt;
  const int grid = std::ilogb(std::nextafter(longest, 0)) + 1 - kBits;
  return std::abs(grid) <= kFilterRange ? std::optional(grid) : std::nullopt;
}

}  // namespace

Box MeshBounds(const Mesh& mesh) {
  Box box;
  for (const VertexSet& set : mesh.vertex_sets) {
    for (const Vec3& position : set.positions) box.Add(position);
  }
  return box;
}

std::vector<Vec3> StorageOrigins(const Scene& scene, bool mirrored) {
  std::vector<Vec3> origins(scene.meshes.size());
  Box whole;
  for (size_t i = 0; i < origins.size(); ++i) {
    const Mesh& mesh = scene.meshes[i];
    const Box box = MeshBounds(mesh);
    Include(whole, box);
    if (!mirrored && IsFar(box) && IsRigid(mesh) && !FitsFloats(mesh)) origins[i] = box.Centre();
  }
  if (mirrored && IsFar(whole) && std::ranges::all_of(scene.meshes, IsRigid) &&
      !std::ranges::all_of(scene.meshes, FitsFloats)) {
    std::ranges::fill(origins, whole.Centre());
  }
  return origins;
}

std::vector<std::optional<int>> PositionGrids(const Scene& scene) {
  const int count = static_cast<int>(scene.meshes.size());
  DisjointSets groups = TouchingMeshes(scene);
  // A group takes the grid of its largest mesh. A tile of a vast terrain is then as fine as it would be alone.
  std::vector<std::optional<int>> grids(count);
  std::vector<bool> exact(count);
  for (int mesh = 0; mesh < count; ++mesh) {
    const int group = groups.Find(mesh);
    grids[group] = std::max(grids[group], GridFor(MeshBounds(scene.meshes[mesh])));
    if (scene.meshes[mesh].meshlets) exact[group] = true;
  }
  for (int mesh = 0; mesh < count; ++mesh) {
    grids[mesh] = exact[groups.Find(mesh)] ? std::nullopt : grids[groups.Find(mesh)];
  }
  return grids;
}

}  // namespace vix::gltf
