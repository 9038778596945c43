#include "worker/formats/read_model.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/assimp/assimp_reader.h"
#include "worker/formats/faults.h"
#include "worker/formats/gltf/gltf_reader.h"
#include "worker/formats/identify.h"
#include "worker/formats/obj/obj_reader.h"
#include "worker/formats/ply/ply_reader.h"
#include "worker/formats/stl/stl_reader.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

absl::StatusOr<LoadedModel> Parse(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(const InputFormat format, Identify(files.bytes));
  switch (format) {
    case InputFormat::kGltf:
      return ReadGltf(files);
    case InputFormat::kObj:
      return ReadObj(files);
    case InputFormat::kPly:
      return ReadPly(files.bytes);
    case InputFormat::kBinaryStl:
      return ReadBinaryStl(files.bytes);
    case InputFormat::kTextStl:
      return ReadTextStl(files.bytes);
    case InputFormat::kOther:
      break;
  }
  return ReadWithAssimp(files);
}

absl::Status CheckTransforms(const Scene& scene) {
  const auto finite = [](const Transform& t) {
    return InRange(t.x) && InRange(t.y) && InRange(t.z) && InRange(t.origin);
  };
  const std::vector<Transform> world = WorldTransforms(scene);
  for (int node = 0; node < world.size(); ++node) {
    if (!finite(world[node])) return FaultAt(absl::StrCat("node ", node), "its transform is not finite");
  }
  for (int skin = 0; skin < scene.skins.size(); ++skin) {
    if (!std::ranges::all_of(scene.skins[skin].inverse_bind, finite)) {
      return FaultAt(absl::StrCat("skin ", skin), "an inverse bind matrix is not finite");
    }
  }
  return absl::OkStatus();
}

// Instances count each time: a small file can show one mesh a million times.
absl::Status CheckWhatIsShown(const Scene& scene) {
  int64_t triangles = 0, vertices = 0;
  for (const int node : Instances(scene)) {
    const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
    for (const Primitive& primitive : mesh.primitives) triangles += primitive.faces.TriangleCount();
    for (const VertexSet& set : mesh.vertex_sets) vertices += std::ssize(set.positions);
  }
  return triangles == 0 ? NoFaces(0) : CheckSize(vertices, triangles);
}

// Old formats state no encoding, and names go on into JSON and protobuf, which hold only UTF-8.
void MendNames(LoadedModel& model) {
  for (Node& node : model.scene.nodes) node.name = ValidUtf8(node.name);
  for (Mesh& mesh : model.scene.meshes) mesh.name = ValidUtf8(mesh.name);
  for (Material& material : model.scene.materials) material.name = ValidUtf8(material.name);
  for (std::string& warning : model.warnings) warning = ValidUtf8(warning);
}

absl::StatusOr<LoadedModel> ParseAndCheck(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(LoadedModel model, Parse(files));
  VIX_RETURN_IF_ERROR(CheckTransforms(model.scene));
  VIX_RETURN_IF_ERROR(CheckWhatIsShown(model.scene));
  MendNames(model);
  return model;
}

}  // namespace

absl::StatusOr<LoadedModel> ReadModel(const ModelFiles& files) {
  absl::StatusOr<LoadedModel> model = ParseAndCheck(files);
  if (model.ok()) return model;
  return absl::Status(model.status().code(), ValidUtf8(absl::StrCat(files.name, " ", model.status().message())));
}

}  // namespace vix
