// The textures of a library's maps, and images composed of two maps where glTF wants them in one.
#pragma once

#include <array>
#include <compare>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "kernel/image/raster.h"
#include "worker/formats/obj/mtl_statements.h"
#include "worker/formats/texture_files.h"

namespace vix {

class MtlTextures {
 public:
  MtlTextures(const ModelFiles& files, LoadedModel& model) : files_(files, model), model_(model) {}

  TextureUse UseOf(const MtlMap& map);

  bool IsMissing(const MtlMap& map) { return model_.scene.images[files_.ImageOf(map.file)].bytes.empty(); }

  // "bump" is meant for heights, but most exporters put normal maps there. Only the pixels tell: heights are grey.
  bool HoldsHeights(const MtlMap& map);

  // Each gives a new image, placed as the first map is, or nothing with a warning. Either map may be null.
  std::optional<TextureUse> ComposeColourAndOpacity(const MtlMap* colour, const MtlMap* opacity);
  std::optional<TextureUse> ComposeRoughnessAndMetal(const MtlMap* roughness, const MtlMap* metal);

 private:
  // Where a channel of a composed image comes from. With no image it is full.
  struct Source {
    int image = kNone;
    char channel = 0;  // As -imfchan names it, or kOpacity.

    friend auto operator<=>(const Source&, const Source&) = default;
  };
  using Recipe = std::array<Source, 4>;

  // Alpha if the image has any, and else its brightness.
  static constexpr char kOpacity = '?';

  Source SourceOf(const MtlMap* map, char channel);
  std::optional<TextureUse> Compose(const Recipe& recipe, const MtlMap* first, const MtlMap* second,
                                    const std::string& suffix);
  absl::StatusOr<std::string> Render(const Recipe& recipe) const;

  TextureFiles files_;
  LoadedModel& model_;
  std::map<Recipe, int> composed_;  // kNone where it failed.
  std::map<int, bool> holds_heights_;
};

}  // namespace vix
