#include "worker/formats/gltf/gltf_reader.h"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/gltf/glb.h"
#include "worker/formats/gltf/gltf_buffers.h"
#include "worker/formats/gltf/gltf_meshes.h"
#include "worker/formats/gltf/gltf_nodes.h"
#include "worker/formats/json_field.h"

namespace vix {
namespace {

absl::Status CheckRequirements(const JsonField& root) {
  // Those that the reader implements, then the families that leave geometry as it is.
  constexpr std::array kHandled = {"KHR_mesh_quantization",
                                   "KHR_draco_mesh_compression",
                                   "EXT_meshopt_compression",
                                   "EXT_mesh_gpu_instancing",
                                   "KHR_materials_",
                                   "KHR_texture_",
                                   "EXT_texture_",
                                   "KHR_lights_",
                                   "VRM"};
  const std::string version(root["asset"]["version"].Text());
  if (version.empty()) return Refusal("is JSON, but not glTF: it has no asset.version.");
  if (!version.starts_with('2')) return absl::UnimplementedError("is glTF " + version + ". Export it as glTF 2.0.");
  for (const JsonField& extension : root["extensionsRequired"].Items()) {
    const std::string name(extension.Text());
    if (std::ranges::none_of(kHandled, [&](const char* start) { return name.starts_with(start); })) {
      return absl::UnimplementedError("needs the glTF extension " + name +
                                      ", which Vix lacks. Export it without that.");
    }
  }
  return absl::OkStatus();
}

Material ReadMaterial(const JsonField& source) {
  Material material{.name = std::string(source["name"].Text()),
                    .base_colour = source["pbrMetallicRoughness"]["baseColorFactor"].Numbers<4>({1, 1, 1, 1}),
                    .double_sided = source["doubleSided"].Flag()};
  for (double& channel : material.base_colour) channel = std::clamp(channel, 0.0, 1.0);
  return material;
}

absl::StatusOr<LoadedModel> ReadDocument(const JsonField& root, const GltfChunks& chunks, const ModelFiles& files) {
  VIX_RETURN_IF_ERROR(CheckRequirements(root));
  GltfBuffers buffers(root, chunks.binary, files);
  GltfMeshes meshes = ReadGltfMeshes(root, buffers);
  if (meshes.triangles == 0) return NoFaces(meshes.points);

  LoadedModel model{.scene = {.meshes = std::move(meshes.meshes)}};
  for (const JsonField& material : root["materials"].Items()) model.scene.materials.push_back(ReadMaterial(material));
  ReadGltfNodes(root, buffers, model.scene);
  if (meshes.has_lines || meshes.points > 0) model.warnings.emplace_back(kLinesLeftOut);
  return model;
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
    for (const JsonField& buffer : JsonField(*document)["buffers"].Items()) {
      if (std::optional<std::string> name = BufferFile(buffer)) names.push_back(*std::move(name));
    }
    return names;
  } catch (const JsonFault&) {
    return {};
  }
}

}  // namespace vix
