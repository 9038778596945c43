#include "worker/jobs/bake_source.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_join.h"
#include "kernel/base/parallel.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/wording.h"

namespace vix::bake {
namespace {

using Json = nlohmann::json;
using enum SourceMaterial::Slot;

constexpr std::array kUses{&Material::base_colour_map, &Material::metallic_roughness_map, &Material::normal_map,
                           &Material::occlusion_map, &Material::emission_map};  // By slot.

// No reader has checked an annex, so whatever is absent or of the wrong type counts as left out.
Json Member(const Json& object, const char* key) { return object.contains(key) ? object[key] : Json(); }

double Number(const Json& value, double fallback) { return value.is_number() ? value.get<double>() : fallback; }

double Element(const Json& list, size_t i, double fallback) {
  return list.is_array() && i < list.size() ? Number(list[i], fallback) : fallback;
}

Json ExtensionsOf(const Material& material) {
  return Member(Json::parse(material.annex.json, nullptr, false), "extensions");
}

TextureUse UseOf(const Json& use, const Scene& scene) {
  const double index = Number(Member(use, "index"), kNone);
  if (index < 0 || index >= static_cast<double>(scene.textures.size())) return {};
  const Json transform = Member(Member(use, "extensions"), "KHR_texture_transform");
  const double set = Number(Member(transform, "texCoord"), Number(Member(use, "texCoord"), 0));
  const auto pair = [&](const char* key, double fallback) {
    return Vec2{Element(Member(transform, key), 0, fallback), Element(Member(transform, key), 1, fallback)};
  };
  return {.texture = static_cast<int>(index),
          .coordinates = static_cast<int>(std::clamp(set, 0.0, 255.0)),
          .transform = UvTransform{pair("offset", 0), Number(Member(transform, "rotation"), 0), pair("scale", 1)}};
}

void ReadSpecularGloss(const Json& extension, const Scene& scene, SourceMaterial& material) {
  std::array<double, 4> specular_gloss{};
  for (size_t i = 0; i < 4; ++i) {
    material.factors.base_colour[i] = std::clamp(Element(Member(extension, "diffuseFactor"), i, 1), 0.0, 1.0);
    const double value =
        i < 3 ? Element(Member(extension, "specularFactor"), i, 1) : Number(Member(extension, "glossinessFactor"), 1);
    specular_gloss[i] = std::clamp(value, 0.0, 1.0);
  }
  material.specular_gloss = specular_gloss;
  material.factors.metallic = 0;
  material.factors.base_colour_map = UseOf(Member(extension, "diffuseTexture"), scene);
  material.factors.metallic_roughness_map = UseOf(Member(extension, "specularGlossinessTexture"), scene);
}

// Of a material whose maps are not decoded yet.
Look LookOfFactors(const SourceMaterial& material) {
  SourceFace face{.material = &material};
  std::ranges::copy(material.factors.base_colour, face.colours[0].begin());
  Look look;
  face.At({.weights = {1, 0, 0}}, look);
  return look;
}

bool Has(const SourceMaterial& material, int slot) { return (material.factors.*kUses[slot]).texture != kNone; }

bool Needs(const MapOptions& wanted, const SourceMaterial& material, int slot) {
  const bool converted = material.specular_gloss && (wanted.colour || wanted.metallic_roughness);
  const std::array<bool, kSlots> needed{wanted.colour || wanted.alpha || converted,
                                        wanted.metallic_roughness || converted, wanted.normal, wanted.occlusion,
                                        wanted.emission};
  return needed[slot] && Has(material, slot);
}

}  // namespace

SourceMaterials::SourceMaterials(const Scene& high) : high_(high) {
  for (const Material& material : high.materials) Add(material);
  Add(Material());

  std::set<int> shown;
  for (const int node : FirstInstances(high)) {
    const Mesh& mesh = high.meshes[high.nodes[node].mesh];
    for (const Primitive& primitive : mesh.primitives) {
      if (primitive.faces.Count() == 0) continue;
      shown.insert(primitive.material == kNone ? static_cast<int>(high.materials.size()) : primitive.material);
      if (Channel::Find(primitive, mesh.vertex_sets[primitive.vertex_set], kColours, 3)) vertex_colours_ = true;
    }
  }
  shown_.assign(shown.begin(), shown.end());

  // One material may come to show several, and it has only one mode and one cutoff.
  std::set<double> cutoffs;
  for (const int i : shown_) {
    const Material& material = materials_[i].factors;
    if (material.alpha_mode == AlphaMode::kOpaque) continue;
    cutoffs.insert(material.alpha_mode == AlphaMode::kMask ? material.alpha_cutoff : -1);
  }
  for (SourceMaterial& each : materials_)
    each.cut_alpha = cutoffs.size() > 1 && each.factors.alpha_mode == AlphaMode::kMask;
}

void SourceMaterials::Add(const Material& material) {
  const Json extensions = ExtensionsOf(material);
  SourceMaterial& added = materials_.emplace_back(SourceMaterial{.factors = material});
  Material& factors = added.factors;
  unlit_.push_back(extensions.contains(kUnlit));
  if (unlit_.back()) {  // Viewers ignore all else, so it may hold anything.
    factors.metallic = 0;
    factors.roughness = 1;
    factors.emission = {};
    factors.metallic_roughness_map = factors.occlusion_map = {};
  } else if (extensions.contains(kSpecularGloss)) {
    ReadSpecularGloss(extensions[kSpecularGloss], high_, added);
  }
  if (factors.emission == std::array<double, 3>{}) factors.emission_map = {};
}

Look SourceMaterials::Constant() const { return shown_.empty() ? Look() : LookOfFactors(materials_[shown_.front()]); }

MapOptions SourceMaterials::Varying() const {
  const Look first = Constant();
  MapOptions varying{.colour = vertex_colours_};
  for (const int i : shown_) {
    const SourceMaterial& material = materials_[i];
    const Look look = LookOfFactors(material);
    const bool painted = vertex_colours_ || Has(material, kColour), converted = material.specular_gloss.has_value();
    varying.colour |= painted || (converted && Has(material, kSurface)) ||
                      !std::equal(look.colour.begin(), look.colour.begin() + 3, first.colour.begin());
    varying.alpha |=
        (painted && material.factors.alpha_mode != AlphaMode::kOpaque) || look.colour[3] != first.colour[3];
    varying.metallic_roughness |= Has(material, kSurface) || (converted && painted) ||
                                  look.metallic != first.metallic || look.roughness != first.roughness;
    varying.emission |= Has(material, kEmission) || look.emission != first.emission;
    varying.occlusion |= Has(material, kOcclusion);
  }
  return varying;
}

double SourceMaterials::BrightestEmission() const {
  double brightest = 0;
  for (const int i : shown_) brightest = std::max(brightest, std::ranges::max(materials_[i].factors.emission));
  return brightest;
}

bool SourceMaterials::MetallicByOmission() const {
  return std::ranges::any_of(shown_,
                             [&](int i) { return !materials_[i].factors.metallic && !Has(materials_[i], kSurface); });
}

void SourceMaterials::Decode(const MapOptions& wanted, std::vector<std::string>& warnings) {
  const auto for_each_use = [&](const auto& visit) {
    for (const int i : shown_) {
      for (int slot = 0; slot < kSlots; ++slot) {
        if (!Needs(wanted, materials_[i], slot)) continue;
        const TextureUse& use = materials_[i].factors.*kUses[slot];
        visit(materials_[i], slot, use, high_.textures[use.texture]);
      }
    }
  };
  for_each_use([&](auto&, int, auto&, const Texture& texture) { rasters_.try_emplace(texture.image); });
  if (rasters_.erase(kNone) > 0) {
    warnings.emplace_back("A texture of the source has no image that Vix can decode, so it is not baked.");
  }
  std::vector<int> images;
  for (const auto& [image, raster] : rasters_) {
    if (!high_.images[image].bytes.empty()) images.push_back(image);  // Its reader has warned of a missing one.
  }
  std::vector<absl::StatusOr<Raster>> decoded(images.size());
  ParallelFor(images.size(), [&](int i) { decoded[i] = DecodeImage(high_.images[images[i]].bytes); }, 1);
  for (size_t i = 0; i < images.size(); ++i) {
    if (decoded[i].ok()) {
      rasters_[images[i]] = *std::move(decoded[i]);
      continue;
    }
    const Image& image = high_.images[images[i]];
    const std::string& label = image.path.empty() ? image.name : image.path;
    warnings.push_back("The source's image " + (label.empty() ? std::to_string(images[i]) : Quoted(label)) + " " +
                       std::string(decoded[i].status().message()) + " It is not baked.");
  }
  for_each_use([&](SourceMaterial& material, int slot, const TextureUse& use, const Texture& texture) {
    if (texture.image == kNone || rasters_[texture.image].pixels.empty()) return;
    const bool srgb = slot == kColour || slot == kEmission || (slot == kSurface && material.specular_gloss);
    material.maps[slot] = {
        TextureLookup(rasters_[texture.image], srgb ? TransferCurve::kSrgb : TransferCurve::kLinear,
                      texture.sampler == kNone ? Sampler() : high_.samplers[texture.sampler], use.transform),
        use.coordinates};
  });
  // Without its map, a factor of 1 would be bare metal, or a white glow.
  for_each_use([&](SourceMaterial& material, int slot, auto&, auto&) {
    if (material.maps[slot].lookup) return;
    if (slot == kSurface) material.factors.metallic = 0;
    if (slot == kEmission) material.factors.emission = {};
  });
  if (wanted.Any()) WarnOfExtensions(warnings);
}

void SourceMaterials::WarnOfExtensions(std::vector<std::string>& warnings) const {
  std::set<std::string> names;
  for (const int i : shown_) {
    const Json extensions = ExtensionsOf(materials_[i].factors);
    if (!extensions.is_object()) continue;
    for (const auto& each : extensions.items()) names.insert(each.key());
  }
  for (const char* baked : {kUnlit, kSpecularGloss, "KHR_materials_emissive_strength"}) names.erase(baked);
  if (names.empty()) return;
  warnings.push_back("These parts of the source's materials are not baked: " + absl::StrJoin(names, ", ") + ".");
}

}  // namespace vix::bake
