#include "worker/jobs/bake_materials.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/gltf/stale_textures.h"
#include "worker/formats/gltf/texture_slots.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/obj/obj_extras.h"
#include "worker/jobs/map_encoding.h"
#include "worker/jobs/report_numbers.h"

namespace vix::bake {
namespace {

using Json = nlohmann::json;

// One image to be, and then its texture.
struct Layer {
  const char* name;
  Raster raster;
  bool holds_data = true;  // Not colours for the eye, so it bears less loss.
  Grey16Raster fine;       // In place of the raster.
  int texture = kNone;

  bool Empty() const { return raster.pixels.empty() && fine.pixels.empty(); }
};

enum LayerName : uint8_t { kColour, kNormal, kSurface, kEmission, kOcclusion, kDisplacement, kLayers };

absl::StatusOr<std::string> Encode(const Layer& layer, ImageType format) {
  return layer.fine.pixels.empty() ? EncodeMap(layer.raster, format, layer.holds_data) : EncodePng(layer.fine);
}

// Empties a raster of one value, and returns that.
std::optional<LinearRgba> TakeIfFlat(Raster& raster, TransferCurve curve) {
  if (raster.pixels.empty() || std::ranges::adjacent_find(raster.pixels, std::not_equal_to()) != raster.pixels.end()) {
    return std::nullopt;
  }
  return Dequantised(std::exchange(raster, {}).pixels.front(), curve);
}

// The factors for what has no image. Maps that came out flat, and were not asked for by name, join them.
Look TakeFactors(Maps& maps, const Wishes& wishes) {
  using enum TransferCurve;
  const MapOptions &named = wishes.named, &painted = wishes.painted;
  Look factors = wishes.constant;
  const LinearRgba colour =
      (named.colour || named.alpha ? std::nullopt : TakeIfFlat(maps.colour, kSrgb)).value_or(LinearRgba{1, 1, 1, 1});
  if (painted.colour) std::copy_n(colour.begin(), 3, factors.colour.begin());
  if (painted.alpha) factors.colour[3] = colour[3];

  if (wishes.metallic) {
    for (Rgba& pixel : maps.metallic_roughness.pixels) pixel[2] = 255;
  }
  if (painted.metallic_roughness) {
    const auto flat = named.metallic_roughness ? std::nullopt : TakeIfFlat(maps.metallic_roughness, kLinear);
    factors.roughness = flat ? (*flat)[1] : 1;
    factors.metallic = flat ? (*flat)[2] : 1;
  }
  if (painted.emission) {
    const auto flat = named.emission ? std::nullopt : TakeIfFlat(maps.emission, kSrgb);
    for (int i = 0; i < 3; ++i)
      factors.emission[i] = static_cast<float>(painted.emission_scale) * (flat ? (*flat)[i] : 1);
  }
  // Occlusion has no factor, so only white can go.
  const auto white = [](const Rgba& pixel) { return pixel[0] == 255; };
  if (!named.occlusion && std::ranges::all_of(maps.occlusion.pixels, white)) maps.occlusion = {};
  return factors;
}

// Mid-grey is the low mesh itself, as most programs assume. Returns what white stands for.
double StoreHeights(const RasterOf<float>& heights, ImageType format, Layer& layer) {
  double most = 0;
  for (const float height : heights.pixels) most = std::max<double>(most, std::abs(height));
  most = Significant(most);
  const auto level = [&](float height, int white) {
    return std::lround(white * std::clamp(most > 0 ? 0.5 + 0.5 * height / most : 0.5, 0.0, 1.0));
  };
  if (format == ImageType::kPng) {
    layer.fine = Grey16Raster::Filled(heights.width, heights.height);
    std::ranges::transform(heights.pixels, layer.fine.pixels.begin(), [&](float each) { return level(each, 65535); });
    return most;
  }
  layer.raster = Raster::Filled(heights.width, heights.height);
  std::ranges::transform(heights.pixels, layer.raster.pixels.begin(), [&](float each) {
    const auto grey = static_cast<uint8_t>(level(each, 255));
    return Rgba{grey, grey, grey, 255};
  });
  return most;
}

template <typename Change>
void ChangeAnnex(Annex& annex, const Change& change) {
  Json json = annex.Empty() ? Json::object() : Json::parse(annex.json);
  change(json);
  if (json.contains("extensions") && json["extensions"].empty()) json.erase("extensions");
  annex.json = json.empty() ? "" : json.dump();
}

void DropExtension(Material& material, const char* name) {
  if (material.annex.json.find(name) == std::string::npos) return;
  ChangeAnnex(material.annex, [&](Json& json) {
    if (json["extensions"].is_object()) json["extensions"].erase(name);
  });
}

// glTF has no displacement, so it goes in the extras, in a form that an .mtl gets too.
void SetDisplacement(Material& material, int texture, double most) {
  const Annex statement = StatementsAnnex({{"disp", {absl::StrFormat("-mm %.7g %.7g", -most, 2 * most), texture}}});
  ChangeAnnex(material.annex, [&](Json& json) {
    json.merge_patch(Json::parse(statement.json));
    json["extras"]["displacement"] = {{"index", texture}, {"black", -most}, {"white", most}};
  });
}

void SetMaps(Material& material, std::span<const Layer> layers, const Look& factors, const Wishes& wishes) {
  const MapOptions& taken = wishes.taken;
  const auto use = [&](LayerName name) { return TextureUse{.texture = layers[name].texture}; };
  const auto tidy = [](float factor) { return Significant(factor); };
  if (taken.colour || layers[kColour].texture != kNone) material.base_colour_map = use(kColour);
  if (taken.colour)
    std::transform(factors.colour.begin(), factors.colour.begin() + 3, material.base_colour.begin(), tidy);
  if (taken.alpha) material.base_colour[3] = tidy(factors.colour[3]);
  if (taken.normal) {
    material.normal_map = use(kNormal);
    SetGreenDown(material, wishes.painted.green_down);
  }
  if (taken.metallic_roughness) {
    material.metallic_roughness_map = use(kSurface);
    material.metallic = tidy(factors.metallic);
    material.roughness = tidy(factors.roughness);
  }
  if (taken.emission) {
    material.emission_map = use(kEmission);
    std::ranges::transform(factors.emission, material.emission.begin(), tidy);
  }
  if (taken.occlusion) material.occlusion_map = use(kOcclusion);
  if (taken.colour || taken.metallic_roughness) DropExtension(material, kSpecularGloss);  // It would override them.
}

}  // namespace

absl::StatusOr<DressedSheet> Dress(Scene& low, const Sheet& sheet, Maps maps, const Wishes& wishes,
                                   const std::string& suffix) {
  const Look factors = TakeFactors(maps, wishes);
  std::array<Layer, kLayers> layers{{{"colour", std::move(maps.colour), false},
                                     {"normal", std::move(maps.normal)},
                                     {"metallic-roughness", std::move(maps.metallic_roughness)},
                                     {"emission", std::move(maps.emission), false},
                                     {"occlusion", std::move(maps.occlusion)},
                                     {"displacement"}}};
  DressedSheet dressed{.alpha_needed_png = wishes.format == ImageType::kJpeg && HasAlpha(layers[kColour].raster)};
  if (wishes.painted.displacement) {
    const double most = StoreHeights(maps.displacement, wishes.format, layers[kDisplacement]);
    dressed.displacement_range = {-most, most};
  }
  std::array<absl::StatusOr<std::string>, kLayers> files;
  ParallelFor(kLayers, [&](int i) { files[i] = layers[i].Empty() ? "" : Encode(layers[i], wishes.format); }, 1);
  for (int i = 0; i < kLayers; ++i) {
    if (layers[i].Empty()) continue;
    VIX_RETURN_IF_ERROR(files[i].status());
    const int image = static_cast<int>(low.images.size());
    layers[i].texture = static_cast<int>(low.textures.size());
    low.images.push_back({.name = layers[i].name + suffix, .bytes = *std::move(files[i])});
    low.textures.push_back({.image = image});
    dressed.maps.push_back({layers[i].name, image});
  }
  for (const int material : sheet.materials) {
    SetMaps(low.materials[material], layers, factors, wishes);
    if (const auto& range = dressed.displacement_range) {
      SetDisplacement(low.materials[material], layers[kDisplacement].texture, range->second);
    }
  }
  return dressed;
}

void TakeModes(Material& material, const SourceMaterials& source, std::span<const int> shown, const MapOptions& taken) {
  if (shown.empty()) return;
  if (taken.alpha) material.alpha_mode = AlphaMode::kOpaque;
  for (const int i : shown) {
    const Material& other = source.All()[i].factors;
    material.double_sided |= other.double_sided;
    if (!taken.alpha || other.alpha_mode <= material.alpha_mode) continue;
    material.alpha_mode = other.alpha_mode;
    material.alpha_cutoff = source.All()[i].cut_alpha ? Material().alpha_cutoff : other.alpha_cutoff;
  }
  if (material.alpha_mode != AlphaMode::kMask) material.alpha_cutoff = Material().alpha_cutoff;
  if (!taken.colour) return;
  DropExtension(material, kUnlit);
  if (std::ranges::all_of(shown, [&](int i) { return source.Unlit(i); })) {
    ChangeAnnex(material.annex, [](Json& json) { json.merge_patch({{"extensions", {{kUnlit, Json::object()}}}}); });
  }
}

void DropUnusedTextures(Scene& scene, std::set<int> former) {
  for (const TextureSlot& slot : TextureSlots(scene)) former.erase(slot.use.texture);
  for (const int texture : former) scene.textures[texture] = {};

  const auto mentions = [](const Annex& annex, const char* word) { return annex.json.find(word) != std::string::npos; };
  const bool may_name_textures =
      mentions(scene.annex, "\"extensions\"") ||
      std::ranges::any_of(scene.materials, [&](const Material& each) { return mentions(each.annex, "\"index\""); });
  if (!may_name_textures) {
    DropUnnamedTextures(scene);
  } else if (!former.empty()) {
    DropUnnamedImages(scene);
  }
}

}  // namespace vix::bake
