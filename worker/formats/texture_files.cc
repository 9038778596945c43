#include "worker/formats/texture_files.h"

#include <filesystem>

#include "worker/formats/identify.h"
#include "worker/formats/image/image_header.h"

namespace vix {

int TextureFiles::ImageOf(const std::string& name) {
  const auto [known, added] = images_.emplace(name, model_.scene.images.size());
  if (!added) return known->second;
  Image& image = model_.scene.images.emplace_back(Image{.name = std::filesystem::path(name).stem(), .path = name});
  const auto file = files_.referenced.find(name);
  if (file == files_.referenced.end()) {
    model_.warnings.push_back("The texture " + name + " is missing.");
  } else if (ReadImageHeader(file->second).type != ImageType::kUnknown) {
    image.bytes = file->second;
  } else if (IsLfsPointer(file->second)) {
    model_.warnings.push_back("The texture " + name + " is a Git LFS pointer, and is left out. Run `git lfs pull`.");
  } else {
    model_.warnings.push_back("The texture " + name + " is not an image of a type that Vix knows, and is left out.");
  }
  return known->second;
}

int TextureFiles::TextureOf(int image, bool clamped) {
  Scene& scene = model_.scene;
  const auto [known, added] = textures_.emplace(std::pair(image, clamped), scene.textures.size());
  if (!added) return known->second;
  if (clamped && scene.samplers.empty()) {
    scene.samplers.push_back({.wrap_u = WrapMode::kClamp, .wrap_v = WrapMode::kClamp});
  }
  scene.textures.push_back({.image = image, .sampler = clamped ? 0 : kNone});
  return known->second;
}

}  // namespace vix
