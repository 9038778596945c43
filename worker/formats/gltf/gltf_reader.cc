#include "worker/formats/gltf/gltf_reader.h"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/gltf/glb.h"
#include "worker/formats/gltf/gltf_clips.h"
#include "worker/formats/gltf/gltf_materials.h"
#include "worker/formats/gltf/gltf_meshes.h"
#include "worker/formats/gltf/gltf_nodes.h"
#include "worker/formats/gltf/gltf_results.h"

namespace vix {
namespace {

// Those that the reader implements, then the families that leave geometry as it is, and so can be carried unread.
bool IsUnderstood(std::string_view extension) {
  constexpr std::array kImplemented = {gltf::kQuantisation,     gltf::kDraco, gltf::kMeshopt,  gltf::kInstancing,
                                       gltf::kAnimationPointer, gltf::kLod,   gltf::kMeshlets, gltf::kLodErrors,
                                       gltf::kDistanceField};
  constexpr std::array kFamilies = {"KHR_materials_",
                                    "EXT_materials_",
                                    "ADOBE_materials_",
                                    "KHR_technique",
                                    "KHR_texture_",
                                    "EXT_texture_",
                                    "MSFT_texture_",
                                    "MSFT_packing_",
                                    "KHR_lights_",
                                    "EXT_lights_",
                                    "KHR_node_",
                                    "KHR_xmp",
                                    "VRM"};
  return std::ranges::count(kImplemented, extension) > 0 ||
         std::ranges::any_of(kFamilies, [&](const char* start) { return extension.starts_with(start); });
}

absl::Status CheckRequirements(const JsonField& root) {
  const std::string version(root["asset"]["version"].Text());
  if (version.empty()) return Refusal("is JSON, but not glTF: it has no asset.version.");
  if (!version.starts_with('2')) return absl::UnimplementedError("is glTF " + version + ". Export it as glTF 2.0.");
  for (const JsonField& extension : root["extensionsRequired"].Items()) {
    if (const std::string name(extension.Text()); !IsUnderstood(name)) {
      return absl::UnimplementedError("needs the glTF extension " + name +
                                      ", which Vix lacks. Export it without that.");
    }
  }
  return absl::OkStatus();
}

// Accessors, views and buffers are made anew by the writer, so what no one read from them is lost.
void WarnOfUnreadData(GltfSource& source) {
  const JsonField& root = source.root;
  for (const char* list : {"accessors", "bufferViews", "buffers"}) {
    for (int i = 0; i < root[list].Size(); ++i) {
      const JsonField entry = root[list][i];
      if (entry.IsObject() && entry["extras"] && !entry["extras"].Value()->empty()) {
        source.warnings.insert(std::string("The extras of ") + list + " are left out: the data is laid out anew.");
      }
    }
  }
  const bool unread = source.accessors_read.size() < root["accessors"].Size() ||
                      source.buffers.ViewsRead() < root["bufferViews"].Size();
  for (const JsonField& extension : root["extensionsUsed"].Items()) {
    if (const std::string name(extension.Text()); unread && !IsUnderstood(name)) {
      source.warnings.insert("Some data that nothing is seen to use is left out. If the extension " + name +
                             " names it, that will not work.");
    }
  }
}

absl::StatusOr<LoadedModel> ReadDocument(const JsonField& root, const GltfChunks& chunks, const ModelFiles& files) {
  VIX_RETURN_IF_ERROR(CheckRequirements(root));
  GltfSource source{.root = root, .buffers = {root, chunks.binary, files}};
  Scene scene{.meshes = ReadGltfMeshes(source)};
  ReadGltfMaterials(files, source, scene);
  ReadGltfNodes(source, scene);
  ReadGltfClips(source, scene);
  ExpandGpuInstances(source, scene);
  scene.distance_field = ReadDistanceField(root["extensions"][gltf::kDistanceField], source);

  std::vector<std::string_view> read{"asset/version", "asset/generator", "accessors", "animations", "buffers",
                                     "bufferViews",   "images",          "materials", "meshes",     "nodes",
                                     "samplers",      "skins",           "textures"};
  if (root["scenes"].Size() == 0) read.emplace_back("scene");
  if (scene.distance_field) read.emplace_back("extensions/VIX_distance_field");
  scene.annex = source.Rest(root, read);
  WarnOfUnreadData(source);
  return LoadedModel{std::move(scene), {source.warnings.begin(), source.warnings.end()}};
}

}  // namespace

absl::StatusOr<LoadedModel> ReadGltf(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(const GltfChunks chunks, SplitGlb(files.bytes));
  VIX_ASSIGN_OR_RETURN(const nlohmann::json document, ParseJson(chunks.json));
  try {
    return ReadDocument(JsonField(document), chunks, files);
  } catch (const JsonFault& fault) {
    return fault.status;
  }
}

std::vector<std::string> ScanGltf(std::string_view bytes) {
  const absl::StatusOr<nlohmann::json> document = ParseJson(SplitGlb(bytes).value_or(GltfChunks()).json);
  if (!document.ok()) return {};
  try {
    std::vector<std::string> names;
    for (const char* list : {"buffers", "images"}) {
      for (const JsonField& entry : JsonField(*document)[list].Items()) {
        if (std::optional<std::string> name = ReferencedFile(entry)) names.push_back(*std::move(name));
      }
    }
    return names;
  } catch (const JsonFault&) {
    return {};
  }
}

}  // namespace vix
