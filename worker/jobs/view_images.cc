#include "worker/jobs/view_images.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/image/mip_map.h"
#include "worker/formats/annex_json.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/wording.h"
#include "worker/jobs/map_encoding.h"

namespace vix {
namespace {

absl::StatusOr<std::string> Shrunk(std::string_view bytes, ImageType type, int resolution) {
  VIX_ASSIGN_OR_RETURN(Raster raster, DecodeImage(bytes));
  const MipMap halves(std::move(raster));
  const auto fits = [&](const Raster& level) { return std::max(level.width, level.height) <= resolution; };
  return EncodeMap(*std::ranges::find_if(halves.levels(), fits), type == ImageType::kJpeg ? type : ImageType::kPng,
                   /*holds_data=*/false);
}

void LightenImage(Image& image, int resolution) {
  const ImageHeader header = ReadImageHeader(image.bytes);
  if (CanDecode(header.type) && std::max(header.width, header.height) <= resolution) return;
  image.bytes = Shrunk(image.bytes, header.type, resolution).value_or("");
}

// The writer chooses a plain pixel by the role of a texture's own image: a normal map's must not be white.
void AdoptAlternatives(Scene& scene) {
  for (Texture& texture : scene.textures) {
    if (texture.image != kNone) continue;
    nlohmann::json rest = OpenAnnex(texture.annex);
    for (nlohmann::json* extension : ChildrenOf(FindMember(rest, {"extensions"}))) {
      const nlohmann::json* const source = FindMember(*extension, {"source"});
      if (source != nullptr && source->is_number_unsigned() && source->get<size_t>() < scene.images.size()) {
        texture.image = source->get<int>();
      }
    }
  }
}

}  // namespace

void LightenImages(Scene& scene, int resolution, std::vector<std::string>& warnings) {
  constexpr int64_t kMostPixelsTogether = int64_t{4096} * 4096;  // Larger images take turns, to bound the memory.
  AdoptAlternatives(scene);
  std::vector<int> small, large;
  for (int i = 0; i < scene.images.size(); ++i) {
    if (scene.images[i].bytes.empty()) continue;
    const ImageHeader header = ReadImageHeader(scene.images[i].bytes);
    (header.width <= kMostPixelsTogether / std::max<int64_t>(header.height, 1) ? small : large).push_back(i);
  }
  ParallelFor(small.size(), [&](int i) { LightenImage(scene.images[small[i]], resolution); }, 1);
  for (const int i : large) LightenImage(scene.images[i], resolution);

  std::set<std::string> lost;
  for (const std::vector<int>* list : {&small, &large}) {
    for (const int i : *list) {
      const Image& image = scene.images[i];
      const std::string& label = image.path.empty() ? image.name : image.path;
      if (image.bytes.empty()) lost.insert(label.empty() ? "image " + std::to_string(i) : label);
    }
  }
  WarnOf("These images can't be decoded, and are left out", lost, warnings);
}

}  // namespace vix
