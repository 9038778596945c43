#include "worker/formats/write_model.h"

#include "kernel/base/status_macros.h"
#include "worker/formats/gltf/gltf_writer.h"
#include "worker/formats/obj/obj_writer.h"

namespace vix {
namespace {

bool HasPolygons(const Scene& scene) {
  for (const int node : Instances(scene)) {
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
      if (!primitive.faces.AllTriangles()) return true;
    }
  }
  return false;
}

}  // namespace

absl::StatusOr<WrittenModel> WriteModel(const Scene& scene, std::string_view format, const WriteOptions& options) {
  if (format == "obj") return WrittenModel{.bytes = WriteObj(scene)};
  const std::string extension = "." + std::string(format);
  if (format != "glb" && format != "gltf") {
    return absl::UnimplementedError("Vix does not write " + extension + ". Ask for .obj, .glb or .gltf.");
  }
  WrittenModel written;
  VIX_ASSIGN_OR_RETURN(written.bytes,
                       WriteGltf(scene, format == "glb" ? GltfContainer::kBinary : GltfContainer::kText, options));
  if (HasPolygons(scene)) {
    written.notes.push_back("The " + extension + " format has no quads, so each was written as two triangles. " +
                            "An .obj output would keep them.");
  }
  return written;
}

}  // namespace vix
