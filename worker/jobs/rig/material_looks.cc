#include "worker/jobs/rig/material_looks.h"

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "kernel/image/sampling.h"
#include "worker/formats/annex_json.h"
#include "worker/formats/image/decode_image.h"

namespace vix {
namespace {

using Json = nlohmann::json;

// Null where the way ends early.
const Json& Member(const Json& root, std::initializer_list<const char*> way) {
  static const Json nothing;
  const Json* at = &root;
  for (const char* const name : way) {
    if (!at->contains(name)) return nothing;
    at = &(*at)[name];
  }
  return *at;
}

// Of the texels that show. White if the image can't be read.
Vec3 MeanColour(const Image& image) {
  constexpr size_t kSamples = 4093;  // A prime, so that they don't fall in one column.
  const absl::StatusOr<Raster> raster = DecodeImage(image.bytes);
  if (!raster.ok() || raster->pixels.empty()) return {1, 1, 1};
  Vec3 sum;
  double cover = 0;
  for (size_t i = 0; i < kSamples; ++i) {
    const auto [red, green, blue, alpha] =
        Dequantised(raster->pixels[i * raster->pixels.size() / kSamples], TransferCurve::kSrgb);
    sum += alpha * Vec3{red, green, blue};
    cover += alpha;
  }
  return cover > 0 ? sum / cover : Vec3{1, 1, 1};
}

Vec3 ColourOf(const Scene& scene, const Material& material, std::map<int, Vec3>& image_means) {
  const int texture = material.base_colour_map.texture;
  const int image = texture == kNone ? kNone : scene.textures[texture].image;
  if (image != kNone && !image_means.contains(image)) image_means[image] = MeanColour(scene.images[image]);
  Vec3 colour = image == kNone ? Vec3{1, 1, 1} : image_means[image];
  for (int channel = 0; channel < 3; ++channel) colour[channel] *= material.base_colour[channel];
  return colour;
}

}  // namespace

std::vector<rig::MaterialLook> LooksOf(const Scene& scene) {
  constexpr int kCullFront = 1;  // In Unity's CullMode.
  const Json root = scene.annex.json.find("materialProperties") == std::string::npos ? Json() : OpenAnnex(scene.annex);
  const Json& vrm = Member(root, {"extensions", "VRM", "materialProperties"});
  const auto image_means = std::make_shared<std::map<int, Vec3>>();
  std::vector<rig::MaterialLook> looks(scene.materials.size());
  for (size_t i = 0; i < looks.size(); ++i) {
    const Material& material = scene.materials[i];
    looks[i].colour = [&scene, &material, image_means] { return ColourOf(scene, material, *image_means); };
    looks[i].unlit = !Member(OpenAnnex(material.annex), {"extensions", "KHR_materials_unlit"}).is_null();
    if (!vrm.is_array() || i >= vrm.size()) continue;
    const Json& shader = Member(vrm[i], {"shader"});
    if (shader.is_string() && shader.get<std::string>().find("Unlit") != std::string::npos) looks[i].unlit = true;
    looks[i].shows_back = Member(vrm[i], {"floatProperties", "_CullMode"}) == kCullFront;
  }
  return looks;
}

}  // namespace vix
