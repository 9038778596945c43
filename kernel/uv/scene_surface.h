// A scene's faces as one mesh for the stages of unwrapping, and their coordinates read from and written to the scene.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/scene/scene.h"
#include "kernel/uv/layout.h"

namespace vix {

struct SceneSurface {
  // One primitive. Its faces and its corners are a run of the mesh's, in their own order.
  struct Member {
    int mesh = kNone, primitive = kNone, material = kNone;
    int first_face = 0;
  };

  PolygonMesh mesh;  // In world space, at rest. A region is one material of one mesh.
  std::vector<Member> members;

  const Member& MemberOf(int face) const;
};

enum class Welding : uint8_t { kWithinMeshes, kAcrossMeshes };

// The wanted primitives of the meshes that are shown, joined where they have one position. A mesh with several
// instances is taken once, where the first stands.
SceneSurface GatherSurface(const Scene& scene, Welding welding,
                           absl::FunctionRef<bool(const Mesh&, const Primitive&)> wanted);

// Whether each corner has a value of that name, of its own or its vertex's.
bool HasValues(const Mesh& mesh, const Primitive& primitive, std::string_view name);

// For each corner of the surface, as a Layout has them. Every member must have coordinates.
std::vector<Vec2> ReadCoordinates(const Scene& scene, const SceneSurface& surface);

// Gives each member's corners these for their TEXCOORD_0, and returns them as a file's floats will hold them. Tangents
// and meshlets, which were made for the old ones, go. The old ones stay as the attribute `keep_as`, unless that is
// empty.
std::vector<Vec2> WriteCoordinates(std::span<const Vec2> coordinates, const SceneSurface& surface,
                                   std::string_view keep_as, Scene& scene);

}  // namespace vix
