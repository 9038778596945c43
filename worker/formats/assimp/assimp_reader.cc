#include "worker/formats/assimp/assimp_reader.h"

#include <assimp/BaseImporter.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <map>
#include <memory>

#include <assimp/Importer.hpp>

#include "kernel/base/status_macros.h"
#include "worker/formats/assimp/job_file_system.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

Transform FromMatrix(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

// For FBX, assimp leaves the unit and the axes in the metadata. It has applied those of other formats.
Transform ToMetresYUp(const aiScene& scene) {
  float centimetres = 0;
  if (scene.mMetaData == nullptr || !scene.mMetaData->Get("UnitScaleFactor", centimetres)) return {};
  std::array<Vec3, 3> images;
  const std::array<std::string, 3> roles = {"CoordAxis", "UpAxis", "FrontAxis"};
  for (int role = 0; role < 3; ++role) {
    int32_t axis = role, sign = 1;
    scene.mMetaData->Get(roles[role], axis);
    scene.mMetaData->Get(roles[role] + "Sign", sign);
    images[std::clamp(axis, 0, 2)][role] = (sign < 0 ? -0.01 : 0.01) * centimetres;
  }
  return {images[0], images[1], images[2]};
}

Material ConvertMaterial(const aiMaterial& source) {
  aiColor4D colour(1, 1, 1, 1);
  int two_sided = 0;
  source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  source.Get(AI_MATKEY_TWOSIDED, two_sided);
  const auto unit = [](double value) { return value > 0 ? std::min(value, 1.0) : 0; };
  return {.name = source.GetName().C_Str(),
          .base_colour = {unit(colour.r), unit(colour.g), unit(colour.b), 1},
          .double_sided = two_sided != 0};
}

absl::StatusOr<VertexSet> ConvertVertices(const aiMesh& source) {
  VertexSet set;
  for (const aiVector3D& p : std::span(source.mVertices, source.mNumVertices)) {
    if (!InRange(set.positions.emplace_back(Vec3{p.x, p.y, p.z}))) {
      return FaultAt("mesh " + Quoted(source.mName.C_Str()), "a coordinate is not a finite number");
    }
  }
  for (unsigned n = 0; source.HasTextureCoords(n); ++n) {
    Attribute& uv = set.attributes.emplace_back(Attribute{.name = "TEXCOORD_" + std::to_string(n), .width = 2});
    for (const aiVector3D& t : std::span(source.mTextureCoords[n], source.mNumVertices)) {
      uv.values.insert(uv.values.end(), {t.x, 1 - t.y});
    }
  }
  for (unsigned n = 0; source.HasVertexColors(n); ++n) {
    Attribute& colours = set.attributes.emplace_back(Attribute{.name = "COLOR_" + std::to_string(n), .width = 4});
    for (const aiColor4D& c : std::span(source.mColors[n], source.mNumVertices)) {
      colours.values.insert(colours.values.end(), {c.r, c.g, c.b, c.a});
    }
  }
  for (Attribute& attribute : set.attributes)
    std::ranges::replace_if(attribute.values, [](float v) { return !InRange(v); }, 0);
  return set;
}

// assimp splits a mesh by material. Here a node's meshes are one again, and nodes that list the same ones share it.
class SceneConverter {
 public:
  explicit SceneConverter(const aiScene& source) : source_(source) {}

  absl::StatusOr<LoadedModel> Convert() && {
    for (const aiMaterial* material : std::span(source_.mMaterials, source_.mNumMaterials)) {
      scene_.materials.push_back(ConvertMaterial(*material));
    }
    const std::vector<const aiNode*> nodes = AddNodes();
    std::map<std::vector<unsigned>, int> first_user;
    for (int node = 0; node < nodes.size(); ++node) {
      const std::span<const unsigned> pieces(nodes[node]->mMeshes, nodes[node]->mNumMeshes);
      if (pieces.empty()) continue;
      const auto [user, added] = first_user.emplace(std::vector(pieces.begin(), pieces.end()), node);
      if (added) VIX_RETURN_IF_ERROR(AddMesh(pieces, scene_.nodes[node]));
      scene_.nodes[node].mesh = scene_.nodes[user->second].mesh;
      scene_.nodes[node].skin = scene_.nodes[user->second].skin;
    }
    if (!has_faces_) return NoFaces(points_);
    LoadedModel model{.scene = std::move(scene_)};
    if (has_lines_or_points_) model.warnings.emplace_back(kLinesLeftOut);
    return model;
  }

 private:
  std::vector<const aiNode*> AddNodes() {
    std::vector<const aiNode*> nodes = {source_.mRootNode};
    for (int i = 0; i < nodes.size(); ++i) {
      const aiNode& source = *nodes[i];
      Node& node = scene_.nodes.emplace_back(
          Node{.name = source.mName.C_Str(), .transform = FromMatrix(source.mTransformation)});
      node_of_name_.emplace(node.name, i);
      for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
        node.children.push_back(static_cast<int>(nodes.size()));
        nodes.push_back(child);
      }
    }
    scene_.roots = {0};
    scene_.nodes[0].transform = ToMetresYUp(source_) * scene_.nodes[0].transform;
    return nodes;
  }

  absl::Status AddMesh(std::span<const unsigned> pieces, Node& node) {
    Mesh mesh{.name = source_.mMeshes[pieces.front()]->mName.C_Str()};
    Skin skin;
    for (const unsigned piece : pieces) {
      const aiMesh& source = *source_.mMeshes[piece];
      VIX_RETURN_IF_ERROR(CheckSize(source.mNumVertices, source.mNumFaces));
      mesh.primitives.push_back({.vertex_set = static_cast<int>(mesh.vertex_sets.size()),
                                 .material = MaterialOf(source),
                                 .faces = ConvertFaces(source)});
      VIX_ASSIGN_OR_RETURN(mesh.vertex_sets.emplace_back(), ConvertVertices(source));
      mesh.vertex_sets.back().influences = AddBones(source, skin);
    }
    node.mesh = static_cast<int>(scene_.meshes.size());
    scene_.meshes.push_back(std::move(mesh));
    if (!skin.joints.empty()) {
      node.skin = static_cast<int>(scene_.skins.size());
      scene_.skins.push_back(std::move(skin));
    }
    return absl::OkStatus();
  }

  // assimp makes one up for a mesh that has none.
  int MaterialOf(const aiMesh& mesh) const {
    const int material = static_cast<int>(mesh.mMaterialIndex);
    const bool real = material < scene_.materials.size() && scene_.materials[material].name != AI_DEFAULT_MATERIAL_NAME;
    return real ? material : kNone;
  }

  Polygons ConvertFaces(const aiMesh& mesh) {
    Polygons faces;
    std::vector<int> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.assign(face.mIndices, face.mIndices + face.mNumIndices);
      if (corners.size() >= 3) faces.Add(corners);
      if (corners.size() == 1) ++points_;
      (corners.size() >= 3 ? has_faces_ : has_lines_or_points_) = true;
    }
    return faces;
  }

  // assimp lists the vertices of each bone; the scene, the joints of each vertex.
  Influences AddBones(const aiMesh& mesh, Skin& skin) const {
    if (!mesh.HasBones()) return {};
    const std::span bones(mesh.mBones, mesh.mNumBones);
    std::vector<int> counts(mesh.mNumVertices);
    for (const aiBone* bone : bones) {
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) ++counts[weight.mVertexId];
    }
    Influences influences{.width = std::ranges::max(counts)};
    influences.joints.resize(counts.size() * influences.width);
    influences.weights.resize(influences.joints.size());
    for (const aiBone* bone : bones) {
      const auto node = node_of_name_.find(bone->mName.C_Str());
      if (node == node_of_name_.end()) continue;
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        const size_t slot = size_t{weight.mVertexId} * influences.width + --counts[weight.mVertexId];
        influences.joints[slot] = static_cast<int>(skin.joints.size());
        influences.weights[slot] = InRange(weight.mWeight) ? weight.mWeight : 0;
      }
      skin.joints.push_back(node->second);
      skin.inverse_bind.push_back(FromMatrix(bone->mOffsetMatrix));
    }
    return influences;
  }

  const aiScene& source_;
  Scene scene_;
  std::map<std::string, int> node_of_name_;
  int64_t points_ = 0;
  bool has_faces_ = false, has_lines_or_points_ = false;
};

// What Vix reads itself must never fall through to readers that lose data or crash on it.
void RemoveOwnFormats(Assimp::Importer& importer) {
  for (const char* extension : {"obj", "ply", "stl", "gltf", "glb"}) {
    while (Assimp::BaseImporter* const found = importer.GetImporter(extension)) {
      const std::unique_ptr<Assimp::BaseImporter> removed(found);
      importer.UnregisterLoader(found);
    }
  }
}

// assimp allocates whatever an OFF header claims.
absl::Status CheckOffCounts(std::string_view bytes) {
  TextCursor cursor(WithoutByteOrderMark(bytes));
  if (!cursor.NextLine() || !cursor.Word().ends_with("OFF")) return absl::OkStatus();
  while ((cursor.Rest().empty() || cursor.Rest().starts_with('#')) && cursor.NextLine()) {
  }
  for (const char* what : {" vertices", " faces"}) {
    const int64_t count = ParseInteger(cursor.Word()).value_or(0);
    if (count > std::ssize(bytes)) return Truncated("its header promises " + Grouped(count) + what);
  }
  return absl::OkStatus();
}

// assimp picks a reader by the name's extension, or by content if it knows none for that.
absl::StatusOr<LoadedModel> Import(const ModelFiles& files, const std::string& name) {
  Assimp::Importer importer;
  RemoveOwnFormats(importer);
  importer.SetIOHandler(new JobFileSystem(files, name));  // The importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);

  // Its validation vouches for every index.
  if (const aiScene* scene = importer.ReadFile(name, aiProcess_ValidateDataStructure)) {
    return scene->mRootNode == nullptr ? NoFaces(0) : SceneConverter(*scene).Convert();
  }
  const std::string error = importer.GetErrorString();
  if (error.starts_with("No suitable reader")) {
    return absl::UnimplementedError("is in no format that Vix knows. Export it as glTF, OBJ, PLY, STL or FBX.");
  }
  constexpr size_t kLongestCause = 300;
  return Refusal("could not be read: " + error.substr(0, kLongestCause));
}

}  // namespace

absl::StatusOr<LoadedModel> ReadWithAssimp(const ModelFiles& files) {
  VIX_RETURN_IF_ERROR(CheckOffCounts(files.bytes));
  absl::StatusOr<LoadedModel> model = Import(files, "model");
  return model.ok() || files.extension.empty() ? std::move(model) : Import(files, "model." + files.extension);
}

}  // namespace vix
