#include "tests/worker/jobs/baked_view.h"

#include "kernel/spatial/closest_point.h"
#include "proto/settings/complete.h"
#include "proto/settings/json.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/write_model.h"
#include "worker/jobs/bake.h"

namespace vix::baked_view {

Mesh Plate(double z, int material, int quads) {
  VertexSet set{.attributes = {{std::string(kTextureCoordinates), 2}}};
  Primitive primitive{.material = material};
  for (int row = 0, side = quads + 1; row <= quads; ++row) {
    for (int column = 0; column <= quads; ++column) {
      const Vec3& p = set.positions.emplace_back(Vec3{1.0 * column / quads, 1.0 * row / quads, z});
      set.attributes[0].values.push_back(static_cast<float>(p.x));
      set.attributes[0].values.push_back(static_cast<float>(1 - p.y));
      const int here = row * side + column;
      if (row < quads && column < quads) primitive.faces.Add(std::array{here, here + 1, here + side + 1, here + side});
    }
  }
  return {.vertex_sets = {set}, .primitives = {primitive}};
}

Scene SceneOf(std::vector<Mesh> meshes, std::vector<Material> materials) {
  Scene scene{.materials = std::move(materials)};
  for (Mesh& mesh : meshes) scene.AddRoot(std::move(mesh));
  return scene;
}

TextureUse AddTexture(Scene& scene, const Raster& raster) {
  scene.textures.push_back({.image = static_cast<int>(scene.images.size())});
  scene.images.push_back({.bytes = EncodePng(raster).value()});
  return {.texture = static_cast<int>(scene.textures.size()) - 1};
}

absl::StatusOr<JobResult> RunJob(const Scene& low, const Scene& high, nlohmann::json settings,
                                 const std::string& format) {
  settings.emplace("resolution", 64);
  v1::BakeSettings parsed;
  EXPECT_THAT(SettingsFromJson(settings, parsed), IsOk());
  parsed.mutable_from()->set_name("high");
  EXPECT_THAT(CompleteSettings(parsed), IsOk());
  const std::string low_file = WriteModel(low, "glb")->bytes, high_file = WriteModel(high, "glb")->bytes;
  Progress progress;
  return RunBake(parsed,
                 {.source = {"low", low_file},
                  .setting_files = {{"high", high_file}},
                  .setting_models = {{"high", {}}},
                  .formats = {format}},
                 progress);
}

Scene Result(const Scene& low, const Scene& high, const nlohmann::json& settings) {
  return MustRead(RunJob(low, high, settings).value().artefacts.at(0).bytes).scene;
}

Raster ImageOf(const Scene& scene, const TextureUse& use) {
  return DecodeImage(scene.images.at(scene.textures.at(use.texture).image).bytes).value();
}

Seen See(const Scene& scene, const Vec3& point, int mesh) {
  const Primitive* primitive = &scene.meshes.at(mesh).primitives.at(0);
  std::span<const int> face;
  std::array<double, 3> areas{};
  double least = kInfinity;
  for (const Primitive& each : scene.meshes[mesh].primitives) {
    const std::vector<Vec3>& positions = scene.meshes[mesh].vertex_sets[each.vertex_set].positions;
    for (int i = 0; i < each.faces.Count(); ++i) {
      const Vec3 a = positions[each.faces[i][0]], b = positions[each.faces[i][1]], c = positions[each.faces[i][2]];
      const Vec3 p = ClosestOnTriangle(point, a, b, c);
      if (Distance(p, point) >= least) continue;
      std::tie(least, primitive, face) = std::tuple(Distance(p, point), &each, each.faces[i]);
      areas = {Length(AreaVector(p, b, c)), Length(AreaVector(a, p, c)), Length(AreaVector(a, b, p))};
    }
  }
  const auto at = [&](std::string_view name, int i) {
    const Attribute& values = *FindAttribute(scene.meshes[mesh].vertex_sets[primitive->vertex_set].attributes, name);
    double sum = 0;
    for (int k = 0; k < 3; ++k) sum += areas[k] * values.values[face[k] * values.width + i];
    return sum / (areas[0] + areas[1] + areas[2]);
  };
  const auto direction = [&](std::string_view name) { return Normalized({at(name, 0), at(name, 1), at(name, 2)}); };
  const auto texel = [&](const TextureUse& use) {
    if (use.texture == kNone) return Rgba{255, 255, 255, 255};
    const Raster image = ImageOf(scene, use);
    const double u = at(kTextureCoordinates, 0), v = at(kTextureCoordinates, 1);
    return image.At(static_cast<int>((u - std::floor(u)) * image.width),
                    static_cast<int>((v - std::floor(v)) * image.height));
  };
  const Material& material = scene.materials.at(primitive->material);
  Seen seen{material,
            texel(material.base_colour_map),
            texel(material.metallic_roughness_map),
            texel(material.emission_map),
            texel(material.occlusion_map),
            direction(kNormals)};
  if (material.normal_map.texture == kNone) return seen;
  const Rgba bent = texel(material.normal_map);
  const Vec3 tangent = direction(kTangents), bitangent = at(kTangents, 3) * Cross(seen.normal, tangent);
  seen.normal =
      Normalized((bent[0] - 127.5) * tangent + (bent[1] - 127.5) * bitangent + (bent[2] - 127.5) * seen.normal);
  return seen;
}

}  // namespace vix::baked_view
