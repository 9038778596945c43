#include "worker/formats/gltf/write/texture_writer.h"

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/wording.h"

namespace vix::gltf {
namespace {

struct ImagePlan {
  ImageType type = ImageType::kUnknown;
  bool named_by_extension = false, in_plain_texture = false;
  Rgba neutral{255, 255, 255, 255};  // Leaves its material as the factors alone would have it.
  std::string replacement;           // A PNG, if the image's own bytes cannot be written.
  std::string note;
};

// Calls visit(extension's name, image) for each extension of a texture that names one.
template <typename Visit>
void ForEachAlternative(const Json& texture, size_t image_count, const Visit& visit) {
  const Json extensions = texture.value("extensions", Json::object());
  for (auto each = extensions.begin(); each != extensions.end(); ++each) {
    const auto source = each->find("source");
    if (source == each->end() || !source->is_number_unsigned() || source->get<size_t>() >= image_count) continue;
    visit(each.key(), source->get<int>());
  }
}

std::vector<ImagePlan> PlanImages(const Scene& scene, const std::vector<Json>& textures) {
  std::vector<ImagePlan> plans(scene.images.size());
  for (size_t i = 0; i < textures.size(); ++i) {
    if (scene.textures[i].image != kNone) plans[scene.textures[i].image].in_plain_texture = true;
    ForEachAlternative(textures[i], plans.size(),
                       [&](const auto&, int image) { plans[image].named_by_extension = true; });
  }
  const auto set_neutral = [&](const TextureUse& use, const Rgba& colour) {
    if (use.texture == kNone || scene.textures[use.texture].image == kNone) return;
    plans[scene.textures[use.texture].image].neutral = colour;
  };
  for (const Material& material : scene.materials) {
    set_neutral(material.emission_map, {0, 0, 0, 255});
    set_neutral(material.metallic_roughness_map, {255, 255, 0, 255});
    set_neutral(material.normal_map, {128, 128, 255, 255});
  }
  for (const Material& material : scene.materials) set_neutral(material.base_colour_map, ImagePlan().neutral);
  return plans;
}

absl::StatusOr<std::string> AsPng(std::string_view bytes) {
  VIX_ASSIGN_OR_RETURN(const Raster raster, DecodeImage(bytes));
  return EncodePng(raster);
}

std::string Pixel(const Rgba& colour) { return EncodePng(Raster::Filled(1, 1, colour)).value(); }

void ChooseBytes(const Image& image, int index, ImagePlan& plan) {
  using enum ImageType;
  const ImageHeader header = ReadImageHeader(image.bytes);
  plan.type = header.type;
  const bool standard = plan.type == kPng || plan.type == kJpeg || plan.type == kWebp || plan.type == kKtx2;
  // An extension may define any other type, such as AVIF or DDS.
  const bool defined = !standard && plan.named_by_extension && !plan.in_plain_texture && !image.bytes.empty();
  if ((standard && header.width > 0) || defined) return;

  const std::string& label = image.path.empty() ? image.name : image.path;
  const std::string subject = label.empty() ? "Image " + std::to_string(index) : "The image " + ValidUtf8(label);
  if (image.bytes.empty()) {  // Its reader has said so.
    plan.replacement = Pixel(plan.neutral);
  } else if (absl::StatusOr<std::string> png = AsPng(image.bytes); png.ok()) {
    plan.replacement = *std::move(png);
    plan.note = subject + " was written as PNG, since glTF cannot hold " + std::string(TypeName(plan.type)) + ".";
  } else {
    plan.replacement = Pixel(plan.neutral);
    plan.note = subject + " " + std::string(png.status().message()) + " One plain pixel stands in for it.";
  }
  plan.type = kPng;
}

Json WriteImage(const Image& image, const ImagePlan& plan, Document& document) {
  Json entry = document.Start(image.annex, image.name.empty() ? image.path : image.name);
  const std::string_view bytes =
      plan.replacement.empty() ? std::string_view(image.bytes) : document.arrays.Keep(plan.replacement);
  entry["bufferView"] = document.arrays.LendView(bytes);
  if (plan.type != ImageType::kUnknown || !entry.contains("mimeType")) entry["mimeType"] = MimeType(plan.type);
  if (plan.type == ImageType::kWebp) document.used.insert(kWebp);
  if (plan.type == ImageType::kKtx2) document.used.insert(kBasisu);
  if (!plan.note.empty()) document.notes.insert(plan.note);
  return entry;
}

// Each image goes in the member that suits what it really is, whichever the source had it in.
void SetSources(int image, const std::vector<ImagePlan>& plans, Json& texture, Document& document) {
  const auto extension_for = [&](int each) {
    return plans[each].type == ImageType::kWebp ? kWebp : plans[each].type == ImageType::kKtx2 ? kBasisu : "";
  };
  ForEachAlternative(texture, plans.size(), [&](const std::string& name, int alternative) {
    const bool misplaced = (name == kWebp || name == kBasisu) && name != extension_for(alternative);
    if (!misplaced && plans[alternative].replacement.empty()) return;
    EraseFrom(texture, "extensions", name.c_str());
    if (image == kNone) image = alternative;
  });
  if (image == kNone) return;
  if (const std::string extension = extension_for(image); extension.empty()) {
    texture["source"] = image;
  } else {
    texture["extensions"][extension]["source"] = image;
    document.required.insert(extension);
  }
}

Json WriteSampler(const Sampler& sampler, Document& document) {
  Json entry = document.Start(sampler.annex, sampler.name);
  if (sampler.wrap_u != WrapMode::kRepeat) entry["wrapS"] = kWrapModes[static_cast<int>(sampler.wrap_u)];
  if (sampler.wrap_v != WrapMode::kRepeat) entry["wrapT"] = kWrapModes[static_cast<int>(sampler.wrap_v)];
  if (sampler.magnify != 0) entry["magFilter"] = sampler.magnify;
  if (sampler.minify != 0) entry["minFilter"] = sampler.minify;
  return entry;
}

}  // namespace

void WriteTextures(const Scene& scene, Document& document) {
  std::vector<Json> textures;
  for (const Texture& texture : scene.textures) textures.push_back(document.Start(texture.annex, texture.name));
  std::vector<ImagePlan> plans = PlanImages(scene, textures);
  ParallelFor(plans.size(), [&](int i) { ChooseBytes(scene.images[i], i, plans[i]); }, 1);

  Json& root = document.root;
  for (size_t i = 0; i < plans.size(); ++i) root["images"].push_back(WriteImage(scene.images[i], plans[i], document));
  for (const Sampler& sampler : scene.samplers) root["samplers"].push_back(WriteSampler(sampler, document));
  for (size_t i = 0; i < textures.size(); ++i) {
    if (scene.textures[i].sampler != kNone) textures[i]["sampler"] = scene.textures[i].sampler;
    SetSources(scene.textures[i].image, plans, textures[i], document);
    root["textures"].push_back(std::move(textures[i]));
  }
}

}  // namespace vix::gltf
