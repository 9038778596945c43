// A scene as its nodes stand, made ready to be drawn many times.
//
//   const Stage stage = StageOf(scene, images);
//   const Picture front = Photograph(stage, Frame(stage.mesh.positions, {0, 0}, 400, 600), {.lighting =
//   Lighting::kLamp});
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernel/image/mip_map.h"
#include "kernel/image/sampling.h"
#include "kernel/scene/scene.h"

namespace vix {

// A lookup for each level of a map, or none.
using StageMap = std::vector<TextureLookup>;

// One primitive of one node.
struct StageSurface {
  int node = kNone, primitive = 0;
  LinearRgba colour{1, 1, 1, 1};
  float metallic = 0, roughness = 1, normal_strength = 1, alpha_cutoff = 0.5;
  std::array<float, 3> emission{};
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;
  StageMap colour_map, metallic_roughness_map, normal_map, emission_map;
};

struct StageCorner {
  std::array<float, 3> normal{};  // In world space.
  std::array<float, 2> uv{};
  LinearRgba colour{1, 1, 1, 1};
};

struct Stage {
  TriangleMesh mesh;                                // In world space. A face's region is its surface.
  std::vector<std::array<StageCorner, 3>> corners;  // For each face.
  std::vector<StageSurface> surfaces;               // Those with faces, by node and then by primitive.
};

enum class StageNormals : uint8_t {
  kOwn,     // The model's, and smooth ones where it has none.
  kSmooth,  // Except across creases.
  kFlat,
};

// `images` has an entry for each of the scene's, or none, and must outlive the stage; the scene need not. A material's
// maps are drawn if they use the same texture coordinates as its first.
Stage StageOf(const Scene& scene, std::span<const MipMap> images = {}, StageNormals normals = StageNormals::kOwn);

}  // namespace vix
