#include "kernel/bake/source_look.h"

#include <algorithm>
#include <string>

namespace vix::bake {
namespace {

using enum SourceMaterial::Slot;

float Times(double factor, float value) { return static_cast<float>(factor) * value; }

double Brightness(const LinearRgba& c) {
  return std::sqrt(0.299 * Square(c[0]) + 0.587 * Square(c[1]) + 0.114 * Square(c[2]));
}

// Finds the metallic share at which glTF's two models reflect alike. `look.colour` comes in as the diffuse colour.
void ConvertSpecularGloss(const LinearRgba& specular, Look& look) {
  constexpr double kDielectric = 0.04, kTiny = 1e-6;
  const double unreflected = 1 - std::max({specular[0], specular[1], specular[2]}), shine = Brightness(specular);
  double metallic = 0;
  if (shine > kDielectric) {
    const double b = Brightness(look.colour) * unreflected / (1 - kDielectric) + shine - 2 * kDielectric;
    const double root = std::sqrt(b * b + 4 * kDielectric * (shine - kDielectric));
    metallic = std::clamp((root - b) / (2 * kDielectric), 0.0, 1.0);
  }
  for (int i = 0; i < 3; ++i) {
    const double if_dielectric = look.colour[i] * unreflected / (1 - kDielectric) / std::max(1 - metallic, kTiny);
    const double if_metal = (specular[i] - kDielectric * (1 - metallic)) / std::max(metallic, kTiny);
    look.colour[i] = static_cast<float>(std::clamp(std::lerp(if_dielectric, if_metal, Square(metallic)), 0.0, 1.0));
  }
  look.metallic = static_cast<float>(metallic);
  look.roughness = 1 - specular[3];
}

}  // namespace

[[gnu::flatten]] void SourceFace::At(const FaceHit& hit, Look& look) const {
  const Weights& weights = hit.weights;
  const Material& factors = material->factors;
  const auto read = [&](int slot) {
    const std::optional<TextureLookup>& lookup = material->maps[slot].lookup;
    return lookup ? lookup->At(Blend(uvs[slot], weights)) : LinearRgba{1, 1, 1, 1};
  };
  look.normal = Blend(normals, weights);
  LinearRgba tint;
  for (int i = 0; i < 4; ++i) {
    tint[i] = Times(weights[0], colours[0][i]) + Times(weights[1], colours[1][i]) + Times(weights[2], colours[2][i]);
  }
  if (const std::optional<TextureLookup>& lookup = material->maps[kColour].lookup) {
    const LinearRgba texel = lookup->At(Blend(uvs[kColour], weights));
    for (int i = 0; i < 4; ++i) tint[i] *= texel[i];
  }
  look.colour = tint;
  if (factors.alpha_mode == AlphaMode::kOpaque) look.colour[3] = 1;
  if (material->cut_alpha) look.colour[3] = look.colour[3] >= factors.alpha_cutoff ? 1 : 0;

  LinearRgba surface = read(kSurface);
  look.roughness = Times(factors.roughness, surface[1]);
  look.metallic = Times(factors.metallic.value_or(1), surface[2]);
  if (const auto& specular_gloss = material->specular_gloss) {
    for (int i = 0; i < 4; ++i) surface[i] = Times((*specular_gloss)[i], surface[i]);
    ConvertSpecularGloss(surface, look);
  }
  const LinearRgba glow = read(kEmission);
  for (int i = 0; i < 3; ++i) look.emission[i] = Times(factors.emission[i], glow[i]);
  look.occlusion = 1 + Times(factors.occlusion_map.strength, read(kOcclusion)[0] - 1);

  if (material->maps[kNormal].lookup) {
    const LinearRgba bent = read(kNormal);
    look.normal = Normalized(look.normal);
    const Vec3 tangent = Normalized(Blend(tangents, weights)), bitangent = handedness * Cross(look.normal, tangent);
    const Vec3 sideways = (2.0 * bent[0] - 1) * tangent + (2.0 * bent[1] - 1) * bitangent;
    look.normal = UnitOrZero(factors.normal_map.strength * sideways + (2.0 * bent[2] - 1) * look.normal);
  }
  if (hit.back) look.normal = -look.normal;
}

SourceLook::SourceLook(const PlacedSurface& surface, std::span<const SourceMaterial> materials)
    : surface_(&surface), materials_(materials) {
  bool lacks_normals = false, lacks_tangents = false;
  for (const Patch& patch : surface.patches) {
    const int material = patch.primitive->material;
    PatchChannels channels{.material = material == kNone ? static_cast<int>(materials.size()) - 1 : material,
                           .normals = patch.Find(kNormals, 3),
                           .colours = patch.Find(kColours, 3)};
    if (channels.normals) channels.tangents = patch.Find(kTangents, 4);  // Without normals, glTF ignores them.
    const auto& maps = materials[channels.material].maps;
    for (int slot = 0; slot < kSlots; ++slot) {
      if (maps[slot].lookup) channels.uvs[slot] = patch.Find("TEXCOORD_" + std::to_string(maps[slot].coordinates), 2);
    }
    lacks_normals |= !channels.normals;
    lacks_tangents |= maps[kNormal].lookup && !channels.tangents;
    patches_.push_back(channels);
  }
  if (lacks_normals) smooth_normals_ = surface.SmoothNormals();
  if (!lacks_tangents) return;
  made_tangents_ = MikkTangents(surface, [&](int face, int k) {
    return TangentInput{surface.mesh.Corner(face, k), CornerNormal(face, k), CornerUv(face, k, kNormal)};
  });
}

Vec3 SourceLook::CornerNormal(int face, int k) const {
  const Patch& patch = surface_->PatchOf(face);
  const Channel& channel = patches_[surface_->mesh.regions[face]].normals;
  const int corner = patch.Corner(face, k);
  const Vec3 normal = channel ? TurnedNormal(patch.FrameAt(corner), VectorAt(channel.Row(*patch.primitive, corner)))
                              : smooth_normals_[surface_->Place(face, k)];
  const Vec3 own = surface_->mesh.AreaVector(face);
  if (normal == Vec3()) return Normalized(own);
  // A face wound against its neighbours has their normals, which point out of its back.
  constexpr double kOpposed = 0.8;
  const double agreement = Dot(normal, own);
  return agreement < 0 && Square(agreement) > Square(kOpposed) * SquaredLength(own) ? -normal : normal;
}

Vec2 SourceLook::CornerUv(int face, int k, int slot) const {
  const Channel& channel = patches_[surface_->mesh.regions[face]].uvs[slot];
  if (!channel) return {};
  const Patch& patch = surface_->PatchOf(face);
  const float* const row = channel.Row(*patch.primitive, patch.Corner(face, k));
  return {row[0], row[1]};
}

Vec3 SourceLook::NormalAt(const FaceHit& hit) const {
  const std::array normals{CornerNormal(hit.face, 0), CornerNormal(hit.face, 1), CornerNormal(hit.face, 2)};
  return (hit.back ? -1 : 1) * Normalized(Blend(normals, hit.weights));
}

void SourceLook::LoadTangents(SourceFace& loaded) const {
  const Patch& patch = surface_->PatchOf(loaded.face);
  const Channel& channel = patches_[surface_->mesh.regions[loaded.face]].tangents;
  for (int k = 0; k < 3; ++k) {
    const int corner = patch.Corner(loaded.face, k);
    const float* const row =
        channel ? channel.Row(*patch.primitive, corner) : made_tangents_[3 * loaded.face + k].data();
    loaded.tangents[k] = channel ? UnitOrZero(patch.FrameAt(corner).Direction(VectorAt(row))) : VectorAt(row);
    loaded.handedness = (row[3] < 0) != (channel && patch.mirrored) ? -1 : 1;
  }
}

void SourceLook::Load(int face, SourceFace& loaded) const {
  const Patch& patch = surface_->PatchOf(face);
  const PatchChannels& channels = patches_[surface_->mesh.regions[face]];
  const SourceMaterial& material = materials_[channels.material];
  loaded.face = face;
  loaded.material_index = channels.material;
  loaded.material = &material;
  for (int k = 0; k < 3; ++k) {
    loaded.normals[k] = CornerNormal(face, k);
    LinearRgba& colour = loaded.colours[k] = {1, 1, 1, 1};
    if (const Channel& own = channels.colours) {
      std::copy_n(own.Row(*patch.primitive, patch.Corner(face, k)), std::min(own.attribute->width, 4), colour.begin());
    }
    for (int i = 0; i < 4; ++i) colour[i] = Times(material.factors.base_colour[i], colour[i]);
  }
  if (material.maps[kNormal].lookup) LoadTangents(loaded);

  double texels = 0;
  for (int slot = 0; slot < kSlots; ++slot) {
    const std::optional<TextureLookup>& lookup = material.maps[slot].lookup;
    if (!lookup) continue;
    const auto& uv = loaded.uvs[slot] = {CornerUv(face, 0, slot), CornerUv(face, 1, slot), CornerUv(face, 2, slot)};
    texels = std::max(texels, 0.5 * std::abs(Cross(lookup->InTexels(uv[1] - uv[0]), lookup->InTexels(uv[2] - uv[0]))));
  }
  loaded.texel_density = texels > 0 ? texels / Length(surface_->mesh.AreaVector(face)) : 0;
}

}  // namespace vix::bake
