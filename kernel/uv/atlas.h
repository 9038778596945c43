// Unwrapping and packing a whole scene.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/scene/scene.h"
#include "kernel/uv/islands.h"
#include "kernel/uv/pack.h"
#include "kernel/uv/scene_surface.h"

namespace vix {

// Where a primitive's old coordinates wait, as a corner attribute, until its textures have followed the new ones.
inline constexpr std::string_view kFormerCoordinates = "_FORMER_TEXCOORD_0";

// How far unwrapping goes. Short of the last stage, the islands stand in rows, and the packing has no density.
enum class AtlasStage : uint8_t { kCharts, kFlat, kPacked };

struct AtlasOptions {
  PackOptions packing;  // Its density is in texels for each unit of length in the world.
  bool per_material = false;
  bool keep_former = false;  // See kFormerCoordinates.
  AtlasStage until = AtlasStage::kPacked;
};

// Islands that were packed together: all of them, or those of one material.
struct AtlasSheet {
  int material = kNone;
  int tiles = 1;
  double density = 0, coverage = 0;
};

struct Atlas {
  SceneSurface surface;
  Layout layout;  // As the scene now has it.
  std::vector<AtlasSheet> sheets;
  std::vector<int> sheet_of_island, tile_of_island;
  std::vector<IslandQuality> islands;
};

enum class Unwrapping : uint8_t { kAll, kWhereMissing };

// Gives the faces that are shown new coordinates. The atlas is empty if none wanted them.
absl::StatusOr<Atlas> UnwrapScene(Scene& scene, Unwrapping which, double feature_angle, const AtlasOptions& options,
                                  Progress& progress);

// Moves, turns and evenly scales the islands that the faces shown have. Faces without coordinates are left alone. Fails
// with kInvalidArgument if no face has any, or if they enclose no area.
absl::StatusOr<Atlas> PackScene(Scene& scene, bool keep_stacked, const AtlasOptions& options, Progress& progress);

// The layout that the faces shown already have, taken as one tile, with no density or coverage.
Atlas SurveyAtlas(const Scene& scene);

}  // namespace vix
