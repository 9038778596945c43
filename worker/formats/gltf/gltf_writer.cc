#include "worker/formats/gltf/gltf_writer.h"

#include "absl/strings/escaping.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/gltf/glb.h"
#include "worker/formats/gltf/write/clip_writer.h"
#include "worker/formats/gltf/write/material_writer.h"
#include "worker/formats/gltf/write/mesh_writer.h"
#include "worker/formats/gltf/write/node_writer.h"
#include "worker/formats/gltf/write/precision.h"
#include "worker/formats/gltf/write/result_writer.h"
#include "worker/formats/gltf/write/texture_writer.h"

namespace vix {
namespace {

using gltf::Document;
using gltf::Json;

void WriteContents(const Scene& scene, const WriteOptions& options, Document& document) {
  document.root = document.Start(scene.annex);
  document.root["asset"].update({{"version", "2.0"}, {"generator", "Vix"}});
  const std::vector<Vec3> origins = gltf::StorageOrigins(scene, options.mirrored);
  const gltf::Hierarchy hierarchy = gltf::PlanHierarchy(scene, origins, document.notes);
  const std::vector<int> coordinate_sets = WriteMaterials(scene, document);
  const std::vector<int> mesh_numbers =
      WriteMeshes(scene, {origins, hierarchy.spare_joints, coordinate_sets}, document);
  WriteNodes(scene, hierarchy, mesh_numbers, document);
  WriteClips(scene, hierarchy, document);
  WriteTextures(scene, document);
  if (scene.distance_field && !scene.distance_field->distances.empty()) {
    document.root["extensions"][gltf::kDistanceField] = WriteDistanceField(*scene.distance_field, document);
  }
}

void FindExtensions(const Json& value, std::set<std::string>& names) {
  if (!value.is_structured()) return;
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (value.is_object() && member.key() == "extras") continue;
    if (value.is_object() && member.key() == "extensions" && member->is_object()) {
      for (auto extension = member->begin(); extension != member->end(); ++extension) names.insert(extension.key());
    }
    FindExtensions(*member, names);
  }
}

// The annex holds the source's two lists.
void ListExtensions(Document& document) {
  Json& root = document.root;
  std::set<std::string>&used = document.used, &required = document.required;
  FindExtensions(root, used);
  if (used.contains(gltf::kMeshopt)) required.insert(gltf::kMeshopt);
  if (document.arrays.Compresses() && root.contains("meshes")) required.insert(gltf::kQuantisation);
  for (const Json& name : root.value("extensionsRequired", Json::array())) {
    if (used.contains(name)) required.insert(name.get<std::string>());
  }
  for (const Json& name : root.value("extensionsUsed", Json::array())) {
    // How the source stored its data says nothing of this file.
    const bool storage = name == gltf::kDraco || name == gltf::kMeshopt || name == gltf::kQuantisation;
    if (name.is_string() && !storage) used.insert(name.get<std::string>());
  }
  used.insert(required.begin(), required.end());
  for (const auto& [key, names] : {std::pair{"extensionsUsed", &used}, {"extensionsRequired", &required}}) {
    root.erase(key);
    if (!names->empty()) root[key] = *names;
  }
}

std::string Dump(const Json& root, int indent) { return root.dump(indent, ' ', false, Json::error_handler_t::replace); }

std::string AsText(Json& root, std::span<const std::string_view> buffer) {
  if (!buffer.empty()) {
    std::string bytes;
    for (const std::string_view piece : buffer) bytes += piece;
    root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + absl::Base64Escape(bytes);
  }
  return Dump(root, 2) + "\n";
}

absl::StatusOr<WrittenModel> Write(const Scene& scene, GltfContainer container, const WriteOptions& options) {
  Document document(options.compress);
  WriteContents(scene, options, document);
  const std::vector<std::string_view> buffer = document.arrays.Finish(document.root);
  ListExtensions(document);
  if (container == GltfContainer::kVrm && !document.used.contains("VRM") && !document.used.contains("VRMC_vrm")) {
    document.notes.insert("The model has no VRM data, so the .vrm is a plain GLB, which avatar programs will refuse.");
  }

  WrittenModel written{.notes = {document.notes.begin(), document.notes.end()}};
  if (container == GltfContainer::kText) {
    written.bytes = AsText(document.root, buffer);
  } else {
    VIX_ASSIGN_OR_RETURN(written.bytes, JoinGlb(Dump(document.root, -1), buffer));
  }
  return written;
}

}  // namespace

absl::StatusOr<WrittenModel> WriteGltf(const Scene& scene, GltfContainer container, const WriteOptions& options) {
  try {
    return Write(scene, container, options);
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(std::string("The model's extensions or extras are malformed: ") + error.what());
  }
}

}  // namespace vix
