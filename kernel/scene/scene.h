// A model as plain values, whatever file it came from. The conventions are glTF's: linear colours, and texture
// coordinates with v = 0 at the top of the image. Readers check every index, so no one after them has to.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/annex.h"
#include "kernel/scene/clip.h"
#include "kernel/scene/distance_grid.h"
#include "kernel/scene/material.h"
#include "kernel/scene/meshlets.h"
#include "kernel/scene/polygons.h"
#include "kernel/scene/transform.h"

namespace vix {

inline constexpr std::string_view kTextureCoordinates = "TEXCOORD_0";
inline constexpr std::string_view kColours = "COLOR_0";
inline constexpr std::string_view kNormals = "NORMAL";
inline constexpr std::string_view kTangents = "TANGENT";
inline constexpr std::string_view kPositions = "POSITION";  // In a morph target.

// How a file held some numbers. A writer that holds them so again loses nothing and grows no larger.
enum class Storage : uint8_t {
  kFloat,
  kUnitByte,         // From 0 to 1.
  kUnitShort,        // From 0 to 1.
  kSignedUnitByte,   // From -1 to 1.
  kSignedUnitShort,  // From -1 to 1.
  kByte,
  kShort,
  kSignedByte,
  kSignedShort,
};

// `width` numbers for each vertex or each corner.
struct Attribute {
  std::string name;  // As in glTF: NORMAL, TANGENT, TEXCOORD_n, COLOR_n, or an underscore and the user's name.
  int width = 1;
  std::vector<float> values;
  Storage storage = Storage::kFloat;  // A hint: it holds only while the values still fit it exactly.
};

// Null if there is none of that name.
const Attribute* FindAttribute(std::span<const Attribute> attributes, std::string_view name);

// The joints that move each vertex, `width` for each. Weights need not add up to 1.
struct Influences {
  int width = 0;
  std::vector<int> joints;  // Into Skin::joints.
  std::vector<float> weights;
};

// What a shape adds to each vertex at full weight: to POSITION, NORMAL and any other. One that is absent adds nothing.
struct MorphTarget {
  std::vector<Attribute> offsets;
};

struct VertexSet {
  std::vector<Vec3> positions;
  std::vector<Attribute> attributes;
  Influences influences;
  std::vector<MorphTarget> targets;  // One for each of Mesh::morph_weights.
  // For each vertex, or empty: its number in a pool that several meshes were dealt from. Where two meshes have the same
  // number at the same place, one surface runs on from one into the other.
  std::vector<int> pool_numbers;
};

// Faces of one material, or loose lines or points, which jobs carry and don't work on.
struct Primitive {
  int vertex_set = 0;  // Into Mesh::vertex_sets. Primitives that share one are joined across their border.
  int material = kNone;
  Polygons faces;
  std::vector<Attribute> corner_attributes;  // For each corner of the faces.
  std::vector<int> lines;                    // Two vertices for each.
  std::vector<int> points;
  Annex annex;
};

struct Mesh {
  std::string name;
  std::vector<VertexSet> vertex_sets;
  std::vector<Primitive> primitives;
  std::vector<double> morph_weights;     // For each morph target, its weight at rest.
  std::vector<std::string> morph_names;  // For each morph target, or empty.
  std::optional<Meshlets> meshlets;
  Annex annex;
};

struct Skin {
  std::vector<int> joints;              // Nodes.
  std::vector<Transform> inverse_bind;  // For each joint, from the mesh's space to the joint's.
  std::string name;
  int skeleton = kNone;  // The node above all joints, if the file names one.
  Annex annex;
};

// A simpler stand-in for a node's mesh.
struct LowerLevel {
  int node = kNone;  // In no tree that is shown. It replaces the other node, under that one's parent.
  double error = 0;  // How far it lies from the full mesh at most, in the mesh's units.
};

struct Node {
  std::string name;
  Transform transform;  // To the parent's space.
  std::vector<int> children;
  int mesh = kNone;
  int skin = kNone;
  std::optional<TransformParts> parts;   // Of `transform`, which they must match. A node that a clip moves has them.
  std::vector<double> morph_weights;     // In place of the mesh's, or empty.
  std::vector<LowerLevel> lower_levels;  // The finest first.
  Annex annex;                           // A camera or a light is named here.

  void SetParts(const TransformParts& to) {
    parts = to;
    transform = Transform::FromParts(to.translation, to.rotation, to.scale);
  }
};

struct Scene {
  std::vector<Node> nodes;  // A forest.
  std::vector<int> roots;   // The trees that are shown.
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Skin> skins;
  std::vector<Texture> textures;
  std::vector<Image> images;
  std::vector<Sampler> samplers;
  std::vector<Clip> clips;
  std::optional<DistanceGrid> distance_field;  // Of all that is shown, in world space, at rest.
  Annex annex;

  // Shows the mesh under a new root of the same name.
  void AddRoot(Mesh mesh);
};

// For meshes whose faces all index one unskinned pool: gives each a vertex set of its own, with the vertices that it
// uses in the pool's order. A lone mesh takes the pool as it is.
void DealVertices(VertexSet pool, std::span<Mesh> meshes);

// From each node's space to the world's.
std::vector<Transform> WorldTransforms(const Scene& scene);

// The roots and all nodes below them, in rising order.
std::vector<int> ShownNodes(const Scene& scene);

// The nodes that show a mesh with faces, in rising order.
std::vector<int> Instances(const Scene& scene);

}  // namespace vix
