#include "worker/formats/texture_files.h"

#include <algorithm>
#include <filesystem>

#include "worker/formats/image/image_header.h"
#include "worker/formats/text_encoding.h"

namespace vix {

std::string ReferenceName(std::string_view written, std::string_view named_in) {
  if (written.starts_with('"')) written.remove_prefix(1);
  if (written.ends_with('"')) written.remove_suffix(1);
  if (written.empty()) return {};
  std::string name = NameInUtf8(written);
  std::ranges::replace(name, '\\', '/');
  const bool absolute = name.starts_with('/') || name.find(':') != std::string::npos;
  if (!absolute) name.insert(0, named_in.substr(0, named_in.rfind('/') + 1));
  return std::filesystem::path(name).lexically_normal();
}

int TextureFiles::ImageOf(const std::string& name) {
  const auto [known, added] = images_.emplace(name, model_.scene.images.size());
  if (!added) return known->second;
  Image& image = model_.scene.images.emplace_back(Image{.name = std::filesystem::path(name).stem(), .path = name});
  const auto file = files_.referenced.find(name);
  if (file == files_.referenced.end()) {
    model_.warnings.push_back("The texture " + name + " is missing.");
  } else if (ReadImageHeader(file->second).type != ImageType::kUnknown) {
    image.bytes = file->second;
  } else if (file->second.starts_with("version https://git-lfs")) {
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
