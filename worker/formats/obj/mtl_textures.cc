#include "worker/formats/obj/mtl_textures.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/limits.h"
#include "worker/formats/obj/obj_extras.h"

namespace vix {
namespace {

bool IsGrey(const Raster& raster) {
  constexpr int kNoise = 8;  // What JPEG may leave between the channels, on average.
  int64_t spread = 0;
  for (const auto& [r, g, b, a] : raster.pixels) spread += std::max({r, g, b}) - std::min({r, g, b});
  return spread <= kNoise * std::ssize(raster.pixels);
}

bool IsOpaque(const Raster& raster) {
  return std::ranges::all_of(raster.pixels, [](const Rgba& pixel) { return pixel[3] == 255; });
}

uint8_t Level(const Rgba& pixel, char channel) {
  if (const size_t index = std::string_view("rgbm").find(channel); index != std::string_view::npos) return pixel[index];
  return static_cast<uint8_t>((54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2]) >> 8);  // Luma, by Rec. 709.
}

// A smaller image is stretched by repeating its pixels.
void CopyChannel(const Raster& from, char channel, int into, Raster& to) {
  ParallelFor(to.height, [&](int y) {
    const int row = (2 * y + 1) * int64_t{from.height} / (2 * to.height);
    for (int x = 0; x < to.width; ++x) {
      const int column = from.width == to.width ? x : (2 * x + 1) * int64_t{from.width} / (2 * to.width);
      to.At(x, y)[into] = Level(from.At(column, row), channel);
    }
  });
}

}  // namespace

TextureUse MtlTextures::UseOf(const MtlMap& map) {
  TextureUse use{.texture = files_.TextureOf(files_.ImageOf(map.file), map.clamped),
                 .annex = OptionsAnnex(map.other_options)};
  if (map.scale != Vec2{1, 1} || map.offset != Vec2{}) {
    // MTL scales about the image's bottom left corner, and glTF about its top left.
    use.transform = {.offset = {map.offset.x, 1 - map.scale.y - map.offset.y}, .scale = map.scale};
  }
  return use;
}

bool MtlTextures::HoldsHeights(const MtlMap& map) {
  const auto [known, added] = holds_heights_.emplace(files_.ImageOf(map.file), false);
  if (added) {
    const absl::StatusOr<Raster> raster = DecodeImage(model_.scene.images[known->first].bytes);
    known->second = raster.ok() && IsGrey(*raster);
  }
  return known->second;
}

MtlTextures::Source MtlTextures::SourceOf(const MtlMap* map, char channel) {
  return map == nullptr ? Source() : Source{files_.ImageOf(map->file), channel};
}

std::optional<TextureUse> MtlTextures::ComposeColourAndOpacity(const MtlMap* colour, const MtlMap* opacity) {
  const char alpha = opacity != nullptr && opacity->channel != 0 ? opacity->channel : kOpacity;
  return Compose({SourceOf(colour, 'r'), SourceOf(colour, 'g'), SourceOf(colour, 'b'), SourceOf(opacity, alpha)},
                 colour, opacity, "_with_opacity");
}

std::optional<TextureUse> MtlTextures::ComposeRoughnessAndMetal(const MtlMap* roughness, const MtlMap* metal) {
  const auto source = [&](const MtlMap* map) { return SourceOf(map, map == nullptr ? '\0' : map->channel); };
  return Compose({Source(), source(roughness), source(metal), Source()}, roughness, metal, "_metallic_roughness");
}

std::optional<TextureUse> MtlTextures::Compose(const Recipe& recipe, const MtlMap* first, const MtlMap* second,
                                               const std::string& suffix) {
  const MtlMap& leader = first != nullptr ? *first : *second;
  std::vector<Image>& images = model_.scene.images;
  const auto [image, added] = composed_.emplace(recipe, kNone);
  if (added) {
    absl::StatusOr<std::string> bytes = Render(recipe);
    if (!bytes.ok()) {
      model_.warnings.push_back(absl::StrCat("Two maps could not be put into one image. ", bytes.status().message()));
      return std::nullopt;
    }
    image->second = static_cast<int>(images.size());
    images.push_back({.name = images[files_.ImageOf(leader.file)].name + suffix, .bytes = *std::move(bytes)});
    if (second != nullptr && (second->scale != leader.scale || second->offset != leader.offset)) {
      model_.warnings.push_back("The texture " + second->file + " shares an image with " + leader.file +
                                " in glTF, and so takes its scale and offset there.");
    }
  }
  if (image->second == kNone) return std::nullopt;
  TextureUse use = UseOf(leader);
  use.texture = files_.TextureOf(image->second, leader.clamped);
  return use;
}

absl::StatusOr<std::string> MtlTextures::Render(const Recipe& recipe) const {
  std::map<int, Raster> rasters;
  int width = 1, height = 1;
  for (const Source& source : recipe) {
    if (source.image == kNone || rasters.contains(source.image)) continue;
    const Image& image = model_.scene.images[source.image];
    absl::StatusOr<Raster> raster = DecodeImage(image.bytes);
    if (!raster.ok()) {
      return absl::InvalidArgumentError(absl::StrCat("The texture ", image.path, " ", raster.status().message()));
    }
    width = std::max(width, raster->width);
    height = std::max(height, raster->height);
    rasters[source.image] = *std::move(raster);
  }
  if (const absl::Status size = CheckImageSize(width, height); !size.ok()) {
    return absl::ResourceExhaustedError(absl::StrCat("That image ", size.message()));
  }
  Raster composed = Raster::Filled(width, height, {255, 255, 255, 255});
  for (int into = 0; into < recipe.size(); ++into) {
    const auto [image, channel] = recipe[into];
    if (image == kNone) continue;
    CopyChannel(rasters[image], channel == kOpacity && !IsOpaque(rasters[image]) ? 'm' : channel, into, composed);
  }
  return EncodePng(composed);
}

}  // namespace vix
