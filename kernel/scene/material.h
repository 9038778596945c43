// How a surface looks, in glTF's metallic-roughness model.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "kernel/base/vec.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/annex.h"

namespace vix {

struct Image {
  std::string name;
  std::string bytes;  // The file, still encoded. Empty if it is missing.
  std::string path;   // As the model names the file. Empty if it was inside the model.
  Annex annex;
};

enum class WrapMode : uint8_t { kRepeat, kClamp, kMirror };

struct Sampler {
  std::string name;
  WrapMode wrap_u = WrapMode::kRepeat, wrap_v = WrapMode::kRepeat;
  int magnify = 0, minify = 0;  // Filters, by OpenGL's numbers. 0 leaves the choice to the viewer.
  Annex annex;
};

struct Texture {
  std::string name;
  int image = kNone;  // One that Vix can decode, if the texture has one.
  int sampler = kNone;
  Annex annex;
};

// Scales, then turns, then moves texture coordinates, as KHR_texture_transform defines it.
struct UvTransform {
  Vec2 offset;
  double rotation = 0;  // Radians.
  Vec2 scale{1, 1};
};

struct TextureUse {
  int texture = kNone;
  int coordinates = 0;  // The n of TEXCOORD_n.
  double strength = 1;  // Of a normal or an occlusion map.
  std::optional<UvTransform> transform;
  Annex annex;
};

enum class AlphaMode : uint8_t { kOpaque, kMask, kBlend };

struct Material {
  std::string name;
  std::array<double, 4> base_colour{1, 1, 1, 1};
  // Unset where a glTF leaves it out. Viewers then show bare metal, which its maker seldom meant.
  std::optional<double> metallic = 0;
  double roughness = 1;
  std::array<double, 3> emission{0, 0, 0};  // Past 1 where KHR_materials_emissive_strength says so.
  TextureUse base_colour_map, metallic_roughness_map, normal_map, occlusion_map, emission_map;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  double alpha_cutoff = 0.5;
  bool double_sided = false;
  Annex annex;
};

}  // namespace vix
