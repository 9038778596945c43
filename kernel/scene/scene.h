// A model as plain values, whatever file it came from. The conventions are glTF's: linear colours, and texture
// coordinates with v = 0 at the top of the image. Readers check every index, so no one after them has to.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/polygons.h"
#include "kernel/scene/transform.h"

namespace vix {

inline constexpr std::string_view kTextureCoordinates = "TEXCOORD_0";
inline constexpr std::string_view kColours = "COLOR_0";

// `width` numbers for each vertex or each corner.
struct Attribute {
  std::string name;  // As in glTF: TEXCOORD_n, COLOR_n, or an underscore and a name of the user's.
  int width = 1;
  std::vector<float> values;
};

// Null if there is none of that name.
const Attribute* FindAttribute(std::span<const Attribute> attributes, std::string_view name);

// The joints that move each vertex, `width` for each. Weights need not add up to 1.
struct Influences {
  int width = 0;
  std::vector<int> joints;  // Into Skin::joints.
  std::vector<float> weights;
};

struct VertexSet {
  std::vector<Vec3> positions;
  std::vector<Attribute> attributes;
  Influences influences;
  // For each vertex, or empty: its number in a pool that several meshes were dealt from. Where two meshes have the same
  // number at the same place, one surface runs on from one into the other.
  std::vector<int> pool_numbers;
};

// Faces of one material.
struct Primitive {
  int vertex_set = 0;  // Into Mesh::vertex_sets. Primitives that share one are joined across their border.
  int material = kNone;
  Polygons faces;
  std::vector<Attribute> corner_attributes;
};

struct Mesh {
  std::string name;
  std::vector<VertexSet> vertex_sets;
  std::vector<Primitive> primitives;
};

struct Material {
  std::string name;
  std::array<double, 4> base_colour{1, 1, 1, 1};
  bool double_sided = false;
};

struct Skin {
  std::vector<int> joints;              // Nodes.
  std::vector<Transform> inverse_bind;  // For each joint, from the mesh's space to the joint's.
};

struct Node {
  std::string name;
  Transform transform;  // To the parent's space.
  std::vector<int> children;
  int mesh = kNone;
  int skin = kNone;
};

struct Scene {
  std::vector<Node> nodes;  // A forest.
  std::vector<int> roots;   // The trees that are shown.
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Skin> skins;

  // Shows the mesh under a new root of the same name.
  void AddRoot(Mesh mesh);
};

// For meshes whose faces all index one unskinned pool: gives each a vertex set of its own, with the vertices that it
// uses in the pool's order. A lone mesh takes the pool as it is.
void DealVertices(VertexSet pool, std::span<Mesh> meshes);

// From each node's space to the world's.
std::vector<Transform> WorldTransforms(const Scene& scene);

// The nodes that show a mesh with faces, in rising order.
std::vector<int> Instances(const Scene& scene);

}  // namespace vix
