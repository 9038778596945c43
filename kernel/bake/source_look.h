// What a viewer shows at a point of the source.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "kernel/bake/face_finder.h"
#include "kernel/bake/tangent_space.h"
#include "kernel/image/sampling.h"

namespace vix::bake {

struct SourceMap {
  std::optional<TextureLookup> lookup;
  int coordinates = 0;  // The n of TEXCOORD_n.
};

// A material with its maps decoded. One that is left out counts as white, or as flat.
struct SourceMaterial {
  enum Slot : uint8_t { kColour, kSurface, kNormal, kOcclusion, kEmission, kSlots };

  Material factors;
  std::array<SourceMap, kSlots> maps;
  // Set for KHR_materials_pbrSpecularGlossiness: the specular colour, then the glossiness. The surface map multiplies
  // them, and the base colour is the diffuse one.
  std::optional<std::array<double, 4>> specular_gloss;
  bool cut_alpha = false;  // Alpha becomes 0 or 1, at the cutoff.
};

struct Look {
  LinearRgba colour{1, 1, 1, 1};
  std::array<float, 3> emission{};
  float metallic = 0, roughness = 1, occlusion = 1;
  Vec3 normal;  // In world space, of any length.
};

// All that is needed to shade one face, gathered once for the many texels that show it.
struct SourceFace {
  int face = kNone;
  int material_index = 0;
  const SourceMaterial* material = nullptr;
  std::array<Vec3, 3> normals, tangents;
  double handedness = 1;
  std::array<std::array<Vec2, 3>, SourceMaterial::kSlots> uvs;
  std::array<LinearRgba, 3> colours;
  double texel_density = 0;  // Texels of its finest map in a unit of area.

  void At(const FaceHit& hit, Look& look) const;
};

class SourceLook {
 public:
  // `materials` has one for each of the scene's, and a last one for faces with none. Both must outlive this.
  SourceLook(const PlacedSurface& surface, std::span<const SourceMaterial> materials);

  const PlacedSurface& Surface() const { return *surface_; }
  int MaterialOf(int face) const { return patches_[surface_->mesh.regions[face]].material; }
  void Load(int face, SourceFace& loaded) const;

  // Without its normal map.
  Vec3 NormalAt(const FaceHit& hit) const;

 private:
  struct PatchChannels {
    int material = 0;
    Channel normals, tangents, colours;
    std::array<Channel, SourceMaterial::kSlots> uvs;
  };

  Vec3 CornerNormal(int face, int k) const;
  Vec2 CornerUv(int face, int k, int slot) const;
  void LoadTangents(SourceFace& loaded) const;

  const PlacedSurface* surface_;
  std::span<const SourceMaterial> materials_;
  std::vector<PatchChannels> patches_;
  std::vector<Vec3> smooth_normals_;    // For each place, if some patch has no normals.
  std::vector<Tangent> made_tangents_;  // For each corner, if some normal map has no tangents.
};

}  // namespace vix::bake
