#include "worker/formats/assimp/assimp_import.h"

#include <assimp/BaseImporter.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <span>

#include <assimp/Importer.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/assimp/endings.h"
#include "worker/formats/assimp/job_file_system.h"
#include "worker/formats/faults.h"

namespace vix {
namespace {

// What Vix reads itself must never fall through to readers that lose data or crash on it.
void RemoveOwnFormats(Assimp::Importer& importer) {
  for (const char* extension : {"obj", "ply", "stl", "gltf", "glb", "3mf"}) {
    while (Assimp::BaseImporter* const found = importer.GetImporter(extension)) {
      const std::unique_ptr<Assimp::BaseImporter> removed(found);
      importer.UnregisterLoader(found);
    }
  }
}

void Configure(Assimp::Importer& importer) {
  RemoveOwnFormats(importer);
  // Vix takes an FBX's transforms and clips from the file itself.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
}

absl::Status Explain(const std::string& error, std::string_view bytes) {
  constexpr size_t kLongestCause = 300;
  if (error.starts_with("No suitable reader") || error.starts_with("BLEND: BLENDER magic")) {
    if (bytes.starts_with("\x1F\x8B")) return absl::UnimplementedError("is compressed with gzip. Unpack it first.");
    return absl::UnimplementedError("is in no format that Vix knows. Export it as glTF, OBJ, PLY, STL or FBX.");
  }
  if (error.starts_with("UNREAL: Unexpected naming"))
    return Refusal("is a part of an Unreal mesh. Import its .uc file.");
  const std::string stem(kModelStem);
  std::string cause = absl::StrReplaceAll(error.substr(0, kLongestCause),
                                          {{"\n", " "}, {"\r", ""}, {stem + ":", "line "}, {" in file " + stem, ""}});
  cause.erase(cause.find_last_not_of(" .!") + 1);
  if (cause == "std::bad_alloc") return absl::ResourceExhaustedError("claims more than there is memory for.");
  const std::string words = absl::AsciiStrToLower(cause);
  for (const char* sign :
       {"end of file", "end of stream", "unexpected eof", "too small", "chunk is too large", "behind the file",
        "unexpected eol", "data: eof", "invalid size of file block", "cannot parse string \"\""}) {
    if (absl::StrContains(words, sign))
      return Refusal("is truncated, or of a kind that assimp misreads: " + cause + ".");
  }
  return Refusal("could not be read: " + cause + ".");
}

// LightWave and others project their textures.
bool HasProjectedTextures(const aiScene& scene) {
  if (scene.mFlags & AI_SCENE_FLAGS_NON_VERBOSE_FORMAT) return false;
  return std::ranges::any_of(std::span(scene.mMaterials, scene.mNumMaterials), [](const aiMaterial* material) {
    int mapping = aiTextureMapping_UV;
    if (material != nullptr) material->Get(AI_MATKEY_MAPPING_DIFFUSE(0), mapping);
    return mapping != aiTextureMapping_UV;
  });
}

// assimp picks a reader by the name's extension, or by content if it knows none for that.
absl::StatusOr<AssimpImport> Import(const ModelFiles& files, std::string_view bytes, const std::string& extension,
                                    std::set<std::string>& asked) {
  const std::string name = std::string(kModelStem) + (extension.empty() ? "" : "." + extension);
  Assimp::Importer importer;
  Configure(importer);
  importer.SetIOHandler(new JobFileSystem(files, name, bytes, asked));  // The importer owns it.
  const aiScene* scene = importer.ReadFile(name, 0);
  if (scene != nullptr && HasProjectedTextures(*scene)) scene = importer.ApplyPostProcessing(aiProcess_GenUVCoords);
  if (scene == nullptr) return Explain(importer.GetErrorString(), bytes);
  if (scene->mRootNode == nullptr) return NoFaces(0);
  aiString format;
  if (scene->mMetaData != nullptr) scene->mMetaData->Get(AI_METADATA_SOURCE_FORMAT, format);
  return AssimpImport{std::shared_ptr<aiScene>(importer.GetOrphanedScene()), format.C_Str()};
}

// For the readers that look at the name, or that know no signature of their own.
std::string ExtensionByContent(std::string_view bytes) {
  if (bytes.starts_with("MD5Version")) return bytes.find("numMeshes") == std::string_view::npos ? "md5anim" : "md5mesh";
  if (bytes.starts_with("IDP3")) return "md3";
  if (bytes.starts_with("version 1")) return "smd";
  if (bytes.starts_with("LWSC")) return "lws";
  return bytes.substr(0, 64).find("[MeshSerializer") == std::string_view::npos ? "" : "mesh";
}

}  // namespace

absl::StatusOr<AssimpImport> ImportWithAssimp(const ModelFiles& files, std::string_view bytes, std::string extension,
                                              std::set<std::string>& asked) {
  VIX_RETURN_IF_ERROR(CheckEnding(bytes));
  if (extension.empty()) extension = ExtensionByContent(bytes);
  absl::StatusOr<AssimpImport> by_content = Import(files, bytes, extension, asked);
  if (by_content.ok() || !extension.empty() || files.extension.empty()) return by_content;
  absl::StatusOr<AssimpImport> by_name = Import(files, bytes, files.extension, asked);
  return by_name.ok() || absl::IsUnimplemented(by_content.status()) ? by_name : by_content;
}

}  // namespace vix
