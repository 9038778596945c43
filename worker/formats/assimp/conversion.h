// A scene on its way from assimp's form to Vix's, and the stages that take it there, in their order.
#pragma once

#include <assimp/scene.h>

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/scene/reframe.h"
#include "kernel/scene/scene.h"
#include "worker/formats/faults.h"
#include "worker/formats/model_files.h"
#include "worker/formats/wording.h"

namespace vix {

// What a file says of a node's mesh, where assimp drops or confuses it. What is empty is taken from assimp.
struct MeshFacts {
  Transform geometric;                 // Moves the vertices, and not the node's children.
  std::vector<int> joints;             // The node of each bone, since names may repeat.
  std::vector<std::string> materials;  // The name of each piece's, since instances may differ.
  std::vector<std::string> morph_names;
  std::vector<double> morph_weights;
};

struct Conversion {
  const aiScene& source;
  std::string format;  // The name of assimp's reader.
  Scene scene;
  std::vector<std::string> warnings;

  // For each node that came from assimp. The first is its root, and each comes after its parent.
  std::vector<const aiNode*> origins;
  std::vector<MeshFacts> facts;
  std::map<std::string, int, std::less<>> node_of_name;  // The first of each name.
  std::vector<int> parents;                              // For every node.

  std::vector<int> material_of_source;                // kNone for the one that assimp makes up.
  std::map<std::string, Sampler> sampler_of_texture;  // By the file's name, where assimp leaves wrap modes out.
  bool from_blender = false;                          // Whose FBX holds metalness and roughness in Phong's slots.
  Similarity change;                                  // To metres with Y up.
  double metres_per_unit = 1;                         // Of the file's world, once the frame is baked.

  bool From(std::string_view reader) const { return format.find(reader) != std::string::npos; }
  int NodeNamed(const aiString& name) const;  // kNone if there is none.
  // A new node in its parent's place, named after it.
  int AddChild(int parent, const std::string& suffix);
  void Warn(const std::string& what, const std::set<std::string>& names) { WarnOf(what, names, warnings); }
};

inline Vec3 FromAssimp(const aiVector3D& v) { return {v.x, v.y, v.z}; }
inline Transform FromAssimp(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

inline bool IsFinite(const Transform& t) { return InRange(t.x) && InRange(t.y) && InRange(t.z) && InRange(t.origin); }

// A node of this name is Vix's own, put into a file to make assimp read more of it. It is not converted.
inline constexpr std::string_view kHiddenNode = "vix-hidden";

absl::Status ConvertNodes(Conversion& conversion);
void ConvertMaterials(Conversion& conversion, const ModelFiles& files);
absl::Status ConvertMeshes(Conversion& conversion);
void ConvertClips(Conversion& conversion);
// Bakes in `change`, and the turn and scale that assimp leaves on its root.
void BakeFrame(Conversion& conversion);
void ConvertCamerasAndLights(Conversion& conversion);
// Gives each node parts, and drops assimp's root if nothing needs it. The lists for
// each node no longer hold after it.
void FinishTree(Conversion& conversion);

// Every image file that the scene's materials name and that it does not hold.
std::vector<std::string> ExternalTextures(const aiScene& scene);

}  // namespace vix
