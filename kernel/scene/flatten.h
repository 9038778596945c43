// From a scene to one labelled mesh that the kernel's stages work on, and back.
#pragma once

#include <string>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/scene/scene.h"

namespace vix {

// What the regions of a flattened scene stand for.
struct Legend {
  // One instance of one mesh.
  struct Part {
    std::string node_name;
    std::string mesh_name;
  };

  std::vector<Part> parts;
  std::vector<Material> materials;  // Without their maps and annexes.
  std::vector<int> part_of_region;
  std::vector<int> material_of_region;  // kNone where there is none.
};

struct FlatScene {
  TriangleMesh soup;  // In world space, at rest. A region is one material of one part.
  Legend legend;
};

FlatScene Flatten(const Scene& scene);

// The vertex sets whose positions, one set after another, are those of the flattened scene's soup.
std::vector<const VertexSet*> FlattenedSets(const Scene& scene);

// A scene with one root for each part that has faces, named and coloured as the legend says. The positions are kept
// bit for bit, and the faces of a part share them across its materials.
template <int N>
Scene Unflatten(const FaceMesh<N>& mesh, const Legend& legend);

}  // namespace vix
