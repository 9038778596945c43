// A scene's triangles where a viewer shows them, with the way back to what each corner carries.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix::bake {

using Weights = std::array<double, 3>;  // Of a triangle's corners.

template <typename T>
T Blend(const std::array<T, 3>& corners, const Weights& weights) {
  return weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2];
}

// Zero for a vector that has no direction.
inline Vec3 UnitOrZero(const Vec3& v) { return std::isfinite(SquaredLength(v)) ? Normalized(v) : Vec3(); }

// Where a transform takes a normal, at unit length.
Vec3 TurnedNormal(const Transform& transform, const Vec3& normal);

// An attribute of a primitive, whether its corners or its vertices hold it.
struct Channel {
  const Attribute* attribute = nullptr;
  bool per_corner = false;

  // Finds none that is narrower than `width`.
  static Channel Find(const Primitive& primitive, const VertexSet& set, std::string_view name, int width);

  explicit operator bool() const { return attribute != nullptr; }
  const float* Row(const Primitive& primitive, int corner) const {
    const size_t row = per_corner ? corner : primitive.faces.Corners()[corner];
    return &attribute->values[row * attribute->width];
  }
};

// One instance of one primitive.
struct Patch {
  int mesh = 0, index = 0;  // Of the primitive, in the scene.
  const Primitive* primitive = nullptr;
  const VertexSet* set = nullptr;
  int first_face = 0, first_vertex = 0;       // In the surface.
  bool mirrored = false;                      // If so, its triangles' corners are in reverse.
  std::vector<std::array<int, 3>> triangles;  // As corner numbers; empty if its faces are triangles already.
  Transform transform;
  std::shared_ptr<const std::vector<Transform>> joints;  // Null without a skin.

  Channel Find(std::string_view name, int width) const { return Channel::Find(*primitive, *set, name, width); }

  // The primitive's corner at corner `k` of the surface's `face`.
  int Corner(int face, int k) const {
    if (mirrored && k > 0) k = 3 - k;
    return triangles.empty() ? 3 * (face - first_face) + k : triangles[face - first_face][k];
  }

  // From the mesh's space to the world's at a corner, for directions.
  Transform FrameAt(int corner) const;
};

// Points into the scene, whose primitives must stay where they are.
struct PlacedSurface {
  // At rest, and cut into the triangles that a glTF gets. A region is a patch.
  TriangleMesh mesh;
  std::vector<Patch> patches;
  std::vector<int> places;  // For each vertex, the first at its position.
  double diagonal = 0, area = 0;

  PlacedSurface(const Scene& scene, std::span<const int> nodes);

  int FaceCount() const { return static_cast<int>(mesh.faces.size()); }
  const Patch& PatchOf(int face) const { return patches[mesh.regions[face]]; }
  int Place(int face, int k) const { return places[mesh.faces[face][k]]; }
  std::array<Vec3, 3> Corners(int face) const {
    return {mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2)};
  }

  // What a face adds to the normal at each of its corners: its own, times its angle there (Thürmer and Wüthrich 1998).
  std::array<Vec3, 3> NormalShares(int face) const;

  // For each place, the unit sum of those shares, or zero where they cancel.
  std::vector<Vec3> SmoothNormals() const;
};

// For each mesh that the scene shows, the first node that does.
std::vector<int> FirstInstances(const Scene& scene);

}  // namespace vix::bake
