#include "kernel/lod/shown_meshes.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "kernel/base/buckets.h"
#include "kernel/base/status_macros.h"
#include "kernel/mesh/weld.h"
#include "kernel/scene/placement.h"

namespace vix::lod {
namespace {

// Of the scene's diagonal. Each side of a join has been through transforms of its own.
constexpr double kSamePlace = 1e-6;

absl::Status Check(const Mesh& mesh) {
  for (const Primitive& primitive : mesh.primitives) {
    if (!primitive.faces.AllTriangles() || !primitive.corner_attributes.empty()) {
      return absl::FailedPreconditionError(
          absl::StrFormat("The mesh \"%s\" must have its corners unfolded first.", mesh.name));
    }
    for (const int vertex : primitive.faces.Corners()) {
      // Squared lengths are ranked as floats.
      if (std::isfinite(static_cast<float>(SquaredLength(mesh.vertex_sets[primitive.vertex_set].positions[vertex]))))
        continue;
      return absl::InvalidArgumentError(absl::StrFormat(
          "The mesh \"%s\" cannot be simplified: its vertex %d is not a number, or is too far from the origin.",
          mesh.name, vertex));
    }
  }
  return absl::OkStatus();
}

void FindJoins(const Scene& scene, std::vector<ShownMesh>& shown) {
  const std::vector<Transform> world = WorldTransforms(scene);
  std::vector<Vec3> positions;
  std::vector<int> owners;
  Box box;
  for (const ShownMesh& entry : shown) {
    for (const Vec3& position : Place(scene, world, entry.nodes[0]).positions) {
      box.Add(positions.emplace_back(std::isfinite(SquaredLength(position)) ? position : Vec3{}));
    }
    owners.resize(positions.size(), entry.mesh);
  }
  const std::vector<int> first = FirstCoincident(positions, kSamePlace * box.Diagonal());
  std::vector<bool> shared(first.size());
  for (int i = 0; i < first.size(); ++i) {
    if (owners[i] != owners[first[i]]) shared[first[i]] = true;
  }
  int next = 0;
  for (ShownMesh& entry : shown) {
    for (const VertexSet& set : scene.meshes[entry.mesh].vertex_sets) {
      std::vector<bool>& flags = entry.joined.emplace_back(set.positions.size());
      for (int vertex = 0; vertex < flags.size(); ++vertex) flags[vertex] = shared[first[next++]];
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<ShownMesh>> FindShownMeshes(const Scene& scene) {
  const std::vector<int> nodes = Instances(scene);
  const Buckets of_mesh =
      Buckets::Sort(scene.meshes.size(), nodes.size(), [&](int i) { return scene.nodes[nodes[i]].mesh; });
  std::vector<ShownMesh> shown;
  for (int mesh = 0; mesh < of_mesh.size(); ++mesh) {
    if (of_mesh[mesh].empty()) continue;
    VIX_RETURN_IF_ERROR(Check(scene.meshes[mesh]));
    shown.push_back({.mesh = mesh});
    for (const int i : of_mesh[mesh]) shown.back().nodes.push_back(nodes[i]);
  }
  if (shown.size() > 1) FindJoins(scene, shown);
  return shown;
}

}  // namespace vix::lod
