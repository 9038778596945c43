#include "worker/jobs/fit/cord_material.h"

#include <algorithm>
#include <string>

#include "kernel/fit/item.h"
#include "kernel/image/sampling.h"
#include "kernel/scene/vertex_frames.h"
#include "worker/formats/image/decode_image.h"

namespace vix::fit {
namespace {

const Primitive& LargestPrimitive(const Mesh& mesh) {
  const TriangleMesh soup = SoupOf(mesh);
  std::vector<double> areas(mesh.primitives.size());
  for (int face = 0; face < soup.faces.size(); ++face) areas[soup.Region(face)] += Length(soup.AreaVector(face));
  return mesh.primitives[std::ranges::max_element(areas) - areas.begin()];
}

// The texture coordinates at each corner of the cord's faces, or none.
std::vector<Vec2> CornersIn(const TextureUse& map, const VertexSet& set, const Primitive& cord) {
  std::vector<Vec2> corners;
  const Attribute* const uv = FindAttribute(set.attributes, "TEXCOORD_" + std::to_string(map.coordinates));
  if (uv == nullptr) return corners;
  for (const size_t vertex : cord.faces.Corners())
    corners.push_back({uv->values[2 * vertex], uv->values[2 * vertex + 1]});
  return corners;
}

// Whether the map is absent, or is the cord's from edge to edge.
bool Tiles(const TextureUse& map, const VertexSet& set, const Primitive& cord) {
  if (map.texture == kNone) return true;
  const std::vector<Vec2> uv = CornersIn(map, set, cord);
  const UvMatrix matrix(map.transform);
  Box bounds;
  double area = 0;
  for (size_t i = 0; i < uv.size(); ++i) {
    bounds.Add({matrix.Point(uv[i]).x, matrix.Point(uv[i]).y, 0});
    if (i % 3 == 0)
      area += std::abs(Cross(matrix.Direction(uv[i + 1] - uv[i]), matrix.Direction(uv[i + 2] - uv[i]))) / 2;
  }
  return map.coordinates == 0 && area > 0.9 &&
         std::min(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y) > 0.9;
}

// Of the map at the middles of the cord's faces. White if there is none to read.
Vec3 MeanOf(const Scene& item, const TextureUse& map, TransferCurve curve, const VertexSet& set,
            const Primitive& cord) {
  if (map.texture == kNone || item.textures[map.texture].image == kNone) return {1, 1, 1};
  const Texture& texture = item.textures[map.texture];
  const absl::StatusOr<Raster> raster = DecodeImage(item.images[texture.image].bytes);
  if (!raster.ok() || raster->pixels.empty()) return {1, 1, 1};
  const TextureLookup lookup(*raster, curve, texture.sampler == kNone ? Sampler() : item.samplers[texture.sampler],
                             map.transform);
  const std::vector<Vec2> uv = CornersIn(map, set, cord);
  Vec3 sum;
  double cover = 0;
  for (size_t i = 0; i < uv.size(); i += 3) {
    const auto [red, green, blue, alpha] = lookup.At((uv[i] + uv[i + 1] + uv[i + 2]) / 3);
    sum += alpha * Vec3{red, green, blue};
    cover += alpha;
  }
  return cover > 0 ? sum / cover : Vec3{1, 1, 1};
}

Vec3 MeanVertexColour(const VertexSet& set) {
  const Attribute* const colours = FindAttribute(set.attributes, kColours);
  if (colours == nullptr) return {1, 1, 1};
  Vec3 sum;
  for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) sum += VectorAt(*colours, vertex);
  return sum / static_cast<double>(set.positions.size());
}

Material PlainLike(const Scene& item, const Material& own, const VertexSet& set, const Primitive& cord) {
  const Vec3 colour = MeanOf(item, own.base_colour_map, TransferCurve::kSrgb, set, cord), paint = MeanVertexColour(set);
  const Vec3 finish = MeanOf(item, own.metallic_roughness_map, TransferCurve::kLinear, set, cord);
  Material plain{.name = "Cord", .roughness = own.roughness * finish.y};
  plain.metallic = own.metallic.value_or(1) * finish.z;
  for (const int i : {0, 1, 2}) plain.base_colour[i] = std::clamp(own.base_colour[i] * colour[i] * paint[i], 0.0, 1.0);
  return plain;
}

}  // namespace

int CordMaterial(const Scene& item, const necklace::Pendant& pendant, std::vector<Material>& more) {
  Material made{.name = "Cord", .base_colour = {0.06, 0.03, 0.015, 1}, .roughness = 0.7};
  if (!pendant.own_cord.primitives.empty()) {
    const Primitive& cord = LargestPrimitive(pendant.own_cord);
    const VertexSet& set = pendant.own_cord.vertex_sets[cord.vertex_set];
    const bool painted = Distance(MeanVertexColour(set), {1, 1, 1}) > 0.01;
    if (cord.material != kNone) {
      const Material& own = item.materials[cord.material];
      const std::array maps{&own.base_colour_map, &own.metallic_roughness_map, &own.normal_map, &own.occlusion_map,
                            &own.emission_map};
      if (!painted && std::ranges::all_of(maps, [&](const TextureUse* map) { return Tiles(*map, set, cord); })) {
        return cord.material;
      }
      made = PlainLike(item, own, set, cord);
    } else if (painted) {
      made = PlainLike(item, {}, set, cord);
    }
  }
  more.push_back(made);
  return static_cast<int>(item.materials.size() + more.size()) - 1;
}

}  // namespace vix::fit
