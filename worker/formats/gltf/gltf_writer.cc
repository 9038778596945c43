#include "worker/formats/gltf/gltf_writer.h"

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "kernel/scene/placement.h"
#include "worker/formats/binary.h"
#include "worker/formats/gltf/glb.h"

namespace vix {
namespace {

using Json = nlohmann::json;

constexpr int kUnsignedInt = 5125, kFloat = 5126;
constexpr int kVertexBuffer = 34962, kIndexBuffer = 34963;

Json Triple(const Vec3& v) { return Json::array({v.x, v.y, v.z}); }

Json Named(const std::string& name, Json object) {
  if (!name.empty()) object["name"] = name;
  return object;
}

// glTF holds floats, which would round a small mesh far from the origin to a staircase. Such a mesh is stored about
// its centre, and its node carries it back.
Vec3 StorageOrigin(const Box& box) {
  constexpr double kFar = 16;  // Diagonals. Nearer than this, at most 4 of a float's 24 bits are lost.
  return Length(box.Centre()) > kFar * box.Diagonal() ? box.Centre() : Vec3();
}

Box BoundsOf(std::span<const Placement> placements) {
  Box box;
  for (const Placement& placement : placements) {
    for (const Vec3& position : placement.positions) box.Add(position);
  }
  return box;
}

class Document {
 public:
  void AddMaterial(const Material& material) {
    // glTF's default is bare metal, which is right for almost nothing.
    Json entry = {{"pbrMetallicRoughness", {{"baseColorFactor", material.base_colour}, {"metallicFactor", 0}}}};
    if (material.double_sided) entry["doubleSided"] = true;
    Add("materials", Named(material.name, std::move(entry)));
  }

  void AddInstance(const Node& node, const Mesh& mesh, const Placement& placement, const Vec3& origin) {
    const size_t positions = AddPositions(placement.positions, origin);
    Json primitives;
    for (const Primitive& primitive : mesh.primitives) {
      if (primitive.faces.Count() == 0) continue;
      Json entry = {{"attributes", {{"POSITION", positions}}}, {"indices", AddTriangles(primitive, placement)}};
      if (primitive.material != kNone) entry["material"] = primitive.material;
      primitives.push_back(std::move(entry));
    }
    Json entry = {{"mesh", Add("meshes", Named(mesh.name, {{"primitives", std::move(primitives)}}))}};
    if (origin != Vec3()) entry["translation"] = Triple(origin);
    const size_t index = Add("nodes", Named(node.name, std::move(entry)));
    json_["scenes"][0]["nodes"].push_back(index);
  }

  absl::StatusOr<std::string> Finish(GltfContainer container) && {
    Add("buffers", {{"byteLength", binary_.size()}});
    if (container == GltfContainer::kBinary) return JoinGlb(json_.dump(), binary_);
    json_["buffers"][0]["uri"] = "data:application/octet-stream;base64," + absl::Base64Escape(binary_);
    return json_.dump(2) + "\n";
  }

 private:
  size_t Add(const char* array, Json entry) {
    json_[array].push_back(std::move(entry));
    return json_[array].size() - 1;
  }

  // The accessor's data is what has been stored from `start` on.
  size_t AddAccessor(size_t start, int target, Json accessor) {
    accessor["bufferView"] =
        Add("bufferViews",
            {{"buffer", 0}, {"byteOffset", start}, {"byteLength", binary_.size() - start}, {"target", target}});
    return Add("accessors", std::move(accessor));
  }

  size_t AddPositions(std::span<const Vec3> positions, const Vec3& origin) {
    const size_t start = binary_.size();
    for (const Vec3& position : positions) {
      for (int axis = 0; axis < 3; ++axis) Store(static_cast<float>(position[axis] - origin[axis]), binary_);
    }
    // The bounds must be those of the stored values exactly.
    Box bounds;
    for (size_t at = start; at < binary_.size(); at += 12) {
      bounds.Add({Load<float>(&binary_[at]), Load<float>(&binary_[at + 4]), Load<float>(&binary_[at + 8])});
    }
    return AddAccessor(start, kVertexBuffer,
                       {{"componentType", kFloat},
                        {"type", "VEC3"},
                        {"count", positions.size()},
                        {"min", Triple(bounds.low)},
                        {"max", Triple(bounds.high)}});
  }

  size_t AddTriangles(const Primitive& primitive, const Placement& placement) {
    const size_t start = binary_.size();
    const int first = placement.first_vertex[primitive.vertex_set];
    for (std::array<int, 3> triangle : Triangulate(primitive.faces, std::span(placement.positions).subspan(first))) {
      if (placement.mirrored) std::swap(triangle[1], triangle[2]);
      for (const int corner : triangle) Store<uint32_t>(first + primitive.faces.Corners()[corner], binary_);
    }
    return AddAccessor(
        start, kIndexBuffer,
        {{"componentType", kUnsignedInt}, {"type", "SCALAR"}, {"count", 3 * primitive.faces.TriangleCount()}});
  }

  Json json_ = {{"asset", {{"version", "2.0"}, {"generator", "Vix"}}}, {"scene", 0}};
  std::string binary_;
};

}  // namespace

absl::StatusOr<std::string> WriteGltf(const Scene& scene, GltfContainer container, const WriteOptions& options) {
  Document document;
  for (const Material& material : scene.materials) document.AddMaterial(material);
  const std::vector<Transform> world = WorldTransforms(scene);
  const std::vector<int> instances = Instances(scene);
  std::vector<Placement> placements;
  placements.reserve(instances.size());
  for (const int index : instances) placements.push_back(Place(scene, world, index));

  // Mirror images round alike only about one origin on their plane, and the centre of the whole scene is on it.
  const Box whole = BoundsOf(placements);
  for (size_t i = 0; i < instances.size(); ++i) {
    const Node& node = scene.nodes[instances[i]];
    const Vec3 origin = StorageOrigin(options.mirrored ? whole : BoundsOf({&placements[i], 1}));
    document.AddInstance(node, scene.meshes[node.mesh], placements[i], origin);
  }
  return std::move(document).Finish(container);
}

}  // namespace vix
