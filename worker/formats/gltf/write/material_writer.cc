#include "worker/formats/gltf/write/material_writer.h"

#include <algorithm>

namespace vix::gltf {
namespace {

// `strength` names the member for it, in the maps that have one.
void WriteUse(const TextureUse& use, Json& owner, const char* key, Document& document, const char* strength = nullptr) {
  if (use.texture == kNone) return;
  Json entry = document.Start(use.annex);
  entry["index"] = use.texture;
  if (use.coordinates != 0) entry["texCoord"] = use.coordinates;
  if (strength != nullptr && use.strength != 1) entry[strength] = use.strength;
  if (const std::optional<UvTransform>& transform = use.transform) {
    Json& extension = entry["extensions"].emplace(kTextureTransform, Json::object()).first.value();
    if (transform->offset != Vec2()) extension["offset"] = std::array{transform->offset.x, transform->offset.y};
    if (transform->rotation != 0) extension["rotation"] = transform->rotation;
    if (transform->scale != Vec2{1, 1}) extension["scale"] = std::array{transform->scale.x, transform->scale.y};
  }
  owner[key] = std::move(entry);
}

// The annex holds the source's own division into factor and strength, which a clip may drive apart. It stands unless
// the emission has been changed.
void WriteEmission(const std::array<double, 3>& emission, Json& entry) {
  if (entry.contains("extensions") && entry["extensions"].contains(kEmissiveStrength)) {
    std::array<double, 3> stated = entry.value("emissiveFactor", std::array<double, 3>{});
    const bool valid = std::ranges::all_of(stated, [](double channel) { return channel == Fraction(channel); });
    for (double& channel : stated) channel *= entry["extensions"][kEmissiveStrength].value("emissiveStrength", 1.0);
    if (valid && stated == emission) return;
    EraseFrom(entry, "extensions", kEmissiveStrength);
    entry.erase("emissiveFactor");
  }
  const double strength = std::max({1.0, emission[0], emission[1], emission[2]});
  const std::array factor{Fraction(emission[0] / strength), Fraction(emission[1] / strength),
                          Fraction(emission[2] / strength)};
  if (factor != std::array<double, 3>{}) entry["emissiveFactor"] = factor;
  if (strength > 1) entry["extensions"][kEmissiveStrength]["emissiveStrength"] = strength;
}

Json WriteMaterial(const Material& material, Document& document) {
  const Material plain;
  Json entry = document.Start(material.annex, material.name);
  Json& surface = entry["pbrMetallicRoughness"];
  if (material.base_colour != plain.base_colour) {
    for (const double channel : material.base_colour) surface["baseColorFactor"].push_back(Fraction(channel));
  }
  if (material.metallic) surface["metallicFactor"] = Fraction(*material.metallic);
  if (Fraction(material.roughness) != 1) surface["roughnessFactor"] = Fraction(material.roughness);
  WriteUse(material.base_colour_map, surface, "baseColorTexture", document);
  WriteUse(material.metallic_roughness_map, surface, "metallicRoughnessTexture", document);
  if (surface.is_null()) entry.erase("pbrMetallicRoughness");

  TextureUse occlusion = material.occlusion_map;
  occlusion.strength = Fraction(occlusion.strength);
  WriteUse(material.normal_map, entry, "normalTexture", document, "scale");
  WriteUse(occlusion, entry, "occlusionTexture", document, "strength");
  WriteUse(material.emission_map, entry, "emissiveTexture", document);
  WriteEmission(material.emission, entry);
  if (material.alpha_mode != plain.alpha_mode) entry["alphaMode"] = kAlphaModes[static_cast<int>(material.alpha_mode)];
  if (material.alpha_cutoff != plain.alpha_cutoff) entry["alphaCutoff"] = std::max(material.alpha_cutoff, 0.0);
  if (material.double_sided) entry["doubleSided"] = true;
  return entry;
}

// Extensions use textures too, always as "...Texture": {"index": ...}.
int CoordinateSets(const Json& value) {
  int count = 0;
  if (!value.is_object()) return count;
  for (auto member = value.begin(); member != value.end(); ++member) {
    const std::string& key = member.key();
    if (key == "extras") continue;
    if (key.ends_with("Texture") && member->contains("index")) count = std::max(count, 1);
    if (key == "texCoord" && member->is_number_unsigned()) count = std::max(count, 1 + member->get<uint8_t>());
    count = std::max(count, CoordinateSets(*member));
  }
  return count;
}

}  // namespace

std::vector<int> WriteMaterials(const Scene& scene, Document& document) {
  std::vector<int> coordinate_sets;
  for (const Material& material : scene.materials) {
    Json entry = WriteMaterial(material, document);
    coordinate_sets.push_back(CoordinateSets(entry));
    document.root["materials"].push_back(std::move(entry));
  }
  return coordinate_sets;
}

}  // namespace vix::gltf
