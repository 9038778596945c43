#include "worker/formats/assimp/texture_library.h"

#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/reference_name.h"
#include "worker/formats/wording.h"

namespace vix {

const aiTexture* EmbeddedTexture(const aiScene& source, const std::string& path) {
  if (source.mTextures == nullptr) return nullptr;
  // assimp's own search ignores folders, and would take one image for another of the same name.
  for (const aiTexture* texture : std::span(source.mTextures, source.mNumTextures)) {
    if (path == texture->mFilename.C_Str() && texture->pcData != nullptr) return texture;
  }
  const aiTexture* const texture = source.GetEmbeddedTexture(path.c_str());
  return texture != nullptr && texture->pcData != nullptr ? texture : nullptr;
}

std::string StemOf(const std::string& path) {
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  return ValidUtf8(name.substr(0, name.rfind('.')));
}

std::string TextureLibrary::Bytes(const std::string& path) const {
  const aiTexture* const texture = EmbeddedTexture(source_, path);
  if (texture == nullptr) {
    const auto file = files_.referenced.find(ReferenceName(path));
    return std::string(file == files_.referenced.end() ? "" : file->second);
  }
  if (texture->mHeight == 0) return {reinterpret_cast<const char*>(texture->pcData), texture->mWidth};
  Raster raster = Raster::Filled(static_cast<int>(texture->mWidth), static_cast<int>(texture->mHeight));
  for (size_t i = 0; i < raster.pixels.size(); ++i) {
    const aiTexel& texel = texture->pcData[i];
    raster.pixels[i] = {texel.r, texel.g, texel.b, texel.a};
  }
  return EncodePng(raster).value_or("");
}

bool TextureLibrary::Has(const std::string& path) {
  const std::string name = ReferenceName(path);
  if (EmbeddedTexture(source_, path) != nullptr || files_.referenced.contains(name)) return true;
  if (missing_.insert(name).second) warnings_.push_back("The texture '" + name + "' is missing.");
  return false;
}

int TextureLibrary::ImageAt(const std::string& path) {
  const auto [image, added] = image_of_path_.try_emplace(path, scene_.images.size());
  if (added) {
    const aiTexture* const embedded = EmbeddedTexture(source_, path);
    scene_.images.push_back({.name = StemOf(embedded == nullptr ? path : embedded->mFilename.C_Str()),
                             .bytes = Has(path) ? Bytes(path) : "",
                             .path = embedded == nullptr ? ReferenceName(path) : ""});
  }
  return image->second;
}

int TextureLibrary::TextureOf(int image, const Sampler& sampler) {
  int index = kNone;
  if (sampler.wrap_u != WrapMode::kRepeat || sampler.wrap_v != WrapMode::kRepeat) {
    index = samplers_.try_emplace({sampler.wrap_u, sampler.wrap_v}, scene_.samplers.size()).first->second;
    if (index == scene_.samplers.size()) scene_.samplers.push_back(sampler);
  }
  const auto [texture, added] = textures_.try_emplace({image, index}, scene_.textures.size());
  if (added) scene_.textures.push_back({.image = image, .sampler = index});
  return texture->second;
}

std::optional<Raster> TextureLibrary::Pixels(const std::string& path) {
  if (!Has(path)) return std::nullopt;
  absl::StatusOr<Raster> raster = DecodeImage(Bytes(path));
  return raster.ok() ? std::optional(*std::move(raster)) : std::nullopt;
}

int TextureLibrary::AddPng(const std::string& name, const Raster& raster) {
  absl::StatusOr<std::string> png = EncodePng(raster);
  if (!png.ok()) return kNone;
  scene_.images.push_back({.name = name, .bytes = *std::move(png)});
  return static_cast<int>(scene_.images.size()) - 1;
}

}  // namespace vix
