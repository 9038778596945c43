#include "kernel/preview/stage.h"

#include <algorithm>
#include <string>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/mesh/weld.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/placement.h"

namespace vix {
namespace {

using Floats = std::array<float, 3>;

Floats FloatsOf(const Vec3& v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

// An attribute of a primitive, whether it is held for each corner or for each vertex.
class CornerValues {
 public:
  CornerValues(const Primitive& primitive, const VertexSet& set, std::string_view name)
      : own_(FindAttribute(primitive.corner_attributes, name)),
        shared_(FindAttribute(set.attributes, name)),
        vertices_(primitive.faces.Corners()) {}

  // Leaves alone what the attribute does not have.
  void Read(int corner, std::span<float> into) const {
    const Attribute* const attribute = own_ != nullptr ? own_ : shared_;
    if (attribute == nullptr) return;
    const size_t first = static_cast<size_t>(own_ != nullptr ? corner : vertices_[corner]) * attribute->width;
    for (size_t i = 0; i < std::min<size_t>(into.size(), attribute->width); ++i) into[i] = attribute->values[first + i];
  }

 private:
  const Attribute *own_, *shared_;
  std::span<const int> vertices_;
};

int CoordinatesOf(const Material& material) {
  for (const TextureUse* use :
       {&material.base_colour_map, &material.normal_map, &material.metallic_roughness_map, &material.emission_map}) {
    if (use->texture != kNone) return use->coordinates;
  }
  return 0;
}

StageSurface SurfaceOf(const Scene& scene, const Material& material, std::span<const MipMap> images) {
  const auto map_of = [&](const TextureUse& use, TransferCurve curve) {
    StageMap map;
    if (use.texture == kNone || use.coordinates != CoordinatesOf(material)) return map;
    const Texture& texture = scene.textures[use.texture];
    if (texture.image == kNone || texture.image >= images.size()) return map;
    const Sampler sampler = texture.sampler == kNone ? Sampler() : scene.samplers[texture.sampler];
    for (const Raster& level : images[texture.image].levels()) map.emplace_back(level, curve, sampler, use.transform);
    return map;
  };
  StageSurface surface{.roughness = static_cast<float>(material.roughness),
                       .normal_strength = static_cast<float>(material.normal_map.strength),
                       .alpha_cutoff = static_cast<float>(material.alpha_cutoff),
                       .alpha_mode = material.alpha_mode,
                       .double_sided = material.double_sided,
                       .colour_map = map_of(material.base_colour_map, TransferCurve::kSrgb),
                       .metallic_roughness_map = map_of(material.metallic_roughness_map, TransferCurve::kLinear),
                       .normal_map = map_of(material.normal_map, TransferCurve::kLinear),
                       .emission_map = map_of(material.emission_map, TransferCurve::kSrgb)};
  std::ranges::copy(material.base_colour, surface.colour.begin());
  // Without their maps, these factors would turn the whole surface to metal, or light it up.
  if (material.metallic_roughness_map.texture == kNone || !surface.metallic_roughness_map.empty()) {
    surface.metallic = static_cast<float>(material.metallic.value_or(surface.metallic_roughness_map.empty() ? 0 : 1));
  }
  if (material.emission_map.texture == kNone || !surface.emission_map.empty()) {
    std::ranges::copy(material.emission, surface.emission.begin());
  }
  return surface;
}

// For each vertex of the node's mesh, the map that takes its normals to world space.
std::vector<Transform> NormalTransforms(const Scene& scene, std::span<const Transform> world, int node) {
  const Node& instance = scene.nodes[node];
  std::vector<Transform> joints, transforms;
  for (int i = 0; instance.skin != kNone && i < scene.skins[instance.skin].joints.size(); ++i) {
    const Skin& skin = scene.skins[instance.skin];
    joints.push_back(world[skin.joints[i]] * skin.inverse_bind[i]);
  }
  for (const VertexSet& set : scene.meshes[instance.mesh].vertex_sets) {
    const size_t width = joints.empty() ? 0 : set.influences.width;
    for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
      Transform blend{{}, {}, {}, {}};
      for (size_t i = vertex * width; i < (vertex + 1) * width; ++i) {
        if (set.influences.weights[i] > 0)
          AddScaled(blend, set.influences.weights[i], joints[set.influences.joints[i]]);
      }
      if (SquaredNorm(blend) == 0) blend = world[node];
      AddScaled(transforms.emplace_back(Transform{{}, {}, {}, {}}), blend.Mirrors() ? -1 : 1, Cofactors(blend));
    }
  }
  return transforms;
}

void AddInstance(const Scene& scene, std::span<const Transform> world, int node, std::span<const MipMap> images,
                 Stage& stage) {
  const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
  const Placement placement = Place(scene, world, node);
  const std::vector<Transform> turns = NormalTransforms(scene, world, node);
  const int base = static_cast<int>(stage.mesh.positions.size());
  stage.mesh.positions.insert(stage.mesh.positions.end(), placement.positions.begin(), placement.positions.end());
  const Material plain{.base_colour = {0.6, 0.6, 0.6, 1}, .roughness = 0.6};
  for (int index = 0; index < mesh.primitives.size(); ++index) {
    const Primitive& primitive = mesh.primitives[index];
    if (primitive.faces.Count() == 0) continue;
    const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
    const Material& material = primitive.material == kNone ? plain : scene.materials[primitive.material];
    const CornerValues normals(primitive, set, kNormals), colours(primitive, set, kColours),
        uvs(primitive, set, "TEXCOORD_" + std::to_string(CoordinatesOf(material)));
    for (std::array<int, 3> face : Triangulate(primitive.faces, set.positions)) {
      if (placement.mirrored) std::swap(face[1], face[2]);
      std::array<StageCorner, 3>& corners = stage.corners.emplace_back();
      for (int i = 0; i < 3; ++i) {
        const int vertex = placement.first_vertex[primitive.vertex_set] + primitive.faces.Corners()[face[i]];
        Floats& normal = corners[i].normal;
        normals.Read(face[i], normal);
        normal = FloatsOf(Normalized(turns[vertex].Direction({normal[0], normal[1], normal[2]})));
        uvs.Read(face[i], corners[i].uv);
        colours.Read(face[i], corners[i].colour);
        face[i] = base + vertex;
      }
      stage.mesh.faces.push_back(face);
    }
    stage.mesh.regions.resize(stage.mesh.faces.size(), static_cast<int>(stage.surfaces.size()));
    stage.surfaces.push_back(SurfaceOf(scene, material, images));
    stage.surfaces.back().node = node;
    stage.surfaces.back().primitive = index;
  }
}

void FillNormals(Stage& stage, StageNormals source) {
  constexpr double kCrease = 0.75;  // The cosine of a face's angle to the mean normal; a cube's corner has 0.58.
  const auto is_wanted = [&](const StageCorner& corner) {
    return source != StageNormals::kOwn || corner.normal == Floats{};
  };
  if (std::ranges::none_of(stage.corners, [&](const auto& face) { return std::ranges::any_of(face, is_wanted); })) {
    return;
  }
  const TriangleMesh& mesh = stage.mesh;
  std::vector<int> first;
  std::vector<Vec3> sums(mesh.positions.size());
  if (source != StageNormals::kFlat) {
    first = FirstCoincident(mesh.positions, 1e-7 * mesh.Bounds().Diagonal());
    for (int face = 0; face < mesh.faces.size(); ++face) {
      for (const int vertex : mesh.faces[face]) sums[first[vertex]] += mesh.AreaVector(face);
    }
  }
  ParallelFor(mesh.faces.size(), [&](int face) {
    const Vec3 flat = Normalized(mesh.AreaVector(face));
    for (int i = 0; i < 3; ++i) {
      if (!is_wanted(stage.corners[face][i])) continue;
      const Vec3 smooth = first.empty() ? flat : Normalized(sums[first[mesh.faces[face][i]]]);
      stage.corners[face][i].normal = FloatsOf(Dot(smooth, flat) > kCrease ? smooth : flat);
    }
  });
}

}  // namespace

Stage StageOf(const Scene& scene, std::span<const MipMap> images, StageNormals normals) {
  const std::vector<Transform> world = WorldTransforms(scene);
  const std::vector<int> instances = Instances(scene);
  size_t faces = 0;
  for (const int node : instances) {
    for (const Primitive& part : scene.meshes[scene.nodes[node].mesh].primitives) faces += part.faces.TriangleCount();
  }
  Stage stage;
  stage.corners.reserve(faces);
  for (const int node : instances) AddInstance(scene, world, node, images, stage);
  FillNormals(stage, normals);
  return stage;
}

}  // namespace vix
