#include "worker/formats/gltf/gltf_materials.h"

#include <algorithm>

#include "worker/formats/image/image_header.h"

namespace vix {
namespace {

// Empty, with a warning, if they cannot be had.
std::string ImageBytes(const JsonField& field, const ModelFiles& files, GltfSource& source) {
  const auto copy = [&](std::string_view bytes) {
    source.buffers.Spend(std::ssize(bytes), field);
    return std::string(bytes);
  };
  std::string bytes, missing = field.Path();
  if (const JsonField view = field["bufferView"]) {
    const JsonField views = source.root["bufferViews"], buffers = source.root["buffers"];
    const auto name = ReferencedFile(buffers[views[view.IndexInto(views)]["buffer"].IndexInto(buffers)]);
    if (name && !files.referenced.contains(*name)) {
      missing = *name;
    } else {
      bytes = copy(source.buffers.ViewAt(view).bytes);
    }
  } else if (const std::optional<std::string> name = ReferencedFile(field)) {
    missing = *name;
    if (const auto file = files.referenced.find(*name); file != files.referenced.end()) bytes = copy(file->second);
  } else {
    bytes = DecodeDataUri(field["uri"].Text()).value_or("");
  }
  if (bytes.empty()) source.warnings.insert("The texture " + missing + " is missing.");
  return bytes;
}

Image ReadImage(const JsonField& field, const ModelFiles& files, GltfSource& source) {
  Image image{.name = std::string(field["name"].Text()),
              .bytes = ImageBytes(field, files, source),
              .path = ReferencedFile(field).value_or("")};
  // The stated type is often wrong, so it counts only where the bytes tell none.
  std::vector<std::string_view> read{"name", "uri", "bufferView"};
  if (ReadImageHeader(image.bytes).type != ImageType::kUnknown) read.emplace_back("mimeType");
  image.annex = source.Rest(field, read);
  return image;
}

// A number that OpenGL does not define counts as absent.
Sampler ReadSampler(const JsonField& field, GltfSource& source) {
  constexpr std::array kFilters{9728, 9729, 9984, 9985, 9986, 9987};  // The first two can magnify.
  const auto wrap = [&](const char* key) {
    const auto* const found = std::ranges::find(gltf::kWrapModes, field[key].Number(0));
    return found == gltf::kWrapModes.end() ? WrapMode::kRepeat
                                           : static_cast<WrapMode>(found - gltf::kWrapModes.begin());
  };
  const auto filter = [&](const char* key, std::span<const int> allowed) {
    const auto found = std::ranges::find(allowed, field[key].Number(0));
    return found == allowed.end() ? 0 : *found;
  };
  return {.name = std::string(field["name"].Text()),
          .wrap_u = wrap("wrapS"),
          .wrap_v = wrap("wrapT"),
          .magnify = filter("magFilter", std::span(kFilters).first(2)),
          .minify = filter("minFilter", kFilters),
          .annex = source.Rest(field, {"name", "wrapS", "wrapT", "magFilter", "minFilter"})};
}

Texture ReadTexture(const JsonField& field, GltfSource& source) {
  const JsonField images = source.root["images"];
  Texture texture{.name = std::string(field["name"].Text()),
                  .image = field["source"].OptionalIndexInto(images),
                  .sampler = field["sampler"].OptionalIndexInto(source.root["samplers"])};
  std::vector<std::string_view> read{"name", "source", "sampler"};
  const int webp = field["extensions"][gltf::kWebp]["source"].OptionalIndexInto(images);
  if (webp != kNone && (texture.image == kNone || texture.image == webp)) {
    texture.image = webp;
    read.emplace_back("extensions/EXT_texture_webp/source");
  }
  texture.annex = source.Rest(field, read);
  return texture;
}

Vec2 ReadPair(const JsonField& field, double fallback) {
  const auto [x, y] = field.Numbers<2>({fallback, fallback});
  return {x, y};
}

// `strength` names the member for it, in the maps that have one.
TextureUse ReadUse(const JsonField& field, GltfSource& source, std::string_view strength = "") {
  // Some exporters write -1 for no texture.
  if (!field || field["index"].Number(-1) == -1) return {};
  const JsonField transform = field["extensions"][gltf::kTextureTransform];
  const JsonField coordinates = transform["texCoord"] ? transform["texCoord"] : field["texCoord"];
  if (coordinates.Count(0) >= gltf::kMaxAttributeSets) coordinates.Fail("no mesh can have that many sets");
  TextureUse use{.texture = field["index"].IndexInto(source.root["textures"]),
                 .coordinates = static_cast<int>(coordinates.Count(0)),
                 .strength = strength.empty() ? 1 : field[strength].Number(1)};
  if (transform) {
    use.transform = {ReadPair(transform["offset"], 0), transform["rotation"].Number(0),
                     ReadPair(transform["scale"], 1)};
  }
  use.annex = source.Rest(field, {"index", "texCoord", strength, "extensions/KHR_texture_transform/offset",
                                  "extensions/KHR_texture_transform/rotation", "extensions/KHR_texture_transform/scale",
                                  "extensions/KHR_texture_transform/texCoord"});
  return use;
}

Material ReadMaterial(const JsonField& field, GltfSource& source) {
  const JsonField surface = field["pbrMetallicRoughness"], glow = field["extensions"][gltf::kEmissiveStrength];
  const JsonField metallic = surface["metallicFactor"];
  Material material{.name = std::string(field["name"].Text()),
                    .base_colour = surface["baseColorFactor"].Numbers<4>({1, 1, 1, 1}),
                    .metallic = metallic ? std::optional(std::clamp(metallic.Number(), 0.0, 1.0)) : std::nullopt,
                    .roughness = std::clamp(surface["roughnessFactor"].Number(1), 0.0, 1.0),
                    .emission = field["emissiveFactor"].Numbers<3>({}),
                    .base_colour_map = ReadUse(surface["baseColorTexture"], source),
                    .metallic_roughness_map = ReadUse(surface["metallicRoughnessTexture"], source),
                    .normal_map = ReadUse(field["normalTexture"], source, "scale"),
                    .occlusion_map = ReadUse(field["occlusionTexture"], source, "strength"),
                    .emission_map = ReadUse(field["emissiveTexture"], source),
                    .alpha_mode = ReadChoice(field["alphaMode"], gltf::kAlphaModes, AlphaMode::kOpaque),
                    .alpha_cutoff = field["alphaCutoff"].Number(0.5),
                    .double_sided = field["doubleSided"].Flag()};
  for (double& channel : material.base_colour) channel = std::clamp(channel, 0.0, 1.0);
  for (double& channel : material.emission) channel = std::max(channel * glow["emissiveStrength"].Number(1), 0.0);

  std::vector<std::string_view> read{"name",
                                     "pbrMetallicRoughness/baseColorFactor",
                                     "pbrMetallicRoughness/metallicFactor",
                                     "pbrMetallicRoughness/roughnessFactor",
                                     "pbrMetallicRoughness/baseColorTexture",
                                     "pbrMetallicRoughness/metallicRoughnessTexture",
                                     "normalTexture",
                                     "occlusionTexture",
                                     "emissiveTexture",
                                     "alphaMode",
                                     "alphaCutoff",
                                     "doubleSided"};
  // With a strength, the annex keeps both as they are stated, since a clip may drive either.
  if (!glow) read.emplace_back("emissiveFactor");
  material.annex = source.Rest(field, read);
  return material;
}

}  // namespace

void ReadGltfMaterials(const ModelFiles& files, GltfSource& source, Scene& scene) {
  const JsonField& root = source.root;
  for (const JsonField& field : root["images"].Items()) scene.images.push_back(ReadImage(field, files, source));
  for (const JsonField& field : root["samplers"].Items()) scene.samplers.push_back(ReadSampler(field, source));
  for (const JsonField& field : root["textures"].Items()) scene.textures.push_back(ReadTexture(field, source));
  for (const JsonField& field : root["materials"].Items()) scene.materials.push_back(ReadMaterial(field, source));
}

}  // namespace vix
