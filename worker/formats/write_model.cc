#include "worker/formats/write_model.h"

#include "kernel/base/status_macros.h"
#include "worker/formats/gltf/gltf_writer.h"
#include "worker/formats/obj/obj_writer.h"

namespace vix {
namespace {

bool HasPolygons(const Scene& scene) {
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      if (!primitive.faces.AllTriangles()) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> PolygonsNote(const Scene& scene, const WriteOptions& options) {
  if (options.paired || !HasPolygons(scene)) return std::nullopt;
  return "glTF has no quads or other polygons, so they were cut into triangles. An .obj output would keep them.";
}

absl::StatusOr<WrittenModel> WriteModel(const Scene& scene, std::string_view format, const WriteOptions& options) {
  if (format == "obj") {
    absl::StatusOr<WrittenModel> written = WriteObj(scene, options);
    if (written.ok() && options.paired) written->notes.clear();
    return written;
  }
  const std::string extension = "." + std::string(format);
  if (format != "glb" && format != "gltf" && format != "vrm") {
    return absl::UnimplementedError("Vix does not write " + extension + ". Ask for .obj, .glb, .gltf or .vrm.");
  }
  using enum GltfContainer;
  const GltfContainer container = format == "gltf" ? kText : format == "vrm" ? kVrm : kBinary;
  VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteGltf(scene, container, options));
  if (std::optional<std::string> note = PolygonsNote(scene, options)) written.notes.push_back(*std::move(note));
  return written;
}

}  // namespace vix
