// assimp splits a mesh by material. Here a node's pieces are one mesh again, and nodes that list the same ones share
// it.
#include <algorithm>

#include "kernel/base/status_macros.h"
#include "kernel/scene/vertices.h"
#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/convert_skins.h"
#include "worker/formats/assimp/convert_vertices.h"
#include "worker/formats/assimp/join_vertices.h"
#include "worker/formats/limits.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// assimp's own validation refuses sound files, for two lights of one name or a key after a clip's end.
absl::Status CheckPiece(const aiMesh& piece) {
  const auto fault = [&](const std::string& cause) {
    return FaultAt(piece.mName.length == 0 ? "a mesh" : "mesh " + Quoted(piece.mName.C_Str()), cause);
  };
  for (const aiVector3D& position : std::span(piece.mVertices, piece.mNumVertices)) {
    if (!InRange(FromAssimp(position))) return fault("a coordinate is not a finite number");
  }
  for (const aiFace& face : std::span(piece.mFaces, piece.mNumFaces)) {
    if (face.mIndices == nullptr && face.mNumIndices > 0) return fault("a face has no vertices");
    for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
      if (vertex >= piece.mNumVertices) {
        return fault("a face names vertex " + Grouped(vertex) + ", and it has " + Grouped(piece.mNumVertices));
      }
    }
  }
  return absl::OkStatus();
}

// A primitive is of one kind: faces, lines or points.
void AddPrimitives(const aiMesh& piece, int first_vertex, const Primitive& blank, Mesh& mesh) {
  Primitive faces = blank, lines = blank, points = blank;
  std::vector<int> corners;
  for (const aiFace& face : std::span(piece.mFaces, piece.mNumFaces)) {
    corners.assign(face.mIndices, face.mIndices + face.mNumIndices);
    for (int& corner : corners) corner += first_vertex;
    if (corners.size() >= 3) {
      faces.faces.Add(corners);
    } else {
      std::vector<int>& loose = corners.size() == 2 ? lines.lines : points.points;
      loose.insert(loose.end(), corners.begin(), corners.end());
    }
  }
  if (faces.faces.Count() > 0) mesh.primitives.push_back(std::move(faces));
  if (!lines.lines.empty()) mesh.primitives.push_back(std::move(lines));
  if (!points.points.empty()) mesh.primitives.push_back(std::move(points));
}

// Shapes of one name in several pieces are one morph target.
std::vector<MeshPiece> MatchShapes(std::span<const aiMesh* const> sources, Mesh& mesh) {
  std::map<std::pair<std::string, int>, size_t> target_of;
  std::vector<MeshPiece> pieces;
  for (const aiMesh* source : sources) {
    MeshPiece& piece = pieces.emplace_back(MeshPiece{source});
    std::map<std::string, int> repeats;
    for (const aiAnimMesh* shape : std::span(source->mAnimMeshes, source->mNumAnimMeshes)) {
      const std::string name = shape->mName.C_Str();
      const auto [target, added] = target_of.try_emplace({name, repeats[name]++}, target_of.size());
      if (added) mesh.morph_names.push_back(name);
      piece.shapes.resize(target_of.size());
      if (shape->mNumVertices == source->mNumVertices) piece.shapes[target->second] = shape;
    }
  }
  for (MeshPiece& piece : pieces) piece.shapes.resize(target_of.size());
  mesh.morph_weights.resize(target_of.size());
  return pieces;
}

int CoordinateSetsUsed(const Material& material) {
  int sets = material.annex.json.find("Texture\"") == std::string::npos ? 0 : 1;
  for (const TextureUse* use : {&material.base_colour_map, &material.metallic_roughness_map, &material.normal_map,
                                &material.occlusion_map, &material.emission_map}) {
    if (use->texture != kNone) sets = std::max(sets, use->coordinates + 1);
  }
  return sets;
}

class MeshConverter {
 public:
  explicit MeshConverter(Conversion& conversion)
      : conversion_(conversion), scene_(conversion.scene), skins_(conversion) {
    for (int i = 0; i < scene_.materials.size(); ++i) material_of_name_.emplace(scene_.materials[i].name, i);
  }

  absl::Status Convert() && {
    std::map<Recipe, int> first_user;
    for (int node = 0; node < conversion_.origins.size(); ++node) {
      const Recipe recipe = RecipeOf(node);
      if (recipe.pieces.empty()) continue;
      const auto [user, added] = first_user.emplace(recipe, node);
      if (added) VIX_RETURN_IF_ERROR(AddMesh(recipe, node));
      scene_.nodes[node].mesh = scene_.nodes[user->second].mesh;
      scene_.nodes[node].skin = scene_.nodes[user->second].skin;
    }
    conversion_.Warn("Weights are left out for bones that have no node or no bind pose", skins_.LostBones());
    conversion_.Warn("Instances take their mesh's first materials in place of ones that only they use",
                     lost_materials_);
    return absl::OkStatus();
  }

 private:
  struct Recipe {
    std::vector<unsigned> pieces;
    std::vector<int> materials;
    std::vector<double> geometric;

    friend auto operator<=>(const Recipe&, const Recipe&) = default;
  };

  Recipe RecipeOf(int node) {
    const aiNode& origin = *conversion_.origins[node];
    const MeshFacts& facts = conversion_.facts[node];
    Recipe recipe;
    for (unsigned i = 0; origin.mMeshes != nullptr && i < origin.mNumMeshes; ++i) {
      const unsigned index = origin.mMeshes[i];
      const aiMesh* const piece = index < conversion_.source.mNumMeshes ? conversion_.source.mMeshes[index] : nullptr;
      if (piece == nullptr || !piece->HasPositions() || !piece->HasFaces()) continue;
      recipe.pieces.push_back(index);
      recipe.materials.push_back(
          MaterialOf(*piece, facts.materials.size() == origin.mNumMeshes ? facts.materials[i] : ""));
    }
    for (const Vec3& v : {facts.geometric.x, facts.geometric.y, facts.geometric.z, facts.geometric.origin}) {
      recipe.geometric.insert(recipe.geometric.end(), {v.x, v.y, v.z});
    }
    return recipe;
  }

  int MaterialOf(const aiMesh& piece, const std::string& name) {
    const std::vector<int>& converted = conversion_.material_of_source;
    const int own = piece.mMaterialIndex < converted.size() ? converted[piece.mMaterialIndex] : kNone;
    if (name.empty() || (own != kNone && scene_.materials[own].name == name)) return own;
    const auto named = material_of_name_.find(name);
    if (named != material_of_name_.end()) return named->second;
    lost_materials_.insert(name);
    return own;
  }

  absl::Status AddMesh(const Recipe& recipe, int node) {
    std::vector<const aiMesh*> sources;
    for (const unsigned piece : recipe.pieces) {
      const aiMesh& source = *sources.emplace_back(conversion_.source.mMeshes[piece]);
      VIX_RETURN_IF_ERROR(CheckSize(vertices_ += source.mNumVertices, faces_ += source.mNumFaces));
      VIX_RETURN_IF_ERROR(CheckPiece(source));
    }
    const MeshFacts& facts = conversion_.facts[node];
    Mesh mesh{.name = sources.front()->mName.C_Str()};
    // assimp calls a nameless FBX mesh after the node that it was first met under, at best.
    if (mesh.name.empty() || mesh.name == scene_.nodes[0].name) mesh.name = scene_.nodes[node].name;
    const std::vector<std::vector<MeshPiece>> groups =
        AddSets(MatchShapes(sources, mesh), recipe, facts.geometric, mesh);
    if (mesh.primitives.empty()) return absl::OkStatus();
    if (facts.morph_names.size() == mesh.morph_names.size()) mesh.morph_names = facts.morph_names;
    if (facts.morph_weights.size() == mesh.morph_weights.size()) mesh.morph_weights = facts.morph_weights;
    for (std::string& name : mesh.morph_names) name = ValidUtf8(name);
    if (facts.geometric.Mirrors()) std::ranges::for_each(mesh.primitives, ReverseFaces);
    VIX_RETURN_IF_ERROR(skins_.Bind(node, groups, mesh));
    JoinVertices(mesh);
    scene_.nodes[node].mesh = static_cast<int>(scene_.meshes.size());
    scene_.meshes.push_back(std::move(mesh));
    return absl::OkStatus();
  }

  // Returns the pieces that went into each vertex set.
  std::vector<std::vector<MeshPiece>> AddSets(std::vector<MeshPiece> pieces, const Recipe& recipe,
                                              const Transform& transform, Mesh& mesh) const {
    std::map<VertexLayout, int> set_of_layout;
    std::vector<std::vector<MeshPiece>> groups;
    std::vector<int> sizes;
    for (size_t i = 0; i < pieces.size(); ++i) {
      const aiMesh& source = *pieces[i].source;
      const int material = recipe.materials[i];
      VertexLayout layout = LayoutOf(source);
      if (material != kNone) {
        layout.coordinate_sets = std::max(layout.coordinate_sets, CoordinateSetsUsed(scene_.materials[material]));
      }
      const int set = set_of_layout.try_emplace(layout, groups.size()).first->second;
      groups.resize(set_of_layout.size());
      sizes.resize(groups.size());
      AddPrimitives(source, sizes[set], {.vertex_set = set, .material = material}, mesh);
      sizes[set] += static_cast<int>(source.mNumVertices);
      groups[set].push_back(std::move(pieces[i]));
    }
    mesh.vertex_sets.resize(groups.size());
    for (const auto& [layout, set] : set_of_layout)
      mesh.vertex_sets[set] = ConvertVertices(groups[set], layout, transform);
    return groups;
  }

  Conversion& conversion_;
  Scene& scene_;
  SkinConverter skins_;
  std::map<std::string, int> material_of_name_;
  std::set<std::string> lost_materials_;
  int64_t vertices_ = 0, faces_ = 0;
};

}  // namespace

absl::Status ConvertMeshes(Conversion& conversion) { return MeshConverter(conversion).Convert(); }

}  // namespace vix
